//! The ops that make a tensor, or give its elements another shape.

use super::quantization;
use crate::dialect::Scalar;
use crate::ir::{Attr, DYNAMIC, Type, count};
use crate::verify::Check;
use crate::verify::dimensions::{Dim, Dimensions, agree, dimension, one_each, unbounded};
use crate::verify::subject::Subject;
use crate::verify::ty::{Ty, is_scalar_of, list, one_element, one_shape};

pub(super) fn constant(op: &Subject<'_>) -> Check {
    let Some(&(Attr::Dense { ty, .. } | Attr::DenseResource { ty, .. })) =
        op.head.get("value").map(|value| &op.tables[value])
    else {
        return Ok(());
    };
    // The value of a quantized constant is its storage.
    let (value, result) = (op.facts.ty(ty), op.result());
    let encoding = |ty: Ty<'_>| {
        if let Type::Tensor { encoding, .. } = ty.get() { Some(*encoding) } else { None }
    };
    ensure!(
        value.shape() == result.shape()
            && value.element() == result.storage()
            && encoding(value) == encoding(result),
        "its value is {value}, but its result is {result}"
    );
    Ok(())
}

pub(super) fn iota(op: &Subject<'_>) -> Check {
    dimension("iota_dimension", op.int("iota_dimension"), op.result().rank()).map(drop)
}

pub(super) fn dynamic_iota(op: &Subject<'_>) -> Check {
    iota(op)?;
    requested_shape(op, 0).map(drop)
}

/// The shape that an operand asks of the result, if that operand is a constant.
fn requested_shape(op: &Subject<'_>, operand: usize) -> Check<Option<Vec<i64>>> {
    let Some(shape) = op.constant(operand) else { return Ok(None) };
    ensure!(shape.iter().all(|size| *size >= 0), "the shape {} has a negative size", list(&shape));
    op.yields_shape(0, &unbounded(&shape))?;
    Ok(Some(shape))
}

/// Checks that the operand which holds the result's shape has a size for each dimension.
fn describes_result(op: &Subject<'_>, name: &str, shape: Ty<'_>) -> Check {
    one_each(name, shape.shape()[0] as usize, op.result().rank())
}

pub(super) fn rng(op: &Subject<'_>) -> Check {
    let [a, b, shape] = op.leading();
    one_element("`a`, `b` and the result", [a, b, op.result()])?;
    ensure!(
        op.case("rng_distribution") == "UNIFORM" || a.is_float(),
        "a normal distribution needs floats, but `a` is {a}"
    );
    describes_result(op, "shape", shape)?;
    requested_shape(op, 2).map(drop)
}

pub(super) fn rng_bit_generator(op: &Subject<'_>) -> Check {
    one_shape("`initial_state` and `output_state`", [op.operand(), op.result()])
}

pub(super) fn bitcast_convert(op: &Subject<'_>) -> Check {
    let (operand, result) = (op.operand(), op.result());
    ensure!(
        operand.is_complex() == result.is_complex(),
        "it cannot go between real and complex numbers, as from {operand} to {result}"
    );
    let (narrow, wide) =
        if operand.width() < result.width() { (operand, result) } else { (result, operand) };
    if narrow.width() < wide.width() {
        let makes_one = |&parts: &i64| {
            parts == DYNAMIC
                || i128::from(parts) * i128::from(narrow.width()) == wide.width().into()
        };
        ensure!(
            narrow.rank() == wide.rank() + 1 && narrow.shape().last().is_some_and(makes_one),
            "{narrow} must have one more dimension than {wide}, which holds the bits of one {}",
            wide.element()
        );
    }
    // For elements of one width, the reference does not compare the ranks.
    ensure!(
        narrow.shape().iter().zip(wide.shape()).all(|(a, b)| agree(*a, *b)),
        "the dimensions that {operand} and {result} share must have the same sizes"
    );
    Ok(())
}

pub(super) fn broadcast(op: &Subject<'_>) -> Check {
    one_element("operand and result", op.values())?;
    let sizes = op.ints("broadcast_sizes");
    ensure!(
        sizes.iter().all(|size| *size >= 0),
        "`broadcast_sizes` cannot be negative, but is {}",
        list(&sizes)
    );
    op.yields_shape(0, &unbounded(&[&sizes, op.operand().shape()].concat()))
}

pub(super) fn broadcast_in_dim(op: &Subject<'_>) -> Check {
    let targets = broadcasts_to(op, op.result().shape(), |from, to| from == DYNAMIC || from == to)?;
    quantization::static_broadcast(op, &targets)
}

pub(super) fn dynamic_broadcast_in_dim(op: &Subject<'_>) -> Check {
    let operand = op.operand();
    same_unless_quantized(op)?;
    let targets = broadcasts_to(op, op.result().shape(), agree)?;
    if let Some(shape) = requested_shape(op, 1)?.filter(|_| operand.is_static()) {
        broadcasts_to(op, &shape, agree)?;
    }
    let hints = |field| Dimensions::new(field, &op.ints(field), operand.rank());
    hints("known_expanding_dimensions")?.apart_from(&hints("known_nonexpanding_dimensions")?)?;
    quantization::broadcast(op, &targets)
}

/// Where each dimension of the operand goes in `shape`. It has the size 1, or `stays` as it is.
fn broadcasts_to(
    op: &Subject<'_>,
    shape: &[i64],
    stays: fn(i64, i64) -> bool,
) -> Check<Dimensions> {
    const FIELD: &str = "broadcast_dimensions";
    let (operand, targets) = (op.operand(), op.ints(FIELD));
    one_each(FIELD, targets.len(), operand.rank())?;
    let targets = Dimensions::new(FIELD, &targets, shape.len())?;
    for (index, (&size, &target)) in operand.shape().iter().zip(&targets.indices).enumerate() {
        ensure!(
            size == 1 || stays(size, shape[target]),
            "dimension {index} of {operand} must have the size 1 or {}, that of dimension \
             {target} of the result",
            Dim::of(shape[target])
        );
    }
    Ok(targets)
}

fn same_unless_quantized(op: &Subject<'_>) -> Check {
    if quantization::is_involved(op) { Ok(()) } else { op.yields_element(0, op.operand()) }
}

pub(super) fn get_dimension_size(op: &Subject<'_>) -> Check {
    dimension("dimension", op.int("dimension"), op.operand().rank())?;
    is_scalar_of("the result", op.result(), Scalar::I32)
}

pub(super) fn set_dimension_size(op: &Subject<'_>) -> Check {
    let [operand, size] = op.leading();
    is_scalar_of("`size`", size, Scalar::I32)?;
    let index = dimension("dimension", op.int("dimension"), operand.rank())?;
    let mut dims = operand.dims();
    let most = dims[index].most().unwrap_or(DYNAMIC);
    let is_full = op.constant(1).is_some_and(|size| size == [most]);
    dims[index] = if is_full { Dim::of(most) } else { Dim { size: DYNAMIC, bound: most } };
    op.yields(0, &dims, operand)
}

pub(super) fn reshape(op: &Subject<'_>) -> Check {
    if !op.values().all(Ty::is_static) {
        return Ok(());
    }
    keeps_count(op.operand(), op.result().shape())?;
    quantization::reshape(op)
}

pub(super) fn dynamic_reshape(op: &Subject<'_>) -> Check {
    let [operand, shape] = op.leading();
    same_unless_quantized(op)?;
    describes_result(op, "output_shape", shape)?;
    keeps_count(operand, requested_shape(op, 1)?.as_deref().unwrap_or(op.result().shape()))?;
    quantization::reshape(op)
}

fn keeps_count(operand: Ty<'_>, shape: &[i64]) -> Check {
    ensure!(
        !operand.is_static() || shape.contains(&DYNAMIC) || count(operand.shape()) == count(shape),
        "the number of elements must stay the same, but {operand} gets the shape {}",
        list(shape)
    );
    Ok(())
}

pub(super) fn reverse(op: &Subject<'_>) -> Check {
    one_element("operand and result", op.values())?;
    Dimensions::new("dimensions", &op.ints("dimensions"), op.operand().rank()).map(drop)
}

pub(super) fn transpose(op: &Subject<'_>) -> Check {
    let (dims, permutation) = (op.operand().dims(), op.ints("permutation"));
    one_each("permutation", permutation.len(), dims.len())?;
    let permutation = Dimensions::new("permutation", &permutation, dims.len())?;
    op.yields_shape(0, &permutation.indices.iter().map(|&index| dims[index]).collect::<Vec<_>>())?;
    quantization::transpose(op, &permutation)
}
