//! What a file says that its program does not: the order of its tables, and the choices that its
//! writer made. With these, encoding gives back the bytes that were decoded.

use foldhash::HashMap;

use super::call_stacks::CallStacks;
use super::{Section, codes};
use crate::base::{Bytes, Id, IdRange, IdVec, Version};
use crate::dialect::{OpKind, Scalar, release};
use crate::ir::{AttrId, BlobId, Entry, Name, StrId, Tables, TypeId, ValueId};

/// What follows the magic number.
#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub(crate) bytecode_version: u8,
    pub(crate) producer: Bytes,
}

impl Header {
    /// The header of a portable artifact.
    pub(crate) fn portable(version: Version) -> Header {
        let producer = format!("{}{version}", release::PRODUCER_PREFIX).into_bytes().into();
        Header { bytecode_version: release::bytecode_version(version), producer }
    }

    /// The StableHLO version that the producer names.
    pub(crate) fn version(&self) -> Option<Version> {
        release::of_producer(&self.producer)
    }

    /// That version, if it is later than all that have rows.
    pub(crate) fn later_version(&self) -> Option<Version> {
        self.version().filter(|version| *version > release::NEWEST)
    }
}

/// The tables of a file, each in its order. An index in the file is a position in one of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) strings: Vec<StrId>,
    pub(crate) attrs: Vec<Stored<AttrId>>,
    pub(crate) types: Vec<Stored<TypeId>>,
    /// The text of each entry that is stored as text.
    pub(super) texts: HashMap<Entry, BlobId>,
    pub(crate) op_names: Vec<StoredOpName>,
    pub(super) dialects: Vec<StoredDialect>,
    /// Each with the alignment that it states.
    pub(super) sections: Vec<(Section, Option<u64>)>,
    /// Whether each op that has regions is flagged as isolated from above, in pre-order.
    pub(super) isolated: Vec<bool>,
    pub(super) use_orders: UseOrders,
    /// Whether anything holds table indices that cannot be seen, so that none may change.
    pub(crate) has_opaque: bool,
    /// Whether the file has a range that repeats another, or that spells a point. MLIR tells these
    /// apart only in memory. Its reader merges them, as ours does.
    pub(crate) repeats_locations: bool,
    pub(crate) left_out: LeftOut,
    pub(crate) call_stacks: CallStacks,
}

/// How many ops of the file are not in a [sample](super::Detail::Sample) of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct LeftOut {
    pub(crate) by_kind: Vec<(OpKind, usize)>,
    /// By the offset of the op directly in the module that holds them.
    pub(crate) by_function: HashMap<u32, usize>,
}

impl Layout {
    /// Whether a builtin float type is stored under a code that older readers do not know.
    pub(crate) fn has_recent_type_codes(&self, tables: &Tables) -> bool {
        self.types.iter().any(|stored| match tables.as_scalar(stored.id) {
            Some(Scalar::Float(kind))
                if stored.form == Form::Usual && !tables.is_vhlo(stored.id) =>
            {
                kind.def().builtin_code >= Some(codes::ty::FIRST_RECENT)
            }
            _ => false,
        })
    }

    pub(crate) fn dialect_name(&self, index: usize) -> Option<StrId> {
        self.dialects.get(index).map(|dialect| dialect.name)
    }
}

#[derive(Clone, Debug)]
pub(super) struct StoredDialect {
    pub(super) name: StrId,
    /// In the dialect's own encoding.
    pub(super) version: Option<Bytes>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredOpName {
    /// For a foreign op, the name is given without its properties.
    pub(crate) name: Name,
    pub(super) dialect: u16,
    /// Whether the writer knew the op.
    pub(super) registered: bool,
    /// The generation of its property records, or 0 if its properties are in the dictionary.
    pub(super) generation: Option<u8>,
}

/// An attribute or type in its table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stored<I> {
    pub(crate) id: I,
    pub(super) dialect: u16,
    pub(super) form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// As the encoder would choose.
    Usual,
    /// A record in this generation of its layout.
    Generation(u8),
    /// As it is in [`Layout::texts`].
    Text,
}

/// Use-list orders. They record the order of a value's uses in the writer's memory and mean
/// nothing, so each stays the run of numbers that the file has for an op or a block.
#[derive(Clone, Debug, Default)]
pub(super) struct UseOrders {
    /// By the first result or argument: the position of its run in `runs`, from 1.
    run_of: IdVec<ValueId, u32>,
    runs: Vec<std::ops::Range<usize>>,
    numbers: Vec<u64>,
}

impl UseOrders {
    #[inline]
    pub(super) fn insert(&mut self, values: IdRange<ValueId>, numbers: &[u64]) {
        let Some(first) = values.get(0).filter(|_| !numbers.is_empty()) else { return };
        if self.run_of.len() <= first.index() {
            self.run_of.resize(first.index() + 1, 0);
        }
        self.runs.push(self.numbers.len()..self.numbers.len() + numbers.len());
        self.numbers.extend(numbers);
        self.run_of[first] = self.runs.len() as u32;
    }

    #[inline]
    pub(super) fn get(&self, values: IdRange<ValueId>) -> Option<&[u64]> {
        let run = self.run_of.get(values.get(0)?.index())?.checked_sub(1)?;
        Some(&self.numbers[self.runs[run as usize].clone()])
    }
}
