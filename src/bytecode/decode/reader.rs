//! A cursor that names each field it reads: in an error, and to an observer.

use nom::bytes::complete::take;

use super::field::{Field, Label, Owner, Table, Tag, Value, What};
use super::primitives::{Parsed, byte, nul_terminated, small_varint, varint};
use crate::base::{Bytes, Error, Result, limits};
use crate::bytecode::codes::PADDING;

/// The whole input, and who is told of each field in it.
pub(super) struct Source<'a> {
    pub(super) bytes: &'a Bytes,
    whole: &'a [u8],
    observer: Option<&'a dyn Fn(Field)>,
    /// Whether to read on past damage where that is possible. The result is then only for showing.
    pub(super) lenient: bool,
    /// Whether equal locations get ids of their own. The result is then only for encoding.
    pub(super) keeps_repeats: bool,
}

impl<'a> Source<'a> {
    pub(super) fn new(bytes: &'a Bytes, observer: Option<&'a dyn Fn(Field)>) -> Source<'a> {
        Source { bytes, whole: bytes, observer, lenient: false, keeps_repeats: false }
    }

    pub(super) fn is_observed(&self) -> bool {
        self.observer.is_some()
    }

    pub(super) fn file(&'a self) -> Reader<'a> {
        self.reader(self.whole, Owner::File)
    }

    pub(super) fn reader(&'a self, part: &'a [u8], owner: Owner) -> Reader<'a> {
        Reader { rest: part, owner, source: self }
    }
}

/// A cursor in one part of the input. Each method takes what the field is, such as "an operand".
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub(super) rest: &'a [u8],
    pub(super) owner: Owner,
    pub(super) source: &'a Source<'a>,
}

impl<'a> Reader<'a> {
    /// Where the next field starts in the input.
    #[inline]
    pub(super) fn offset(&self) -> usize {
        self.rest.as_ptr().addr() - self.source.whole.as_ptr().addr()
    }

    /// Takes what a parser found in the rest, unless `interpret` refuses it.
    #[inline(always)]
    fn field<Raw, T>(
        &mut self,
        what: impl Label,
        parsed: Parsed<'a, Raw>,
        interpret: impl FnOnce(Raw, &[u8]) -> Result<(T, Value)>,
    ) -> Result<T> {
        let Ok((rest, raw)) = parsed else { return Err(self.ends_early(what.into())) };
        let span = || self.offset()..self.offset() + self.rest.len() - rest.len();
        let (result, value) = interpret(raw, rest).map_err(|error| error.spanning(span()))?;
        if let Some(observer) = self.source.observer {
            observer(Field { span: span(), owner: self.owner, what: what.into(), value });
        }
        self.rest = rest;
        Ok(result)
    }

    #[inline(always)]
    pub(super) fn byte(&mut self, what: impl Label) -> Result<u8> {
        self.field(what, byte(self.rest), |byte, _| Ok((byte, Value::Number(byte.into()))))
    }

    #[inline(always)]
    pub(super) fn varint(&mut self, what: impl Label) -> Result<u64> {
        self.field(what, varint(self.rest), |number, _| Ok((number, Value::Number(number))))
    }

    /// A number in zigzag encoding.
    #[inline(always)]
    pub(super) fn signed(&mut self, what: impl Label) -> Result<i64> {
        self.field(what, varint(self.rest), |zigzag, _| {
            let number = (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64);
            Ok((number, Value::Signed(number)))
        })
    }

    /// A number that may be at most `most`.
    #[inline]
    pub(super) fn at_most(&mut self, what: impl Label, most: u32) -> Result<u32> {
        self.field(what, varint(self.rest), |number, _| match u32::try_from(number) {
            Ok(small) if small <= most => Ok((small, Value::Number(number))),
            _ => Err(Error::malformed(format!("{what} is {number}, but can be at most {most}"))),
        })
    }

    #[inline(always)]
    pub(super) fn flagged(&mut self, what: impl Label) -> Result<(u64, bool)> {
        self.field(what, small_varint(self.rest), |both, _| {
            let (number, flag) = (both >> 1, both & 1 == 1);
            Ok(((number, flag), Value::Flagged(number, flag)))
        })
    }

    /// The length of a list. An item takes at least a byte, so it is safe to allocate for.
    #[inline(always)]
    pub(super) fn count(&mut self, what: impl Label) -> Result<usize> {
        let owner = self.owner;
        self.field(what, small_varint(self.rest), |count, rest| {
            Ok((fitting(count, rest, what, owner)?, Value::Number(count)))
        })
    }

    #[inline]
    pub(super) fn flagged_count(&mut self, what: impl Label) -> Result<(usize, bool)> {
        let owner = self.owner;
        self.field(what, varint(self.rest), |both, rest| {
            let (count, flag) = (both >> 1, both & 1 == 1);
            Ok(((fitting(count, rest, what, owner)?, flag), Value::Flagged(count, flag)))
        })
    }

    /// An index into `table`, which has `len` entries.
    #[inline(always)]
    pub(super) fn index(&mut self, what: impl Label, table: Table, len: usize) -> Result<usize> {
        self.field(what, varint(self.rest), |index, _| in_range(index, what, table, len))
    }

    /// An [index](Reader::index) that nearly always takes one byte.
    #[inline(always)]
    pub(super) fn small_index(
        &mut self,
        what: impl Label,
        table: Table,
        len: usize,
    ) -> Result<usize> {
        self.field(what, small_varint(self.rest), |index, _| in_range(index, what, table, len))
    }

    #[inline]
    pub(super) fn flagged_index(
        &mut self,
        what: impl Label,
        table: Table,
        len: usize,
    ) -> Result<(usize, bool)> {
        self.field(what, varint(self.rest), |both, _| {
            let (index, flag) = (in_range(both >> 1, what, table, len)?.0, both & 1 == 1);
            Ok(((index, flag), Value::FlaggedIndex(table, index as u32, flag)))
        })
    }

    /// `index << 1 | 1`, or 0 for none.
    pub(super) fn optional_index(
        &mut self,
        what: impl Label,
        table: Table,
        len: usize,
    ) -> Result<Option<usize>> {
        self.field(what, varint(self.rest), |both, _| match both & 1 {
            0 => Ok((None, Value::Number(both))),
            _ => in_range(both >> 1, what, table, len).map(|(index, value)| (Some(index), value)),
        })
    }

    #[inline]
    pub(super) fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Reader<'a>) -> Result<T>,
    ) -> Result<Box<[T]>> {
        let count = self.count(Tag::ListLength)?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Ok(items.into())
    }

    #[inline]
    pub(super) fn bytes(&mut self, what: impl Label, len: usize) -> Result<&'a [u8]> {
        self.field(what, take(len)(self.rest), |bytes, _| Ok((bytes, Value::Bytes)))
    }

    pub(super) fn text(&mut self, what: impl Label) -> Result<&'a [u8]> {
        self.field(what, nul_terminated(self.rest), |text, _| Ok((text, Value::Bytes)))
    }

    /// A length, then that many bytes, which stay in the input.
    pub(super) fn blob(&mut self, what: impl Label) -> Result<Bytes> {
        let len = self.count("a length in bytes")?;
        Ok(self.source.bytes.share(self.bytes(what, len)?))
    }

    /// Splits off the next `len` bytes as a part of their own.
    #[inline]
    pub(super) fn part(&mut self, len: u64, owner: Owner) -> Result<Reader<'a>> {
        let taken = usize::try_from(len).ok().and_then(|len| self.rest.split_at_checked(len));
        let (part, rest) = taken.map_or_else(|| self.part_cut_short(len, owner), Ok)?;
        self.rest = rest;
        let part = self.source.reader(part, owner);
        part.note(part.rest.len(), Value::Part);
        Ok(part)
    }

    #[cold]
    fn part_cut_short(&self, len: u64, owner: Owner) -> Result<(&'a [u8], &'a [u8])> {
        let (whole, left) = (self.owner, self.rest.len());
        if self.source.lenient {
            return Ok(self.rest.split_at(left));
        }
        let problem = format!("{owner} needs {len} bytes, but only {left} are left");
        Err(self.cut_short(format!("{whole} is cut short: {problem}")))
    }

    /// Tells the observer something about the next `len` bytes, without reading them.
    #[inline]
    pub(super) fn note(&self, len: usize, value: Value) {
        if let Some(observer) = self.source.observer {
            let span = self.offset()..self.offset() + len;
            observer(Field { span, owner: self.owner, what: What::Phrase(""), value });
        }
    }

    /// Skips the padding up to the next multiple of `alignment` in the input.
    pub(super) fn align(&mut self, alignment: u64) -> Result<()> {
        let start = self.offset();
        if !alignment.is_power_of_two() || alignment > limits::ALIGNMENT {
            let limit = limits::ALIGNMENT;
            let problem =
                format!("an alignment of {alignment} is not a power of two up to {limit}");
            return Err(Error::malformed(problem).at(start - 1));
        }
        let padding = self.bytes("padding", start.next_multiple_of(alignment as usize) - start)?;
        match padding.iter().position(|&byte| byte != PADDING) {
            Some(position) => Err(Error::malformed("padding is not 0xCB").at(start + position)),
            None => Ok(()),
        }
    }

    /// Fails unless the whole part has been read.
    #[inline]
    pub(super) fn finish(&self) -> Result<()> {
        match self.rest.len() {
            0 => Ok(()),
            len => Err(Error::malformed(format!("{} has {len} bytes too many", self.owner))
                .spanning(self.offset()..self.offset() + len)),
        }
    }

    /// How many varints the rest consists of, if it is nothing else.
    pub(super) fn varints_left(&self) -> Option<usize> {
        let (mut rest, mut count) = (self.rest, 0);
        while !rest.is_empty() {
            (rest, count) = (varint(rest).ok()?.0, count + 1);
        }
        Some(count)
    }

    #[cold]
    fn ends_early(&self, what: What) -> Error {
        self.cut_short(format!("{} is cut short: it ends where {what} should be", self.owner))
    }

    fn cut_short(&self, message: String) -> Error {
        let error = Error::malformed(message).at(self.offset() + self.rest.len());
        match self.owner {
            Owner::File => error.with_help(
                "get the whole file again; `vhlo strings` and `vhlo hexdump` show what is left of it",
            ),
            _ => error,
        }
    }
}

#[inline(always)]
fn fitting(count: u64, rest: &[u8], what: impl Label, owner: Owner) -> Result<usize> {
    #[cold]
    fn too_many(count: u64, left: usize, what: What, owner: Owner) -> Error {
        Error::malformed(format!("{what} is {count}, but {owner} has only {left} bytes left"))
    }
    match usize::try_from(count) {
        Ok(count) if count <= rest.len() => Ok(count),
        _ => Err(too_many(count, rest.len(), what.into(), owner)),
    }
}

#[inline(always)]
fn in_range(index: u64, what: impl Label, table: Table, len: usize) -> Result<(usize, Value)> {
    #[cold]
    fn out_of_range(index: u64, what: What, noun: &str, len: usize) -> Error {
        Error::malformed(format!("{what} is out of range: it is {noun} {index}, of {len} in all"))
    }
    match usize::try_from(index) {
        Ok(index) if index < len => Ok((index, Value::Index(table, index as u32))),
        _ => Err(out_of_range(index, what.into(), table.noun(), len)),
    }
}
