//! Sharing heads among the functions that a summary only counts.
//!
//! Each function and each callee has a head of its own, because of its name. Once the functions that
//! will be shown have been read, a [sample](super::sample) needs no more names or signatures. So each
//! further function or call gets the head of the first that is like it in all else.

use foldhash::HashMap;

use super::glance::numbers;
use super::ops::RawHead;
use crate::bytecode::record;
use crate::dialect::{OpKind, OpName};
use crate::ir::{HeadId, Tables, Type, WRAPPED_MAIN};

/// The fields that are not read. The types of a signature recur in the function's body.
const OWN_FIELDS: [&str; 3] = ["sym_name", "function_type", "callee"];

/// As many as a function has.
const MOST_FIELDS: usize = 5;

/// A head without its record, and the indices in that record but for the op's own fields.
pub(super) type Likeness = (RawHead, [Option<usize>; MOST_FIELDS + 1]);

/// Is told of the heads in the order of their first ops.
#[derive(Default)]
pub(super) struct Unlisted {
    /// How many more functions will be shown.
    to_list: usize,
    has_main: bool,
    /// The names of `main`'s arguments may be in the function that it wraps.
    calls_wrapped: bool,
    has_wrapped: bool,
    /// The offset of the first function that will not be shown.
    pub(super) start: Option<u32>,
    /// For each op name, whether each field of its record is one of the [`OWN_FIELDS`].
    own_fields: HashMap<OpName, Vec<bool>>,
    pub(super) heads: HashMap<Likeness, HeadId>,
}

impl Unlisted {
    pub(super) fn after(listed: usize) -> Unlisted {
        Unlisted { to_list: listed, ..Unlisted::default() }
    }

    /// What another head must have in common with this one, if the two may be shared.
    pub(super) fn likeness(
        &mut self,
        op: OpName,
        head: RawHead,
        record: &[u8],
        offset: u32,
    ) -> Option<Likeness> {
        let has_entry = self.has_main && (self.has_wrapped || !self.calls_wrapped);
        if op.kind == OpKind::Func && self.to_list == 0 && has_entry {
            self.start.get_or_insert(offset);
        }
        if self.start.is_none() || op.slots().len() > MOST_FIELDS {
            return None;
        }
        let is_own = self.own_fields.entry(op).or_insert_with(|| {
            let names = record::fields(op, 1).map(|field| op.slots()[field.slot].name);
            names.map(|name| OWN_FIELDS.contains(&name)).collect()
        });
        let mut numbers = numbers(record);
        let indices = std::array::from_fn(|field| {
            numbers.next().map(|index| if is_own.get(field) == Some(&true) { 0 } else { index })
        });
        Some((RawHead { record: None, ..head }, indices))
    }

    /// Notes a function or call that was read in full.
    pub(super) fn note(&mut self, tables: &Tables, head: HeadId) {
        let field = |name| tables[head].get(name);
        let text = |name| tables.as_str(field(name)?);
        self.calls_wrapped |= text("callee") == Some(WRAPPED_MAIN);
        let signature = field("function_type").and_then(|it| tables.as_type(it));
        if let (Some(name), Some(Type::Function { .. })) =
            (text("sym_name"), signature.map(|ty| &tables[ty]))
        {
            self.to_list = self.to_list.saturating_sub(1);
            self.has_main |= name == b"main";
            self.has_wrapped |= name == WRAPPED_MAIN;
        }
    }
}
