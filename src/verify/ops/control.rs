//! Control flow, tuples and asynchronous ops.

use crate::dialect::{OpKind, Scalar};
use crate::ir::{DYNAMIC, Type};
use crate::verify::Check;
use crate::verify::dimensions::Dim;
use crate::verify::subject::Subject;
use crate::verify::ty::{Ty, identical, is_scalar_of, pairwise};

pub(super) fn conditional(op: &Subject<'_>) -> Check {
    let selector = if op.kind == OpKind::If { Scalar::BOOL } else { Scalar::I32 };
    is_scalar_of("the operand", op.operand(), selector)?;
    let branches = op.regions();
    let first = &branches.first().ok_or("it needs a branch")?.returns;
    for (index, branch) in branches.iter().enumerate() {
        ensure!(branch.arguments.is_empty(), "branch {index} cannot have arguments");
        pairwise(
            (format_args!("what branch {index} returns"), &branch.returns),
            ("branch 0", first),
            Ty::is_like,
        )?;
    }
    op.has_results(first.len())?;
    for (index, &ty) in first.iter().enumerate() {
        if ty.is_tensor() {
            let mut dims = ty.dims();
            for branch in &branches[1..] {
                dims.iter_mut()
                    .zip(branch.returns[index].each_dim())
                    .for_each(|(a, b)| *a = either(*a, b));
            }
            op.yields_shape(index, &dims)?;
        } else {
            ensure!(
                op.results[index] == ty,
                "result {index} must be {ty}, but is {}",
                op.results[index]
            );
        }
        op.yields_element(index, ty)?;
    }
    Ok(())
}

/// What is known of a dimension that is one of two.
fn either(a: Dim, b: Dim) -> Dim {
    match a.most().zip(b.most()) {
        _ if a == b => a,
        Some((a, b)) => Dim { size: DYNAMIC, bound: a.max(b) },
        None => Dim::UNKNOWN,
    }
}

pub(super) fn while_loop(op: &Subject<'_>) -> Check {
    let regions = op.regions();
    let (cond, body) = (&regions[0], &regions[1]);
    for state in [
        ("the arguments of `cond`", &cond.arguments[..]),
        ("the arguments of `body`", &body.arguments),
        ("what `body` returns", &body.returns),
        ("the results", &op.results),
    ] {
        pairwise(state, ("the operands", &op.operands), Ty::is_like)?;
    }
    cond.decides("`cond`")
}

pub(super) fn optimization_barrier(op: &Subject<'_>) -> Check {
    identical(("the results", &op.results), ("the operands", &op.operands))
}

pub(super) fn tuple(op: &Subject<'_>) -> Check {
    let members = op.types(op.result().members().unwrap_or_default());
    identical(("the members of the result", members), ("the operands", &op.operands))
}

pub(super) fn get_tuple_element(op: &Subject<'_>) -> Check {
    let (tuple, index) = (op.operand(), op.int("index"));
    let member = tuple.members().and_then(|members| members.get(index as usize));
    let member = member.ok_or_else(|| format!("{tuple} has no member {index}"))?;
    op.yields_types(&[op.facts.ty(*member)])
}

pub(super) fn async_start(op: &Subject<'_>) -> Check {
    use OpKind::*;
    let mut inner = op.program.body.children(op.id).map(|inner| op.program.kind(inner));
    let can_wait = matches!(
        inner.next().flatten(),
        Some(
            AllGather
                | AllReduce
                | AllToAll
                | CollectiveBroadcast
                | CollectivePermute
                | CollectiveReduce
                | ReduceScatter
                | Slice
                | DynamicSlice
                | DynamicUpdateSlice
        )
    );
    ensure!(
        can_wait && inner.count() == 1,
        "its region must hold one collective or slice, and a return"
    );
    let regions = op.regions();
    identical(
        ("the arguments of its region", &regions[0].arguments),
        ("the operands", &op.operands),
    )?;
    let returned = regions[0].only_return("its region")?;
    identical(
        ("what the future holds", &[awaited(op.result())?]),
        ("what its region returns", &[returned]),
    )
}

pub(super) fn async_done(op: &Subject<'_>) -> Check {
    op.yields_types(&[awaited(op.operand())?])
}

fn awaited(future: Ty<'_>) -> Check<Ty<'_>> {
    match future.get() {
        Type::Future(members) if members.len() == 1 => Ok(future.facts.ty(members[0])),
        _ => Err(format!("{future} must hold one tensor")),
    }
}
