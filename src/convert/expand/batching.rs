//! The batching dimensions of a gather or scatter become dimensions that are indexed like any
//! other: each index vector gets its own position in the batch, an iota, put in front of it.

use super::Features;
use super::emit::{Emitter, head};
use crate::base::Result;
use crate::dialect::{OpKind, RecordKind, Scalar, Signedness};
use crate::ir::{
    Body, DYNAMIC, Elements, Head, HeadId, OpId, Param, Pass, Record, Rewriter, Tables, TypeId,
    ValueId,
};

/// What gather and scatter call the same things.
struct Names {
    field: &'static str,
    record: RecordKind,
    /// The operand's dimensions that a window lacks.
    collapsed: &'static str,
    operand_batching: &'static str,
    indices_batching: &'static str,
    index_map: &'static str,
}

const GATHER: Names = Names {
    field: "dimension_numbers",
    record: RecordKind::GatherDimensions,
    collapsed: "collapsed_slice_dims",
    operand_batching: "operand_batching_dims",
    indices_batching: "start_indices_batching_dims",
    index_map: "start_index_map",
};

const SCATTER: Names = Names {
    field: "scatter_dimension_numbers",
    record: RecordKind::ScatterDimensions,
    collapsed: "inserted_window_dims",
    operand_batching: "input_batching_dims",
    indices_batching: "scatter_indices_batching_dims",
    index_map: "scatter_dims_to_operand_dims",
};

impl Names {
    fn of(head: &Head) -> &'static Names {
        if head.kind() == Some(OpKind::Scatter) { &SCATTER } else { &GATHER }
    }

    fn numbers<'a>(&self, tables: &'a Tables, head: &Head) -> Option<&'a Record> {
        tables.as_record(head.get(self.field)?, self.record)
    }
}

/// Whether a gather or scatter, in either form, has batching dimensions.
pub(super) fn is_batched(tables: &Tables, head: &Head) -> bool {
    let names = Names::of(head);
    match names.numbers(tables, head) {
        Some(numbers) => !numbers.get(names.operand_batching).ints().is_empty(),
        None => {
            let stored = head.get(names.operand_batching).and_then(|it| Elements::of(tables, it));
            stored.is_some_and(|dimensions| dimensions.len > 0)
        }
    }
}

/// Expands the ops that use any of these features.
pub(super) struct BatchingDims(pub(super) Features);

impl Pass for BatchingDims {
    fn op(&mut self, rewriter: &mut Rewriter<'_>, op: OpId) -> Result<()> {
        let (tables, old) = (&mut *rewriter.tables, rewriter.old);
        let wanted = !(Features::of_op(tables, old, op) & self.0).is_empty();
        let Some(indices) = wanted.then(|| Indices::of(tables, old, op)).flatten() else {
            return rewriter.copy(op, self);
        };
        let head = unbatched(tables, old[op].head);
        let mut operands = rewriter.operands(op);
        let position = indices.position;
        operands[position] = indices.with_iotas(Emitter::new(rewriter, op), operands[position]);
        let results =
            rewriter.emit_with_regions(op, head, &operands, old.result_types(op), self)?;
        rewriter.replace_all(old[op].results, results);
        Ok(())
    }
}

fn unbatched(tables: &mut Tables, head: HeadId) -> HeadId {
    let head = tables[head].clone();
    let names = Names::of(&head);
    let mut numbers = names.numbers(tables, &head).expect("the indices were understood").clone();
    let batching = numbers.get(names.operand_batching).ints();
    let mut collapsed = [batching, numbers.get(names.collapsed).ints()].concat();
    collapsed.sort_unstable();
    let index_map = [batching, numbers.get(names.index_map).ints()].concat();
    for (name, dimensions) in [
        (names.collapsed, collapsed),
        (names.index_map, index_map),
        (names.operand_batching, Vec::new()),
        (names.indices_batching, Vec::new()),
    ] {
        let position = names.record.def().position(name).expect("the row names the parameter");
        numbers.params[position] = Param::Ints(dimensions.into());
    }
    let numbers = tables.attr(numbers.into());
    // Sorted indices need not stay so with the iotas in front. Unique ones stay unique.
    tables.head(head.with(names.field, numbers).with("indices_are_sorted", None))
}

/// The operand that holds the indices.
struct Indices {
    position: usize,
    shape: Vec<i64>,
    /// The dimension along which an index vector lies. It is implicit if this is the rank.
    vector: usize,
    /// How long an index vector is.
    length: i64,
    batching: Vec<usize>,
    /// An integer type that holds the indices, and every position in the batch.
    element: TypeId,
}

impl Indices {
    /// `None` for an invalid op, and for bounded shapes, of which XLA makes no dynamic iota.
    fn of(tables: &mut Tables, body: &Body, op: OpId) -> Option<Indices> {
        let head = &tables[body[op].head];
        let names = Names::of(head);
        let numbers = names.numbers(tables, head)?;
        let is_scatter = head.kind() == Some(OpKind::Scatter);
        let position = if is_scatter { body.operands(op).len() / 2 } else { 1 };
        let ty = body.operand_types(op).nth(position)?;
        let (shape, element) = tables.as_tensor(ty).filter(|_| tables.bounds_of(ty).is_empty())?;
        let below = |end: usize, it: i64| usize::try_from(it).ok().filter(|&it| it < end);
        let vector = below(shape.len() + 1, numbers.get("index_vector_dim").int())?;
        let batching = numbers.get(names.indices_batching).ints().iter();
        let batching: Vec<_> = batching.map(|&it| below(shape.len(), it)).collect::<Option<_>>()?;
        // Dynamic sizes are `i32`.
        let size = |&it: &usize| if shape[it] == DYNAMIC { i32::MAX.into() } else { shape[it] };
        let scalar = holding(tables.as_scalar(element)?, batching.iter().map(size).max()?)?;
        let (shape, length) = (shape.to_vec(), numbers.get(names.index_map).ints().len() as i64);
        let fits = batching.len() <= shape.len();
        let element = tables.scalar(scalar);
        fits.then_some(Indices { position, shape, vector, length, batching, element })
    }

    fn with_iotas(mut self, mut emit: Emitter<'_, '_>, mut indices: ValueId) -> ValueId {
        let is_implicit = self.vector == self.shape.len();
        self.shape.extend(is_implicit.then_some(1));
        self.shape[self.vector] = 1;
        let column = emit.tables().tensor(&self.shape, self.element);
        let sizes = self.shape.contains(&DYNAMIC).then(|| emit.shape(&self.shape, indices));

        if emit.element_of(indices) != self.element {
            indices = emit.map(OpKind::Convert, &[indices], self.element);
        }
        if is_implicit {
            indices = match sizes {
                Some(sizes) => emit.op(head(OpKind::DynamicReshape), &[indices, sizes], column),
                None => emit.op(head(OpKind::Reshape), &[indices], column),
            };
        }
        let kind = if sizes.is_some() { OpKind::DynamicIota } else { OpKind::Iota };
        let iota = |&it| emit.along(kind, ("iota_dimension", it), sizes.as_slice(), column);
        let columns: Vec<_> = self.batching.iter().map(iota).chain([indices]).collect();
        self.shape[self.vector] = self.batching.len() as i64 + self.length;
        let ty = emit.tables().tensor(&self.shape, self.element);
        emit.along(OpKind::Concatenate, ("dimension", self.vector), &columns, ty)
    }
}

/// The first of `own`, `i32` and `i64` that holds `size`. Any that is chosen is wider than `own`.
fn holding(own: Scalar, size: i64) -> Option<Scalar> {
    let Scalar::Int(width, signedness) = own else { return None };
    let needed = i64::BITS - size.leading_zeros();
    Some(match width.saturating_sub((signedness != Signedness::Unsigned).into()) {
        bits if bits >= needed.max(1) => own,
        _ if needed < 32 => Scalar::I32,
        _ => Scalar::I64,
    })
}
