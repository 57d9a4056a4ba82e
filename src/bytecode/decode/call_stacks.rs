//! Gathers the [call stacks](CallStacks) that a conversion passes through.
//!
//! It runs once all other entries are in the tables, and checks as much as they were checked. It
//! does not say what is wrong, as the caller then decodes everything.

use super::directory::Role;
use super::entries::{Entries, Kind, State};
use super::primitives::{small_varint, varint};
use crate::base::Error;
use crate::bytecode::call_stacks::{CallStacks, Piece};
use crate::ir::AttrId;

struct Gatherer<'e, 'a, 'd> {
    entries: &'e mut Entries<'a, 'd>,
    stacks: CallStacks,
    /// The slots that wait for their children, under those.
    waiting: Vec<usize>,
    /// Whether each of the file's strings has a piece. Many pieces for one would multiply its bytes.
    is_taken: Vec<bool>,
}

impl Entries<'_, '_> {
    /// Gives an id to each attribute that has not been read.
    pub(super) fn gather_call_stacks(&mut self) -> Option<CallStacks> {
        let (strings, most) = (&self.decoder.strings, self.attrs.len());
        let mut gatherer = Gatherer {
            stacks: CallStacks { pieces: Vec::with_capacity(most), text: strings.data.clone() },
            waiting: Vec::new(),
            is_taken: vec![false; strings.len()],
            entries: self,
        };
        for slot in (0..gatherer.entries.attrs.len()).rev() {
            gatherer.visit(slot)?;
            while let Some(slot) = gatherer.waiting.pop() {
                gatherer.visit(slot)?;
            }
        }
        Some(gatherer.stacks)
    }
}

impl Gatherer<'_, '_, '_> {
    #[inline]
    fn visit(&mut self, slot: usize) -> Option<()> {
        if matches!(self.entries.states[slot], State::Done(_)) {
            return Some(());
        }
        // The slice runs on past the entry, so that each number can be loaded as a word.
        let (span, section) = (self.entries.directory.span(slot), self.entries.section.rest);
        let ends_at = |rest: &[u8]| (section.len() - rest.len() == span.end).then_some(());
        let (rest, _code) = small_varint(&section[span.start..]).ok()?;
        let (rest, first) = varint(rest).ok()?;
        match self.entries.directory.slots()[slot].role {
            Role::String => ends_at(rest).and_then(|()| self.string(slot, first.try_into().ok()?)),
            role => {
                let (rest, second) = varint(rest).ok()?;
                ends_at(rest)?;
                self.location(slot, role, [first.try_into().ok()?, second.try_into().ok()?])
            }
        }
    }

    #[inline]
    fn string(&mut self, slot: usize, index: usize) -> Option<()> {
        (!std::mem::replace(self.is_taken.get_mut(index)?, true)).then_some(())?;
        let span = self.entries.decoder.strings.span(index);
        let id = self.stacks.add(Piece::String(span.start as u32, span.end.try_into().ok()?));
        self.finish(slot, id, Kind::BuiltinString)
    }

    #[inline]
    fn location(&mut self, slot: usize, role: Role, children: [usize; 2]) -> Option<()> {
        let Entries { attrs, states, .. } = self.entries;
        let (first, second) = (*attrs.get(children[0])?, *attrs.get(children[1])?);
        let child_states = children.map(|child| states[child]);
        let [State::Done(first_kind), State::Done(Kind::Location)] = child_states else {
            let is_cycle = child_states.contains(&State::Waiting) || children.contains(&slot);
            (!is_cycle && child_states.contains(&State::Unread)).then_some(())?;
            states[slot] = State::Waiting;
            self.waiting.extend([slot, children[0], children[1]]);
            return Some(());
        };
        let piece = match (role, first_kind) {
            (Role::Name, Kind::BuiltinString) => Piece::Name(first, second),
            (Role::CallSite, Kind::Location) => Piece::CallSite(first, second),
            _ => return None,
        };
        // With both children in the tables, it could equal a location that is there too.
        if CallStacks::position(first.max(second)).is_none() {
            return self.entries.attr_at(slot).ok().map(drop);
        }
        let id = self.stacks.add(piece);
        self.finish(slot, id, Kind::Location)
    }

    #[inline]
    fn finish(&mut self, slot: usize, id: AttrId, kind: Kind) -> Option<()> {
        (self.entries.attrs[slot], self.entries.states[slot]) = (id, State::Done(kind));
        Some(())
    }
}

#[cold]
pub(super) fn cannot_pass_through() -> Error {
    Error::unsupported("the call stacks cannot be passed through")
}
