//! The string section, and the dialect section with its op names.

use super::writer::Writer;
use super::{Encoder, sections};
use crate::base::{Error, Memo, Output, Result};
use crate::bytecode::Section;
use crate::bytecode::codes::since;
use crate::ir::{StrId, Tables};

/// The string table, which grows as the other sections are written.
pub(super) struct Strings<'a> {
    tables: &'a Tables,
    indices: Memo<StrId, u32>,
    /// Each counts the NUL that ends its string.
    lengths: Vec<usize>,
    data: Output,
}

impl<'a> Strings<'a> {
    pub(super) fn new(tables: &'a Tables, kept: &[StrId]) -> Strings<'a> {
        let (indices, lengths, data) = Default::default();
        let mut strings = Strings { tables, indices, lengths, data };
        for &string in kept {
            // Of two equal strings in a kept table, references go to the first.
            let index = strings.add(string);
            strings.indices.set(string, strings.indices.get(string).unwrap_or(index));
        }
        strings
    }

    #[inline]
    pub(super) fn index(&mut self, string: StrId) -> u64 {
        let index = self.indices.get(string).unwrap_or_else(|| self.add(string));
        self.indices.set(string, index).into()
    }

    /// The same for a string of a call stack that is passed through, which comes only once.
    #[inline]
    pub(super) fn index_of_passed(&mut self, bytes: &[u8]) -> u64 {
        if let Some(string) = self.tables.find_str(bytes) {
            return self.index(string);
        }
        self.data.tail().extend_from_slice(bytes);
        self.end(bytes.len()).into()
    }

    #[inline]
    fn add(&mut self, string: StrId) -> u32 {
        let bytes = &self.tables.strings()[string];
        self.data.share(bytes);
        self.end(bytes.len())
    }

    /// Ends the string that was just appended, and gives its index.
    #[inline]
    fn end(&mut self, len: usize) -> u32 {
        self.data.tail().push(0);
        self.lengths.push(len + 1);
        self.lengths.len() as u32 - 1
    }

    /// The lengths come first, last string first.
    pub(super) fn section(self) -> Output {
        let mut section = Output::default();
        section.tail().size(self.lengths.len());
        self.lengths.iter().rev().for_each(|&len| section.tail().size(len));
        section.append(self.data);
        section
    }
}

impl Encoder<'_> {
    pub(super) fn dialects(&mut self) -> Result<Vec<u8>> {
        let (mut section, layout) = (Vec::new(), &self.numbering.layout);
        section.size(layout.dialects.len());
        for dialect in &layout.dialects {
            self.name(
                &mut section,
                dialect.name,
                dialect.version.is_some(),
                since::DIALECT_VERSIONS,
            );
            let Some(version) = &dialect.version else { continue };
            if !self.has(since::DIALECT_VERSIONS) {
                let name = self.tables[dialect.name].escape_ascii();
                return Err(Error::incompatible(format!(
                    "the dialect `{name}` states a version of its own, which needs StableHLO 0.10.0"
                )));
            }
            section.extend(sections::frame(Section::DialectVersion, version.len()));
            section.extend_from_slice(version);
        }
        if self.has(since::OPTIONAL_LOCATIONS) {
            section.size(layout.op_names.len());
        }
        let mut names = self.numbering.op_name_strings.iter();
        for group in layout.op_names.chunk_by(|a, b| a.dialect == b.dialect) {
            section.varint(group[0].dialect.into());
            section.size(group.len());
            for (op, &name) in group.iter().zip(&mut names) {
                self.name(&mut section, name, op.registered, since::PROPERTIES);
            }
        }
        Ok(section)
    }

    /// A string, with a flag from bytecode version `flagged_since` on.
    fn name(&mut self, section: &mut Vec<u8>, name: StrId, flag: bool, flagged_since: u8) {
        let index = self.strings.index(name);
        if self.has(flagged_since) { section.flagged(index, flag) } else { section.varint(index) }
    }
}
