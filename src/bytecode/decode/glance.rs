//! What the first bytes of table entries tell, before any of them is decoded.

use foldhash::HashSet;

use super::directory::{Role, Slot};
use super::entries::Entries;
use super::primitives::{small_varint, varint};
use crate::bytecode::codes::{attr, ty};
use crate::dialect::Dialect::{self, Builtin, Vhlo};
use crate::dialect::{attr_twin, type_twin};
use crate::text::LONGEST_INLINE_TUPLE;

impl Entries<'_, '_> {
    /// The dialect of an entry that is not text, its code, and the bytes after that.
    #[inline]
    fn glance(&self, slot: usize) -> Option<(Dialect, u64, &[u8])> {
        let Slot { dialect, is_text: false, .. } = self.slot(slot) else { return None };
        let (rest, code) = small_varint(self.reader(slot).rest).ok()?;
        Some((self.directory.known(dialect)?, code, rest))
    }

    /// The slot of one location in each source file.
    pub(super) fn place_in_each_file(&self) -> Vec<usize> {
        let mut files = HashSet::default();
        let slots = self.directory.slots().iter().zip(0..);
        let places = slots.filter(|(slot, _)| slot.role == Role::Place).map(|(_, slot)| slot);
        places.filter(|&slot| files.insert(numbers(self.reader(slot).rest).nth(1))).collect()
    }

    /// The index of the element type, if the type with this index is a plain tensor of known size.
    pub(super) fn element_of_static_tensor(&self, index: usize) -> Option<usize> {
        const TENSOR: u64 = type_twin::TENSOR.code;
        let ((Builtin, ty::TENSOR, rest) | (Vhlo, TENSOR, rest)) =
            self.glance(self.attrs.len() + index)?
        else {
            return None;
        };
        let mut numbers = numbers(rest);
        // In zigzag encoding, an even number is not negative.
        let is_static = (0..numbers.next()?).all(|_| numbers.next().is_some_and(|it| it % 2 == 0));
        numbers.next().filter(|&element| is_static && element < self.types.len())
    }

    /// Whether the entry is a name with no place in it, as JAX gives the arguments of a function.
    pub(super) fn is_bare_name(&self, slot: usize) -> bool {
        let Some((attr::NAME, rest)) = self.builtin_attr(slot) else { return false };
        let child = numbers(rest).nth(1).and_then(|child| self.builtin_attr(child));
        matches!(child, Some((attr::UNKNOWN_LOCATION, _)))
    }

    /// Whether no entry is foreign or may be printed under an alias. The printer has to know of all
    /// such entries before its first line.
    pub(super) fn are_plain(&self) -> bool {
        const ARRAY: u64 = attr_twin::ARRAY.code;
        const DICTIONARY: u64 = attr_twin::DICTIONARY.code;
        const TUPLE: u64 = type_twin::TUPLE.code;
        let slots = self.directory.slots().iter().zip(0..);
        slots.filter(|(slot, _)| slot.role == Role::Other).all(|(_, slot)| {
            let Some((dialect, code, rest)) = self.glance(slot) else { return false };
            match (slot < self.attrs.len(), dialect, code) {
                (true, Builtin, attr::ARRAY | attr::DICTIONARY)
                | (true, Vhlo, ARRAY | DICTIONARY) => {
                    !numbers(rest).skip(1).any(|item| self.is_location_code(item))
                }
                (true, Builtin, attr::AFFINE_MAP..) => false,
                (false, Builtin, ty::TUPLE) | (false, Vhlo, TUPLE) => {
                    numbers(rest).next() <= Some(LONGEST_INLINE_TUPLE)
                }
                _ => true,
            }
        })
    }

    fn is_location_code(&self, slot: usize) -> bool {
        use attr::{CALL_SITE, FUSED, FUSED_WITH_METADATA, NAME, POINT, RANGE, UNKNOWN_LOCATION};
        let codes = [CALL_SITE, FUSED, FUSED_WITH_METADATA, NAME, POINT, RANGE, UNKNOWN_LOCATION];
        self.builtin_attr(slot).is_some_and(|(code, _)| codes.contains(&code))
    }

    /// The code of a builtin attribute, and what follows that.
    #[inline]
    fn builtin_attr(&self, slot: usize) -> Option<(u64, &[u8])> {
        match (slot < self.attrs.len()).then(|| self.glance(slot))?? {
            (Builtin, code, rest) => Some((code, rest)),
            _ => None,
        }
    }
}

pub(super) fn numbers(mut bytes: &[u8]) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let (rest, number) = varint(bytes).ok()?;
        bytes = rest;
        usize::try_from(number).ok()
    })
}
