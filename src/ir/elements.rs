//! The elements of a dense attribute, read from its data as it was stored.

use byteorder::{ByteOrder, LE};

use super::query::{sign_extended, truncate};
use super::{Attr, AttrId, Tables, Type, TypeId};
use crate::base::{Bytes, limits};
use crate::dialect::Scalar;

/// A view of a tensor's or dense array's elements, in row-major order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Elements<'a> {
    /// The type of an element, or of both its parts.
    pub(crate) scalar: Scalar,
    pub(crate) complex: bool,
    pub(crate) len: u64,
    pub(crate) data: &'a Bytes,
    storage: Storage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Storage {
    /// Each element, in whole bytes.
    Full,
    /// One element that stands for all.
    Splat,
    /// Booleans, a bit each, lowest bit first.
    Packed,
}

impl<'a> Elements<'a> {
    /// The elements of a dense tensor or array, unless their type is not a number that we know.
    pub(crate) fn of(tables: &'a Tables, attr: AttrId) -> Option<Elements<'a>> {
        match tables[attr] {
            Attr::Dense { ty, data } => Elements::new(tables, ty, &tables[data]),
            Attr::DenseArray { element, data } => {
                let (scalar, data) = (tables.as_scalar(element)?, &tables[data]);
                let len = (data.len() / part_size(scalar)?) as u64;
                Some(Elements { scalar, complex: false, len, data, storage: Storage::Full })
            }
            _ => None,
        }
    }

    /// The elements of a tensor of type `ty`, if `data` has a length that fits it.
    pub(crate) fn new(tables: &Tables, ty: TypeId, data: &'a Bytes) -> Option<Elements<'a>> {
        let (shape, element) = tables.as_tensor(ty)?;
        let (scalar, complex) = Elements::element(tables, element)?;
        let len = count(shape)?;
        let size = (part_size(scalar)? << usize::from(complex)) as u64;
        let stored = data.len() as u64;
        let bits = scalar == Scalar::BOOL && !complex;
        let storage = if bits && data[..] == [0xFF] {
            Storage::Splat
        } else if bits && stored == len.div_ceil(8) {
            Storage::Packed
        } else if Some(stored) == len.checked_mul(size) {
            Storage::Full
        } else if stored == size {
            Storage::Splat
        } else {
            return None;
        };
        Some(Elements { scalar, complex, len, data, storage })
    }

    /// The scalar in an element type and whether it is complex, if dense data can hold it.
    pub(crate) fn element(tables: &Tables, element: TypeId) -> Option<(Scalar, bool)> {
        let (part, complex) = match tables[element] {
            Type::Complex(part) => (part, true),
            _ => (element, false),
        };
        tables.as_scalar(part).filter(|scalar| part_size(*scalar).is_some()).map(|s| (s, complex))
    }

    /// How many bytes an element takes when it is not packed.
    pub(crate) fn size(&self) -> usize {
        self.part_size() << usize::from(self.complex)
    }

    fn part_size(&self) -> usize {
        part_size(self.scalar).expect("checked on construction")
    }

    /// Whether `data` holds every element, each in [`Elements::size`] bytes.
    pub(crate) fn is_stored_in_full(&self) -> bool {
        self.storage == Storage::Full
    }

    /// Whether there is an element, and all are the same, however they are stored.
    pub(crate) fn is_splat(&self) -> bool {
        match self.storage {
            Storage::Splat => true,
            _ if self.len == 0 => false,
            Storage::Packed => (1..self.len).all(|index| self.bits(index, 0) == self.bits(0, 0)),
            Storage::Full => {
                let (size, len) = (self.size(), self.data.len());
                // Most tensors differ at once, which spares them a chunk of resident pages.
                self.data.get(size..2 * size).is_none_or(|second| *second == self.data[..size])
                    && self.data.slice(size..len) == self.data.slice(0..len - size)
            }
        }
    }

    /// The bits of an element's only or real part (0), or of its imaginary part (1).
    #[inline]
    pub(crate) fn bits(&self, index: u64, part: usize) -> u64 {
        let size = self.part_size();
        let start = match self.storage {
            Storage::Packed => {
                return u64::from(self.data[(index / 8) as usize] >> (index % 8) & 1);
            }
            Storage::Splat => part * size,
            Storage::Full => index as usize * self.size() + part * size,
        };
        match LE::read_uint(&self.data[start..], size) {
            bits if self.scalar == Scalar::BOOL => u64::from(bits != 0),
            bits => truncate(bits, self.scalar),
        }
    }

    /// An element of an integer or boolean type. A large `ui64` wraps.
    #[inline]
    pub(crate) fn int(&self, index: u64) -> i64 {
        sign_extended(self.bits(index, 0), self.scalar)
    }

    /// All elements, if they are integers or booleans and not a splat of absurd length.
    pub(crate) fn ints(&self) -> Option<Vec<i64>> {
        let integers = !self.complex && !matches!(self.scalar, Scalar::Float(_));
        let modest = self.storage != Storage::Splat || self.len <= limits::DIMENSIONS;
        (integers && modest).then(|| (0..self.len).map(|index| self.int(index)).collect())
    }

    /// The data as the reference stores it: a splat as one element, and booleans packed.
    pub(crate) fn canonical(&self) -> Bytes {
        if self.scalar != Scalar::BOOL || self.complex {
            return if self.is_splat() {
                self.data.slice(0..self.size())
            } else {
                self.data.clone()
            };
        }
        if self.is_splat() {
            let one = if self.len == 1 { 1 } else { 0xFF };
            return vec![self.bits(0, 0) as u8 * one].into();
        }
        let byte = |start: u64| {
            let indices = start..self.len.min(start + 8);
            indices.fold(0, |byte, index| byte | (self.bits(index, 0) as u8) << (index % 8))
        };
        match self.storage {
            Storage::Packed if self.len.is_multiple_of(8) => self.data.clone(),
            _ => (0..self.len).step_by(8).map(byte).collect::<Vec<u8>>().into(),
        }
    }
}

impl Tables {
    /// Interns an unversioned tensor with its data in canonical form, so that equal tensors get
    /// equal ids. `data` is one element or all of them; booleans take a byte each.
    pub(crate) fn dense(&mut self, ty: TypeId, data: Bytes) -> AttrId {
        let data = match Elements::new(self, ty, &data) {
            Some(elements) if elements.scalar == Scalar::BOOL && !elements.complex => {
                let storage = if data.len() == 1 { Storage::Splat } else { Storage::Full };
                let fits = data.len() == 1 || data.len() as u64 == elements.len;
                if fits { Elements { storage, ..elements } } else { elements }.canonical()
            }
            Some(elements) => elements.canonical(),
            None => data,
        };
        let data = self.blob(data);
        self.attr(Attr::Dense { ty, data })
    }
}

/// How many elements a shape has, if it is static and the number fits.
pub(crate) fn count(shape: &[i64]) -> Option<u64> {
    let mut sizes = shape.iter().map(|&size| u64::try_from(size).ok());
    if shape.contains(&0) {
        return sizes.all(|size| size.is_some()).then_some(0);
    }
    sizes.try_fold(1u64, |count, size| count.checked_mul(size?))
}

#[inline]
fn part_size(scalar: Scalar) -> Option<usize> {
    scalar.width().filter(|width| (1..=64).contains(width)).map(|width| width.div_ceil(8) as usize)
}
