//! What an observer is told of each field of a file, and what errors call its parts.

use std::fmt;
use std::ops::Range;

use crate::bytecode::Section;

/// One field of a file.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) span: Range<usize>,
    pub(crate) owner: Owner,
    pub(crate) what: &'static str,
    pub(crate) value: Value,
}

/// The part of a file that a field lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    File,
    Section(Section),
    Entry(Table, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Number(u64),
    Signed(i64),
    /// A number, and the flag in the bit below it.
    Flagged(u64, bool),
    Index(Table, u32),
    FlaggedIndex(Table, u32, bool),
    Bytes,
    /// No field, but the whole of its owner. The fields in it are told of separately.
    Part,
    /// No field, but the numbers that operands have for what was just defined: first and count.
    Defined(u32, u32),
}

/// What an index counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Table {
    Strings,
    Dialects,
    OpNames,
    Attrs,
    Types,
    Records,
    Resources,
    Values,
    Blocks,
}

impl Table {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Table::Strings => "string",
            Table::Dialects => "dialect",
            Table::OpNames => "op name",
            Table::Attrs => "attribute",
            Table::Types => "type",
            Table::Records => "property record",
            Table::Resources => "resource",
            Table::Values => "value",
            Table::Blocks => "block",
        }
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Owner::File => f.write_str("the file"),
            Owner::Section(section) => write!(f, "the {} section", section.name()),
            Owner::Entry(table, index) => write!(f, "{} {index}", table.noun()),
        }
    }
}
