//! Types as checks see them, and the senses in which two agree.

mod alike;
mod classes;
mod rules;
mod words;

use std::fmt::{self, Display};

pub(super) use self::alike::{
    all_alike, identical, is_scalar_of, one_element, one_shape, pairwise,
};
pub(super) use self::classes::classify;
pub(super) use self::rules::check_type;
pub(super) use self::words::{join, list, sizes, text};
use super::dimensions::{Dim, agree, fit};
use super::entries::Facts;
use crate::dialect::Scalar;
use crate::ir::{DYNAMIC, Quantized, Type, TypeId};

/// A type that knows its tables. What is asked about elements, a scalar answers for itself.
#[derive(Clone, Copy)]
pub(crate) struct Ty<'a> {
    pub(super) facts: &'a Facts<'a>,
    pub(super) id: TypeId,
}

impl<'a> Ty<'a> {
    pub(super) fn get(self) -> &'a Type {
        &self.facts.program.tables[self.id]
    }

    /// Whether it is a tensor of known rank.
    pub(super) fn is_tensor(self) -> bool {
        matches!(self.get(), Type::Tensor { .. })
    }

    pub(super) fn is_buffer(self) -> bool {
        matches!(self.get(), Type::Buffer { .. })
    }

    /// Whether it is a tensor or a buffer of known rank.
    pub(super) fn is_ranked(self) -> bool {
        self.is_tensor() || self.is_buffer()
    }

    pub(super) fn is_unranked(self) -> bool {
        matches!(self.get(), Type::UnrankedTensor(_))
    }

    /// Whether it is a tensor of rank 0.
    pub(super) fn is_scalar(self) -> bool {
        self.is_tensor() && self.rank() == 0
    }

    pub(super) fn is_static(self) -> bool {
        !self.shape().contains(&DYNAMIC)
    }

    /// The size of each dimension, or nothing for a type without a rank.
    pub(super) fn shape(self) -> &'a [i64] {
        match self.get() {
            Type::Tensor { shape, .. } | Type::Buffer { shape, .. } => shape,
            _ => &[],
        }
    }

    pub(super) fn rank(self) -> usize {
        self.shape().len()
    }

    pub(super) fn dims(self) -> Vec<Dim> {
        self.each_dim().collect()
    }

    pub(super) fn each_dim(self) -> impl ExactSizeIterator<Item = Dim> {
        let bounds = self.facts.program.tables.bounds_of(self.id);
        let bound = move |index| bounds.get(index).copied().unwrap_or(DYNAMIC);
        self.shape().iter().enumerate().map(move |(i, &size)| Dim { size, bound: bound(i) })
    }

    pub(super) fn members(self) -> Option<&'a [TypeId]> {
        if let Type::Tuple(members) = self.get() { Some(members) } else { None }
    }

    pub(super) fn element(self) -> Ty<'a> {
        self.facts.ty(self.facts.program.tables.element_of(self.id))
    }

    pub(super) fn scalar(self) -> Option<Scalar> {
        self.facts.program.tables.as_scalar(self.element().id)
    }

    pub(super) fn is_float(self) -> bool {
        matches!(self.scalar(), Some(Scalar::Float(_)))
    }

    pub(super) fn is_complex(self) -> bool {
        matches!(self.element().get(), Type::Complex(_))
    }

    pub(super) fn quantized(self) -> Option<&'a Quantized> {
        if let Type::Quantized(quantized) = self.element().get() { Some(quantized) } else { None }
    }

    /// The type of both parts of a complex element, or else the element type.
    pub(super) fn real(self) -> Ty<'a> {
        if let Type::Complex(part) = self.element().get() {
            self.facts.ty(*part)
        } else {
            self.element()
        }
    }

    /// The type that a quantized element stands for, or else the element type.
    pub(super) fn expressed(self) -> Ty<'a> {
        self.quantized().map_or(self.element(), |quantized| self.facts.ty(quantized.expressed))
    }

    /// The type that a quantized element is stored in, or else the element type.
    pub(super) fn storage(self) -> Ty<'a> {
        self.quantized().map_or(self.element(), |quantized| self.facts.ty(quantized.storage))
    }

    /// How many bits an element has.
    pub(super) fn width(self) -> u64 {
        let part = self.storage().real().scalar().and_then(Scalar::width).unwrap_or(0);
        u64::from(part) << u8::from(self.is_complex())
    }

    /// Whether the element types are the same, but for scales and zero points.
    pub(super) fn has_element_like(self, other: Ty<'_>) -> bool {
        let form = |q: &Quantized| (q.storage, q.expressed, q.min, q.max, q.dimension.is_some());
        match (self.quantized(), other.quantized()) {
            (Some(a), Some(b)) => form(a) == form(b),
            _ => self.element() == other.element(),
        }
    }

    /// Whether one value could have both types, as far as type inference cares.
    pub(super) fn is_like(self, other: Ty<'_>) -> bool {
        self == other
            || self.is_ranked()
                && other.is_ranked()
                && fit(self.each_dim(), other.each_dim())
                && self.has_element_like(other)
    }

    /// Whether the ranks are the same, and all sizes that both know.
    pub(super) fn has_shape_like(self, other: Ty<'_>) -> bool {
        self.rank() == other.rank()
            && self.shape().iter().zip(other.shape()).all(|(a, b)| agree(*a, *b))
    }
}

impl PartialEq<Ty<'_>> for Ty<'_> {
    fn eq(&self, other: &Ty<'_>) -> bool {
        self.id == other.id
    }
}

impl Display for Ty<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.facts.quote(self.id.into()))
    }
}
