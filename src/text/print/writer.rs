//! Spells table entries. The files beside this one add types, attributes, records and elements.

use std::ops::{Deref, DerefMut};

use super::aliases::Aliases;
use super::sink::{Mark, Sink};
use crate::base::{IdVec, limits};
use crate::dialect::FloatKind;
use crate::ir::{DYNAMIC, Tables, TypeId};
use crate::text::float;

pub(super) struct Writer<'a> {
    pub(super) out: Sink<'a>,
    pub(super) tables: &'a Tables,
    pub(super) aliases: &'a Aliases,
    /// The most elements that a tensor may have and still be spelled out.
    pub(super) elide: Option<u64>,
    /// How many more locations that have no alias may be spelled out.
    pub(super) location_budget: usize,
    /// The text of each type that has been spelled. Empty when writing a single entry.
    pub(super) type_texts: IdVec<TypeId, Option<Kept>>,
    kept: Vec<u8>,
}

/// Text that has been written, and is kept to be written again.
#[derive(Clone, Copy)]
pub(super) struct Kept {
    start: u32,
    end: u32,
}

impl<'a> Writer<'a> {
    pub(super) fn new(out: Sink<'a>, tables: &'a Tables, aliases: &'a Aliases) -> Writer<'a> {
        Writer {
            out,
            tables,
            aliases,
            elide: None,
            location_budget: limits::INLINE_LOCATIONS,
            type_texts: IdVec::default(),
            kept: Vec::new(),
        }
    }

    /// Keeps the text since `mark`, if it is still at hand and there is room.
    pub(super) fn keep(&mut self, mark: Mark) -> Option<Kept> {
        let (text, start) = (self.out.since(mark)?, self.kept.len());
        // Long texts must not crowd out the short ones, which are the ones that repeat.
        if start + 64 * text.len() > limits::TEXT_CACHE {
            return None;
        }
        self.kept.extend_from_slice(text);
        Some(Kept { start: start as u32, end: self.kept.len() as u32 })
    }

    #[inline]
    pub(super) fn repeat(&mut self, text: Kept) {
        let (rest, len) = (&self.kept[text.start as usize..], (text.end - text.start) as usize);
        match rest.first_chunk::<32>() {
            Some(front) if len <= front.len() => self.out.put_front(front, len),
            _ => self.out.put(&rest[..len]),
        };
    }

    /// Items parted by commas.
    #[inline]
    pub(super) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.put(", ").relieve();
            }
            write(self, item);
        }
    }

    /// A list between `open` and `close`.
    #[inline]
    pub(super) fn enclosed<T>(
        &mut self,
        (open, close): (&str, &str),
        items: impl IntoIterator<Item = T>,
        write: impl FnMut(&mut Self, T),
    ) {
        self.put(open);
        self.list(items, write);
        self.put(close);
    }

    /// `[1, 2]`
    pub(super) fn ints(&mut self, values: &[i64]) {
        self.enclosed(SQUARE, values, |w, &value| _ = w.int(value));
    }

    /// The size of a dimension, or `?`.
    pub(super) fn size(&mut self, size: i64) {
        match size {
            DYNAMIC => self.put("?"),
            _ => self.int(size),
        };
    }

    pub(super) fn bool(&mut self, value: bool) {
        self.put(if value { "true" } else { "false" });
    }

    /// Says whether the number took a decimal form.
    pub(super) fn float(&mut self, kind: FloatKind, bits: u64) -> bool {
        float::spell(&mut self.buffer, kind, bits)
    }
}

pub(super) const ROUND: (&str, &str) = ("(", ")");
pub(super) const SQUARE: (&str, &str) = ("[", "]");
pub(super) const CURLY: (&str, &str) = ("{", "}");
pub(super) const ANGLE: (&str, &str) = ("<", ">");

impl<'a> Deref for Writer<'a> {
    type Target = Sink<'a>;

    #[inline]
    fn deref(&self) -> &Sink<'a> {
        &self.out
    }
}

impl DerefMut for Writer<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.out
    }
}
