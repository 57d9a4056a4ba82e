//! Consuming tokens and lists, and building errors that point into the text.
//!
//! Whitespace is skipped after each token, so `rest` always starts at the first byte of the next.

use memchr::{memchr, memchr_iter, memrchr};

use super::Parser;
use super::token::{self, Token};
use crate::base::{Error, Result, limits};
use crate::ir::{Position, TypeId};
use crate::text::type_text;

/// Turns offsets into lines and columns, reading each byte once as long as the offsets rise.
#[derive(Default)]
pub(super) struct Lines {
    /// The line that the last offset was in: its number from 1, its start, and the next line's
    /// start.
    number: usize,
    start: usize,
    next: usize,
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Ends a token where `rest` starts, and moves to the next.
    #[inline]
    pub(super) fn advance(&mut self, rest: &'a [u8]) {
        self.end = self.text.len() - rest.len();
        self.rest = token::skip_space(rest);
    }

    #[inline]
    pub(super) fn read<T>(&mut self, mut token: impl Token<'a, T>) -> Result<T> {
        match token.parse(self.rest) {
            Ok((rest, value)) => {
                self.advance(rest);
                Ok(value)
            }
            Err(nom::Err::Error(error) | nom::Err::Failure(error)) => {
                self.rest = error.at;
                Err(self.expected(error.what))
            }
            Err(nom::Err::Incomplete(_)) => unreachable!("no parser here streams"),
        }
    }

    #[inline]
    pub(super) fn at(&self, mark: &str) -> bool {
        // Marks are a byte or two, for which a call to `memcmp` costs more than the comparison.
        self.rest.len() >= mark.len() && mark.bytes().zip(self.rest).all(|(a, &b)| a == b)
    }

    /// Whether a dictionary or region opens here, rather than the file's resources.
    #[inline]
    pub(super) fn at_brace(&self) -> bool {
        self.at("{") && !self.at("{-#")
    }

    /// The word that comes next, or an empty one.
    #[inline]
    pub(super) fn next_word(&self) -> &'a [u8] {
        token::word(self.rest).map_or(&[], |(_, word)| word)
    }

    /// Consumes a keyword or a piece of punctuation, if it comes next. When inlined, this is mostly
    /// one comparison. A debug build does not inline it, to keep the recursive stack frames small.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn eat(&mut self, text: &str) -> bool {
        if !self.at(text) {
            return false;
        }
        let rest = &self.rest[text.len()..];
        let goes_on = |byte: Option<&u8>| byte.is_some_and(|&byte| token::is_in_word(byte));
        if goes_on(text.as_bytes().last()) && goes_on(rest.first()) {
            return false;
        }
        self.advance(rest);
        true
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.missing(text)) }
    }

    /// `key =`
    #[inline]
    pub(super) fn expect_key(&mut self, key: &str) -> Result<()> {
        self.expect(key)?;
        self.expect("=")
    }

    /// Runs `item` for each of the comma-separated items between two brackets.
    #[inline]
    pub(super) fn each(
        &mut self,
        [open, close]: [&str; 2],
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.expect(open)?;
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close) {
                return Ok(());
            } else if !self.eat(",") {
                return Err(self.missing_in_list(close));
            }
        }
    }

    pub(super) fn list<T>(
        &mut self,
        brackets: [&str; 2],
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.each(brackets, |parser| item(parser).map(|item| items.push(item)))?;
        Ok(items)
    }

    #[inline]
    pub(super) fn between<T>(
        &mut self,
        [open, close]: [&str; 2],
        inner: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect(open)?;
        let value = inner(self)?;
        self.expect(close)?;
        Ok(value)
    }

    /// Runs `inner`, and then expects `mark`.
    pub(super) fn followed_by<T>(
        &mut self,
        mark: &str,
        inner: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        inner(self).and_then(|value| self.expect(mark).map(|()| value))
    }

    /// Reads one of `words`, bare or in quotes, and returns its index.
    pub(super) fn one_of(&mut self, words: &[&str]) -> Result<usize> {
        let word = self.read(token::word_or_string)?;
        let index = words.iter().position(|known| known.as_bytes() == word && !known.is_empty());
        index.ok_or_else(|| self.unknown(word, "the name {} means nothing here", words))
    }

    /// `key = …` for any of `keys`, each at most once. A comma may follow the last.
    pub(super) fn each_key(
        &mut self,
        [open, close]: [&str; 2],
        keys: &[&str],
        mut value: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        let mut seen = vec![false; keys.len()];
        self.expect(open)?;
        while !self.eat(close) {
            let index = self.key(keys, &mut seen)?;
            value(self, index)?;
            if !self.at(close) && !self.eat(",") {
                return Err(self.missing_in_list(close));
            }
        }
        Ok(())
    }

    fn key(&mut self, keys: &[&str], seen: &mut [bool]) -> Result<usize> {
        let key = self.read(token::word)?;
        match keys.iter().position(|known| known.as_bytes() == key) {
            None => Err(self.unknown(key, "unknown parameter {}", keys)),
            Some(index) if seen[index] => {
                Err(self.error_about(key, "the parameter {} is given twice"))
            }
            Some(index) => {
                seen[index] = true;
                self.expect("=").map(|()| index)
            }
        }
    }

    /// Runs `inner` one level deeper in a type or attribute, within the limit on nesting. All
    /// recursion except that of regions passes through here.
    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == limits::NESTING {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let value = inner(self);
        self.depth -= 1;
        value
    }

    /// Counts `items` units of work that the length of the text does not bound, such as copying
    /// what an alias stands for, and fails once there have been too many.
    pub(super) fn count_expansion(&mut self, items: usize) -> Result<()> {
        self.expansion += items;
        if self.expansion <= self.text.len() + limits::ALIASED_ITEMS {
            return Ok(());
        }
        let limit = limits::ALIASED_ITEMS;
        Err(Error::unsupported(format!(
            "the text expands to over {limit} more items than it has bytes"
        ))
        .at(self.end - 1))
    }

    /// The line and column of the next token, both from 1, the column in bytes.
    #[inline]
    pub(super) fn position(&mut self) -> Position {
        let (offset, lines) = (self.offset(), &mut self.lines);
        while lines.next <= offset {
            let rest = &self.text[lines.next..];
            let next = lines.next + memchr(b'\n', rest).unwrap_or(rest.len()) + 1;
            *lines = Lines { number: lines.number + 1, start: lines.next, next };
        }
        let short = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        Position {
            line: short(self.input.lines_before() + lines.number),
            column: short(offset - lines.start + 1),
        }
    }

    /// Counts the lines up to the next token at once, after a jump over many.
    pub(super) fn skip_lines(&mut self) {
        let skipped = self.text.get(self.lines.next..self.offset()).unwrap_or_default();
        self.lines.number += memchr_iter(b'\n', skipped).count();
        self.lines.next += memrchr(b'\n', skipped).map_or(0, |last| last + 1);
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Error {
        let at = self.offset();
        let Some(first) = self.rest.utf8_chunks().next() else {
            return Error::malformed(format!("expected {what}, but the text ends"))
                .spanning(self.end.saturating_sub(1)..self.end);
        };
        let named = self.rest[1..].iter().take_while(|&&byte| token::is_in_word(byte)).count();
        let len = match first.valid().chars().next() {
            Some('%' | '#' | '!' | '^' | '@' | '\\') => 1 + named,
            Some(_) if token::is_in_word(self.rest[0]) => 1 + named,
            other => other.map_or(1, char::len_utf8),
        };
        let found = match first.valid().chars().next() {
            Some(space) if space.is_whitespace() => format!("the space U+{:04X}", u32::from(space)),
            _ => quoted(&self.rest[..len]),
        };
        Error::malformed(format!("expected {what}, found {found}")).spanning(at..at + len)
    }

    #[cold]
    fn missing(&self, text: &str) -> Error {
        self.expected(&format!("`{text}`"))
    }

    #[cold]
    fn missing_in_list(&self, close: &str) -> Error {
        self.expected(&format!("`,` or `{close}`"))
    }

    #[cold]
    fn too_deep(&self) -> Error {
        let limit = limits::NESTING;
        Error::unsupported(format!("a type or attribute nests more than {limit} deep"))
            .at(self.offset())
    }

    /// An error that spans the text from the offset `start` to the end of the last token.
    #[cold]
    pub(super) fn error_from(&self, start: usize, message: impl Into<String>) -> Error {
        Error::malformed(message).spanning(start..self.end.max(start + 1))
    }

    /// Fails with [`Parser::error_from`] unless `holds`.
    #[inline]
    pub(super) fn require(&self, holds: bool, start: usize, message: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error_from(start, message)) }
    }

    /// An error that spans `part`, a slice of the text. The first `{}` in `message` is replaced by
    /// that slice in backticks.
    #[cold]
    pub(super) fn error_about(&self, part: &[u8], message: &str) -> Error {
        let start = self.input.offset_of(part);
        Error::malformed(message.replacen("{}", &quoted(part), 1))
            .spanning(start..start + part.len().max(1))
    }

    /// The error for a `name` that is none of `known`, with the nearest of those as help.
    #[cold]
    pub(super) fn unknown(
        &self,
        name: &[u8],
        message: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Error {
        let known: Vec<_> = known.into_iter().collect();
        let known = known.iter().map(AsRef::as_ref).collect();
        super::suggest::with_nearest(self.error_about(name, message), name, known)
    }

    /// A type as a message shows it.
    pub(super) fn describe(&self, ty: TypeId) -> String {
        match self.tables.check_limits() {
            Ok(()) => quoted(type_text(self.tables, ty).as_bytes()),
            Err(_) => "a type too large to show".to_owned(),
        }
    }
}

/// Text from the input, in backticks and cut to a length that a message can hold.
pub(super) fn quoted(text: &[u8]) -> String {
    format!("`{}`", crate::base::words::cut(text, 120))
}

pub(super) const ROUND: [&str; 2] = ["(", ")"];
pub(super) const SQUARE: [&str; 2] = ["[", "]"];
pub(super) const CURLY: [&str; 2] = ["{", "}"];
pub(super) const ANGLE: [&str; 2] = ["<", ">"];
