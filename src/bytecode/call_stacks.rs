//! The call stacks of a module that is only converted, which pass from the decoder to the encoder
//! without entering the [`Tables`].
//!
//! They are nine in ten of an export's attributes. Their bytes cannot be copied, since they hold
//! indices and the reference numbers entries by their uses. So each is kept as the two numbers that
//! it consists of. Ops name one by an id beyond the tables, which only the encoder can follow.

use std::ops::{Index, IndexMut};

use crate::base::{Bytes, Id, limits};
use crate::ir::{AttrId, HashIndex, Tables};

#[derive(Clone, Debug, Default)]
pub(crate) struct CallStacks {
    /// Each comes after its children.
    pub(super) pieces: Vec<Piece>,
    /// The file's strings.
    pub(super) text: Bytes,
}

/// A builtin attribute. Of a location's two children, at least one is a piece too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Piece {
    /// A range of the text.
    String(u32, u32),
    Name(AttrId, AttrId),
    CallSite(AttrId, AttrId),
    /// A location that equals this earlier one.
    Repeat(AttrId),
}

const FIRST_ID: usize = 2 * limits::ENTRIES;

impl CallStacks {
    /// Finds the locations that are equal, as their ranges were cut or repeated.
    pub(crate) fn merge(&mut self) {
        let is_location = |piece: &&Piece| !matches!(piece, Piece::String(..));
        let mut known = HashIndex::default();
        known.reserve(self.pieces.iter().filter(is_location).count());
        for position in 0..self.pieces.len() {
            let first = |id| if let Some(Piece::Repeat(first)) = self.get(id) { first } else { id };
            let piece = match self.pieces[position] {
                Piece::Name(name, child) => Piece::Name(name, first(child)),
                Piece::CallSite(callee, caller) => Piece::CallSite(first(callee), first(caller)),
                Piece::String(..) | Piece::Repeat(_) => continue,
            };
            let own = AttrId::new(FIRST_ID + position);
            let first = known.find_or(&piece, |id| self.get(id) == Some(piece), own);
            self.pieces[position] = if first == own { piece } else { Piece::Repeat(first) };
        }
    }

    /// Which piece an id stands for, unless it is in the tables.
    #[inline]
    pub(super) fn position(id: AttrId) -> Option<usize> {
        id.index().checked_sub(FIRST_ID)
    }

    #[inline]
    pub(super) fn get(&self, id: AttrId) -> Option<Piece> {
        CallStacks::position(id).map(|position| self.pieces[position])
    }

    #[inline]
    pub(super) fn add(&mut self, piece: Piece) -> AttrId {
        self.pieces.push(piece);
        AttrId::new(FIRST_ID + self.pieces.len() - 1)
    }

    #[inline]
    pub(super) fn string(&self, start: u32, end: u32) -> &[u8] {
        &self.text[start as usize..end as usize]
    }
}

/// A number for each attribute, whether it is in the tables or a piece.
#[derive(Default)]
pub(super) struct AttrNumbers {
    /// The pieces come first.
    numbers: Vec<u32>,
    pieces: usize,
}

impl AttrNumbers {
    pub(super) fn zeros(tables: &Tables, stacks: &CallStacks) -> AttrNumbers {
        let pieces = stacks.pieces.len();
        AttrNumbers { numbers: vec![0; pieces + tables.attr_ids().len()], pieces }
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline]
    fn position(&self, id: AttrId) -> usize {
        CallStacks::position(id).unwrap_or(self.pieces + id.index())
    }
}

impl Index<AttrId> for AttrNumbers {
    type Output = u32;

    #[inline]
    fn index(&self, id: AttrId) -> &u32 {
        &self.numbers[self.position(id)]
    }
}

impl IndexMut<AttrId> for AttrNumbers {
    #[inline]
    fn index_mut(&mut self, id: AttrId) -> &mut u32 {
        let position = self.position(id);
        &mut self.numbers[position]
    }
}
