//! Leaving out the ops of a large module that a summary of it would only count.
//!
//! Most ops are *routine*: which version they need follows from their name and their types, and they
//! name no function. Their properties are never read, and one is built only if it is the first with
//! its name or with one of its types. The uses of the others go to an earlier value of the same
//! type. No version depends on a shape either, so a value's tensor of known size loses its shape.
//! The sample has every name and element type of the module, but computes nothing sensible.

use super::Decoder;
use super::entries::Entries;
use super::ops::{OP_SIZE, Sizes};
use crate::base::{Id, IdRange, IdVec, Memo, Result};
use crate::bytecode::codes::mask;
use crate::bytecode::layout::LeftOut;
use crate::dialect::{FieldKind, OpKind, OpName, Rule};
use crate::ir::{Body, HeadId, Location, Name, TypeId, ValueId};

/// A smaller module is decoded whole, which is quick and finds more kinds of damage.
const FEWEST_OPS: usize = if cfg!(any(test, fuzzing)) { 4 } else { 4096 };

/// Chooses the ops of a sample, and counts the others.
#[derive(Clone)]
pub(super) struct Sampler {
    /// By the index of an op name: its row if it is routine, and how many such ops were left out.
    names: Vec<Option<(OpKind, usize)>>,
    /// By the index of a type: the result of the first routine op that has one of this type.
    stand_ins: Vec<Option<IdRange<ValueId>>>,
    left_out: LeftOut,
    /// How many ops were left out since the last op directly in the module.
    in_function: usize,
}

impl Decoder {
    /// Whether a sample pays, and is sure to show all that the ops in `section` need. A constant
    /// that names a resource needs a later version than its type tells.
    pub(super) fn can_sample(&self, section: &[u8]) -> bool {
        section.len() / OP_SIZE >= FEWEST_OPS && !self.is_later && self.resource_keys.is_empty()
    }
}

impl Entries<'_, '_> {
    /// Turns indices into ids. Of the locations, it keeps only the names of the arguments that come
    /// before the `unlisted` functions, which start at that offset.
    pub(super) fn link_sample(
        &mut self,
        body: &mut Body,
        heads: &IdVec<HeadId, HeadId>,
        unlisted: Option<u32>,
    ) -> Result<()> {
        let unknown = self.decoder.tables.location(Location::Unknown);
        body.ops.iter_mut().for_each(|op| (op.head, op.location) = (heads[op.head], unknown));
        let listed = body.ops.partition_point(|op| unlisted.is_none_or(|start| op.offset < start));
        for block in body.blocks.iter_mut() {
            let is_listed = block.span.indices().start <= listed;
            for location in &mut block.locations {
                *location = match is_listed {
                    true => self.argument_location(location.index(), &mut Some(unknown))?,
                    false => unknown,
                };
            }
        }
        self.link_types_of_sample(body)
    }

    /// Reads no shape that is known.
    fn link_types_of_sample(&mut self, body: &mut Body) -> Result<()> {
        let is_cast = |name| matches!(name, Name::Known(OpName { kind: OpKind::Cast, .. }));
        // Raising folds a cast only between equal types.
        let needs_shapes = self.decoder.layout.op_names.iter().any(|it| is_cast(it.name));
        let (mut by_type, mut by_element) = (Memo::default(), Memo::default());
        for ty in body.types.iter_mut() {
            *ty = match by_type.get(*ty) {
                Some(id) => id,
                None if needs_shapes => self.type_at(ty.index())?,
                None => by_type.set(*ty, self.shapeless_type_at(ty.index(), &mut by_element)?),
            };
        }
        Ok(())
    }

    /// `made` has the tensor for each element type so far.
    fn shapeless_type_at(
        &mut self,
        index: usize,
        made: &mut Memo<TypeId, TypeId>,
    ) -> Result<TypeId> {
        let Some(element) = self.element_of_static_tensor(index) else {
            return self.type_at(index);
        };
        let element = self.type_at(element)?;
        let tensor = made.get(element).unwrap_or_else(|| self.decoder.tables.tensor(&[], element));
        Ok(made.set(element, tensor))
    }
}

/// The row of an op name, if ops with it are routine.
pub(super) fn routine(name: Name) -> Option<OpKind> {
    use FieldKind::{Bool, Bools, Dims, Elements, Enum, I32, I64};
    let Name::Known(OpName { kind, revision: Some(_), .. }) = name else { return None };
    let def = kind.def();
    let has_only_numbers = def.fields.iter().all(|field| {
        let holds_numbers =
            matches!(field.kind, Bool | Bools | Dims | Elements | Enum(_) | I32 | I64);
        holds_numbers && field.since == 1 && field.versioned
    });
    (has_only_numbers && def.gates.is_empty() && !def.has(Rule::Terminator)).then_some(kind)
}

impl Sampler {
    pub(super) fn new(decoder: &Decoder, sizes: Sizes) -> Sampler {
        let names = decoder.layout.op_names.iter().map(|it| Some((routine(it.name)?, 0))).collect();
        let stand_ins = vec![None; sizes.types];
        Sampler { names, stand_ins, left_out: LeftOut::default(), in_function: 0 }
    }

    /// Whether an op with this name and these parts is routine.
    #[inline]
    pub(super) fn is_routine(&self, name: usize, parts: u8) -> bool {
        parts & (mask::ATTRIBUTES | mask::REGIONS | mask::SUCCESSORS) == 0
            && self.names[name].is_some()
    }

    /// Counts a routine op and gives what stands in for its result, unless it has a new type.
    #[inline]
    pub(super) fn leave_out(
        &mut self,
        name: usize,
        mut operands: impl Iterator<Item = TypeId>,
        results: &[TypeId],
    ) -> Option<IdRange<ValueId>> {
        let [result] = results else { return None };
        let is_known = operands.all(|ty| self.stand_ins[ty.index()].is_some());
        let stand_in = self.stand_ins[result.index()].filter(|_| is_known)?;
        self.names[name].as_mut()?.1 += 1;
        self.in_function += 1;
        Some(stand_in)
    }

    /// Notes the results of a routine op that was built.
    #[inline]
    pub(super) fn keep(&mut self, types: &[TypeId], results: IdRange<ValueId>) {
        if let [ty] = types {
            self.stand_ins[ty.index()].get_or_insert(results);
        }
    }

    /// To be called after each op that is directly in the module.
    pub(super) fn end_function(&mut self, offset: u32) {
        self.left_out.by_function.insert(offset, std::mem::take(&mut self.in_function));
    }

    pub(super) fn finish(self) -> LeftOut {
        LeftOut { by_kind: self.names.into_iter().flatten().collect(), ..self.left_out }
    }
}
