//! Gather and scatter, whose dimension numbers obey the same rules.

use super::reductions::{Reducer, has_inputs};
use super::slices::{is_within, slice_sizes};
use crate::dialect::Indexing;
use crate::ir::DYNAMIC;
use crate::verify::Check;
use crate::verify::dimensions::{Dim, Dimensions, agree, fit, one_each};
use crate::verify::subject::Subject;
use crate::verify::ty::{Ty, list, one_element, one_shape, sizes};

/// The layout of the slices: the result of a gather, or the updates of a scatter.
struct Slices {
    /// Their dimensions that run along one slice.
    window: Dimensions,
    /// For each of those, the dimension of the operand that it runs along.
    sources: Vec<usize>,
    /// Their other dimensions, which are those of the indices.
    batch: Vec<Dim>,
}

impl Slices {
    fn new(op: &Subject<'_>, operand: Ty<'_>, indices: Ty<'_>) -> Check<Slices> {
        let names = Indexing::of(op.kind);
        let &Indexing { window, collapsed, operand_batching, indices_batching, index_map, .. } =
            names;
        let numbers = op.record(names.field)?;
        let len = |name| numbers.get(name).ints().len();
        let listed = len(window) + len(collapsed) + len(operand_batching);
        ensure!(
            listed == operand.rank(),
            "`{window}`, `{collapsed}` and `{operand_batching}` have {listed} entries in all, but \
             must have one for each dimension of {operand}"
        );

        let (vector, mut batch) = (numbers.get("index_vector_dim").int(), indices.dims());
        ensure!(
            (0..=batch.len() as i64).contains(&vector),
            "`index_vector_dim` must lie between 0 and the rank of {indices}, but is {vector}"
        );
        let vector = vector as usize;
        let index_len = if vector < batch.len() { batch.remove(vector).size } else { 1 };
        ensure!(
            agree(index_len, len(index_map) as i64),
            "`{index_map}` must have {index_len} entries, as many as an index, but has {}",
            len(index_map)
        );

        let collapsed = Dimensions::of(numbers, collapsed, operand.rank())?.sorted()?;
        let batching = Dimensions::of(numbers, operand_batching, operand.rank())?.sorted()?;
        collapsed.apart_from(&batching)?;
        Dimensions::of(numbers, index_map, operand.rank())?.apart_from(&batching)?;
        let paired = Dimensions::of(numbers, indices_batching, indices.rank())?;
        ensure!(
            !paired.contains(vector),
            "`{indices_batching}` cannot hold {vector}, the `index_vector_dim`"
        );
        batching.pair_up(operand, &paired, indices)?;

        let window = Dimensions::of(numbers, window, len(window) + batch.len())?.sorted()?;
        let sources = collapsed.others().filter(|index| !batching.contains(*index)).collect();
        Ok(Slices { window, sources, batch })
    }

    /// Their shape, where one slice has `sizes` in the dimensions of the operand.
    fn dims(&self, sizes: &[i64]) -> Vec<Dim> {
        let mut dims = vec![Dim::UNKNOWN; self.window.len() + self.batch.len()];
        for (&index, &source) in self.window.indices.iter().zip(&self.sources) {
            dims[index] = Dim::of(sizes[source]);
        }
        for (index, &dim) in self.window.others().zip(&self.batch) {
            dims[index] = dim;
        }
        dims
    }
}

pub(super) fn gather(op: &Subject<'_>) -> Check {
    one_element("operand and result", [op.operand(), op.result()])?;
    gathers(op, Some(op.ints("slice_sizes")))
}

pub(super) fn dynamic_gather(op: &Subject<'_>) -> Check {
    let [operand, _, sizes] = op.leading();
    one_each("slice_sizes", sizes.shape()[0] as usize, operand.rank())?;
    gathers(op, op.constant(2))
}

fn gathers(op: &Subject<'_>, sizes: Option<Vec<i64>>) -> Check {
    let ([operand, indices], names) = (op.leading(), Indexing::of(op.kind));
    let slices = Slices::new(op, operand, indices)?;
    if let Some(sizes) = &sizes {
        slice_sizes(operand, sizes)?;
        for name in [names.collapsed, names.operand_batching] {
            let dropped = Dimensions::of(op.record(names.field)?, name, sizes.len())?;
            ensure!(
                dropped.indices.iter().all(|&index| sizes[index] <= 1),
                "`slice_sizes` must be at most 1 in the `{name}`, but is {}",
                list(sizes)
            );
        }
    }
    op.yields(0, &slices.dims(&sizes.unwrap_or_else(|| vec![DYNAMIC; operand.rank()])), operand)
}

pub(super) fn scatter(op: &Subject<'_>) -> Check {
    let (inputs, rest) = op.operands.split_at(op.operands.len() / 2);
    let (indices, updates) = (rest[0], &rest[1..]);
    has_inputs(op, inputs)?;
    one_shape("the inputs", inputs.iter().copied())?;
    one_shape("the updates", updates.iter().copied())?;
    let region = op.regions().remove(0);
    let reducer = Reducer::new(&region, inputs.len())?;
    for (index, (&input, &update)) in inputs.iter().zip(updates).enumerate() {
        let slices = Slices::new(op, input, indices)?;
        let expected = slices.dims(&vec![DYNAMIC; input.rank()]);
        ensure!(
            fit(expected.iter().copied(), update.each_dim()),
            "an update must have the shape {} to go with {indices}, but is {update}",
            sizes(&expected)
        );
        for (&window, &source) in slices.window.indices.iter().zip(&slices.sources) {
            ensure!(
                is_within(update.shape()[window], input.shape()[source]),
                "dimension {window} of {update} must fit into dimension {source} of {input}"
            );
        }
        op.yields(index, &input.dims(), reducer.accumulates(index, input, update.element(), &[])?)?;
    }
    Ok(())
}
