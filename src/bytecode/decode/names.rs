//! The string section, and the dialect section with its op names.

use std::ops::Range;

use foldhash::HashMap;

use super::field::{Label, Owner, Table, Tag};
use super::reader::Reader;
use super::{Decoder, not_in_vhlo, sections};
use crate::base::{Bytes, Error, Result, limits, threads};
use crate::bytecode::Section;
use crate::bytecode::codes::since;
use crate::bytecode::layout::{StoredDialect, StoredOpName};
use crate::dialect::{Dialect, OpName};
use crate::ir::{ForeignOp, Name, StrId};

/// The string table. Most of it belongs to call stacks, so a string is interned only on demand.
#[derive(Clone, Default)]
pub(super) struct Strings {
    /// The strings, each with the NUL byte that ends it.
    pub(super) data: Bytes,
    /// Where each starts in `data`, and where the last one ends.
    starts: Vec<usize>,
    /// The id of each string, once all have been interned.
    all: Vec<StrId>,
    /// Until then, those that have been asked for.
    some: HashMap<usize, StrId>,
}

impl Strings {
    /// The lengths come first, last string first. Each counts the NUL that ends its string.
    /// Checking for those reads the whole table, so a large one is checked only if it `is_thorough`.
    pub(super) fn read(mut section: Reader<'_>, is_thorough: bool) -> Result<Strings> {
        let mut starts = section.list(|r| r.count(Tag::StringLength))?.into_vec();
        limits::check_entries(starts.len())?;
        starts.reverse();
        let checks = is_thorough || !threads::pay_for(starts.len());
        let (data, mut end) = (section.source.bytes.share(section.rest), 0);
        for (index, start) in starts.iter_mut().enumerate() {
            let len = std::mem::replace(start, end);
            let mut entry = section.part(len as u64, Owner::Entry(Table::Strings, index as u32))?;
            if entry.bytes("a string", len)?.last().is_none_or(|last| checks && *last != 0) {
                let problem = format!("string {index} does not end with a NUL byte");
                return Err(Error::malformed(problem).at(entry.offset() - 1));
            }
            end += len;
        }
        section.finish()?;
        starts.push(end);
        Ok(Strings { data, starts, ..Strings::default() })
    }

    /// A table whose strings have been interned already.
    pub(super) fn of(ids: impl IntoIterator<Item = StrId>) -> Strings {
        Strings { all: ids.into_iter().collect(), ..Strings::default() }
    }

    /// Forgets the ids, for tables that start afresh.
    pub(super) fn forget(&mut self) {
        self.some.clear();
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len().saturating_sub(1).max(self.all.len())
    }

    /// Where a string lies in `data`.
    #[inline]
    pub(super) fn span(&self, index: usize) -> Range<usize> {
        self.starts[index]..self.starts[index + 1] - 1
    }

    pub(super) fn into_bytes(self) -> Vec<Bytes> {
        (0..self.len()).map(|index| self.data.slice(self.span(index))).collect()
    }
}

impl Decoder {
    /// The string with an index that is in range.
    #[inline]
    fn string_at(&mut self, index: usize) -> StrId {
        if let Some(&id) = self.strings.all.get(index) {
            return id;
        }
        let (span, Strings { data, some, .. }) = (self.strings.span(index), &mut self.strings);
        *some.entry(index).or_insert_with(|| self.tables.shared_str(data, span))
    }

    pub(super) fn string(&mut self, reader: &mut Reader<'_>, what: impl Label) -> Result<StrId> {
        reader.index(what, Table::Strings, self.strings.len()).map(|index| self.string_at(index))
    }

    /// Gives the layout the whole table.
    pub(super) fn intern_all_strings(&mut self) {
        let Decoder { strings, tables, layout, .. } = self;
        tables.reserve_strings(strings.len());
        for index in strings.all.len()..strings.len() {
            strings.all.push(tables.shared_str(&strings.data, strings.span(index)));
        }
        layout.strings.clone_from(&strings.all);
    }

    pub(super) fn dialects(&mut self, mut section: Reader<'_>) -> Result<()> {
        let start = section.offset();
        self.layout.dialects = section.list(|section| self.dialect(section))?.into();
        limits::check_dialects(self.layout.dialects.len()).map_err(|error| error.at(start))?;
        if self.has(since::OPTIONAL_LOCATIONS) {
            section.count("the number of op names")?;
        }
        while !section.rest.is_empty() {
            let (dialect, count) = self.group(&mut section)?;
            for _ in 0..count {
                let name = self.op_name(&mut section, dialect)?;
                self.layout.op_names.push(name);
            }
        }
        Ok(())
    }

    /// The start of a run of entries that belong to one dialect: its index, and their number.
    pub(super) fn group(&self, section: &mut Reader<'_>) -> Result<(u16, usize)> {
        let dialects = self.layout.dialects.len();
        let dialect = section.index("the dialect of a group", Table::Dialects, dialects)?;
        Ok((dialect as u16, section.count("the size of a group")?))
    }

    fn dialect(&mut self, section: &mut Reader<'_>) -> Result<StoredDialect> {
        let (name, versioned) = self.name(section, Tag::DialectName, since::DIALECT_VERSIONS)?;
        let mut version = None;
        if versioned == Some(true) {
            let mut content = sections::nested(section, Section::DialectVersion)?;
            let bytes = content.bytes("a dialect's version", content.rest.len())?;
            version = Some(section.source.bytes.share(bytes));
        }
        Ok(StoredDialect { name, version })
    }

    fn op_name(&mut self, section: &mut Reader<'_>, dialect: u16) -> Result<StoredOpName> {
        let start = section.offset();
        let (name, registered) = self.name(section, Tag::OpNameEntry, since::PROPERTIES)?;
        let prefix = self.layout.dialects[usize::from(dialect)].name;
        let known_dialect = Dialect::find(&self.tables[prefix]);
        let name = match known_dialect.and_then(|known| OpName::find(known, &self.tables[name])) {
            Some(name) => Name::Known(name),
            None if known_dialect == Some(Dialect::Vhlo)
                && !self.is_later
                && !section.source.lenient =>
            {
                let part = format!("the op `vhlo.{}`", self.tables[name].escape_ascii());
                return Err(not_in_vhlo(&part).at(start));
            }
            None => Name::Foreign(ForeignOp { dialect: prefix, name, properties: None }),
        };
        Ok(StoredOpName { name, dialect, registered: registered != Some(false), generation: None })
    }

    /// A string, with a flag from bytecode version `flagged_since` on.
    fn name(
        &mut self,
        section: &mut Reader<'_>,
        what: impl Label,
        flagged_since: u8,
    ) -> Result<(StrId, Option<bool>)> {
        if !self.has(flagged_since) {
            return Ok((self.string(section, what)?, None));
        }
        let (index, flag) = section.flagged_index(what, Table::Strings, self.strings.len())?;
        Ok((self.string_at(index), Some(flag)))
    }
}
