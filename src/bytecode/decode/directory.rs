//! Where each attribute and type lies. They share one sequence of *slots*, attributes first.

use std::ops::Range;

use super::Decoder;
use super::field::{Owner, Table, Tag};
use super::primitives::small_varint;
use super::reader::Reader;
use crate::base::{Result, limits};
use crate::bytecode::codes::attr;
use crate::dialect::Dialect;

pub(super) struct Directory {
    /// A last one marks the end of the section.
    slots: Vec<Slot>,
    /// The first slot after each further 4 GiB of the section.
    carries: Vec<usize>,
    pub(super) attrs: usize,
    /// The row of each of the file's dialects.
    known_dialects: Vec<Option<Dialect>>,
}

/// A large file has millions of these, so it takes one word.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// The low half of its offset in the section.
    start: u32,
    pub(super) dialect: u16,
    pub(super) is_text: bool,
    pub(super) role: Role,
}

/// What an entry may be in the source location of an op.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    String,
    Name,
    CallSite,
    /// A point or a range in a file.
    Place,
    Other,
}

impl Role {
    #[inline]
    fn of_builtin_attr(bytes: &[u8]) -> Role {
        match small_varint(bytes).map(|(_, code)| code) {
            Ok(attr::STRING) => Role::String,
            Ok(attr::NAME) => Role::Name,
            Ok(attr::CALL_SITE) => Role::CallSite,
            Ok(attr::POINT | attr::RANGE) => Role::Place,
            _ => Role::Other,
        }
    }

    /// Whether only call stacks need such an entry, as a rule.
    #[inline]
    pub(super) fn is_in_call_stacks(self) -> bool {
        matches!(self, Role::String | Role::Name | Role::CallSite)
    }
}

impl Directory {
    pub(super) fn read(
        decoder: &Decoder,
        mut sizes: Reader<'_>,
        section: Reader<'_>,
    ) -> Result<Directory> {
        let attrs = sizes.count(Tag::AttributeCount)?;
        let count = attrs + sizes.count("the number of types")?;
        limits::check_entries(count)?;
        let names = decoder.layout.dialects.iter().map(|dialect| &decoder.tables[dialect.name]);
        let (slots, known_dialects) = (Vec::with_capacity(count + 1), names.map(Dialect::find));
        let mut directory = Directory {
            slots,
            carries: Vec::new(),
            attrs,
            known_dialects: known_dialects.collect(),
        };
        let mut data = section;
        while directory.slots.len() < count {
            let (dialect, members) = decoder.group(&mut sizes)?;
            let is_builtin = directory.known(dialect) == Some(Dialect::Builtin);
            for slot in (directory.slots.len()..count).take(members) {
                let (size, is_coded) = sizes.flagged(Tag::EntrySize)?;
                let start = section.rest.len() - data.rest.len();
                let entry = data.part(size, directory.owner(slot))?;
                let role = match is_builtin && is_coded && slot < attrs {
                    true => Role::of_builtin_attr(entry.rest),
                    false => Role::Other,
                };
                directory.add(start as u64, dialect, !is_coded, role);
            }
        }
        directory.add(section.rest.len() as u64, 0, false, Role::Other);
        sizes.finish()?;
        data.finish().map(|()| directory)
    }

    #[inline]
    fn add(&mut self, start: u64, dialect: u16, is_text: bool, role: Role) {
        while (self.carries.len() as u64) < start >> 32 {
            self.carries.push(self.slots.len());
        }
        self.slots.push(Slot { start: start as u32, dialect, is_text, role });
    }

    #[inline]
    pub(super) fn slots(&self) -> &[Slot] {
        &self.slots[..self.slots.len() - 1]
    }

    /// Where an entry lies in the section.
    #[inline]
    pub(super) fn span(&self, slot: usize) -> Range<usize> {
        let start = |slot: usize| {
            let high = self.carries.partition_point(|&first| first <= slot) as u64;
            (high << 32 | u64::from(self.slots[slot].start)) as usize
        };
        start(slot)..start(slot + 1)
    }

    /// The row of a dialect of the file.
    #[inline]
    pub(super) fn known(&self, dialect: u16) -> Option<Dialect> {
        self.known_dialects[usize::from(dialect)]
    }

    #[inline]
    pub(super) fn owner(&self, slot: usize) -> Owner {
        match slot.checked_sub(self.attrs) {
            Some(index) => Owner::Entry(Table::Types, index as u32),
            None => Owner::Entry(Table::Attrs, slot as u32),
        }
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::*;

    #[test]
    fn entries_are_found_beyond_four_gibibytes() {
        let starts = [0, 7, 1 << 32, (1 << 32) + 5, (5 << 32) + 1, (5 << 32) + 1, 6 << 32];
        let (slots, carries, known_dialects) = Default::default();
        let mut directory = Directory { slots, carries, attrs: 0, known_dialects };
        starts.iter().for_each(|&start| directory.add(start as u64, 0, false, Role::Other));
        for (slot, pair) in starts.windows(2).enumerate() {
            assert_eq!(directory.span(slot), pair[0]..pair[1]);
        }
    }
}
