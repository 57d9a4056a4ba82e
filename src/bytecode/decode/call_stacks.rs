//! A short way through the entries that call stacks are made of, which are nine in ten of a JAX
//! export's. It takes only those that are well-formed and whose children are ready, and leaves
//! waiting and all errors to the general way.

use super::entries::{Entries, Kind, State};
use super::primitives::{small_varint, varint};
use crate::bytecode::codes::attr;
use crate::ir::{AttrId, Location, Position};

impl Entries<'_, '_> {
    /// Whether the entry is of a kind that only the source locations of ops need, as a rule.
    #[inline]
    pub(super) fn may_be_call_stack(&self, slot: usize) -> bool {
        matches!(self.code(slot), Some((_, attr::NAME | attr::CALL_SITE | attr::STRING)))
    }

    /// Interns the entry in `slot`, if it can.
    #[inline]
    pub(super) fn finish_call_stack(&mut self, slot: usize) -> Option<()> {
        let location = match self.code(slot)? {
            (_, attr::STRING) => return self.finish_string(slot),
            (rest, attr::NAME) => {
                let [name, child] = numbers(rest)?;
                Location::Name { child: self.ready(child, Kind::Location)?, name: self.name(name)? }
            }
            (rest, attr::CALL_SITE) => {
                let [callee, caller] = numbers(rest)?.map(|it| self.ready(it, Kind::Location));
                Location::CallSite { callee: callee?, caller: caller? }
            }
            (rest, attr::POINT) => {
                let [file, line, column] = numbers(rest)?;
                Location::Point { file: self.name(file)?, at: Position { line, column } }
            }
            _ => return None,
        };
        self.attrs[slot].id = self.decoder.tables.distinct_location(location);
        self.states[slot] = State::Done(Kind::Location);
        Some(())
    }

    #[inline]
    fn finish_string(&mut self, slot: usize) -> Option<()> {
        let (rest, attr::STRING) = self.code(slot)? else { return None };
        let [index] = numbers(rest)?;
        let string = self.decoder.string_at(index as usize)?;
        self.attrs[slot].id = self.decoder.tables.string_attr(false, string);
        self.states[slot] = State::Done(Kind::BuiltinString);
        Some(())
    }

    /// A string has no children, so it need not wait for its turn.
    #[inline]
    fn name(&mut self, index: u32) -> Option<AttrId> {
        if *self.states.get(index as usize)? == State::Unread {
            self.finish_string(index as usize)?;
        }
        self.ready(index, Kind::BuiltinString)
    }

    #[inline]
    fn ready(&self, index: u32, kind: Kind) -> Option<AttrId> {
        let stored = self.attrs.get(index as usize)?;
        (self.states[index as usize] == State::Done(kind)).then_some(stored.id)
    }

    /// What follows the code of a builtin attribute, and that code.
    #[inline]
    fn code(&self, slot: usize) -> Option<(&[u8], u64)> {
        small_varint(self.builtin_bytes(slot)?).ok()
    }
}

/// The `N` numbers that `bytes` consist of.
#[inline]
fn numbers<const N: usize>(mut bytes: &[u8]) -> Option<[u32; N]> {
    let mut numbers = [0; N];
    for number in &mut numbers {
        let (rest, value) = varint(bytes).ok()?;
        (bytes, *number) = (rest, value.try_into().ok()?);
    }
    bytes.is_empty().then_some(numbers)
}
