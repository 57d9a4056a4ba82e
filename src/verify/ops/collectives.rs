//! The ops that talk to other processes or to the host.

use foldhash::HashSet;

use super::reductions::Reducer;
use crate::dialect::{OpKind, RecordKind, Scalar, Signedness};
use crate::ir::{Attr, Record, Tables, Type};
use crate::verify::Check;
use crate::verify::dimensions::{agree, dimension, known};
use crate::verify::subject::Subject;
use crate::verify::ty::{Ty, is_scalar_of, join, one_element, pairwise, text};

const GROUPS: &str = "replica_groups";

pub(super) fn process_id(op: &Subject<'_>) -> Check {
    is_scalar_of("the result", op.result(), Scalar::Int(32, Signedness::Unsigned))
}

/// Groups that are given as the axes of a mesh.
pub(in crate::verify) fn mesh_groups(tables: &Tables, groups: &Record) -> Check {
    let mesh = groups.get("mesh").attrs().first().map(|&mesh| &tables[mesh]);
    let mesh = match mesh {
        Some(Attr::Symbol { nested, .. }) if nested.is_empty() => return Ok(()),
        Some(Attr::Record(mesh)) if mesh.kind == RecordKind::Mesh => mesh,
        _ => return Err("the mesh of replica groups must be a symbol or a #stablehlo.mesh".into()),
    };
    let names = |record: &'_ Record, kind| -> Vec<_> {
        let axes = record.get("axes").attrs().iter();
        let axes =
            axes.flat_map(|axes| tables.as_array(*axes).unwrap_or(std::slice::from_ref(axes)));
        axes.map(|&axis| tables.as_record(axis, kind).map(|axis| axis.get("name"))).collect()
    };
    let declared: HashSet<_> = names(mesh, RecordKind::MeshAxis).into_iter().flatten().collect();
    ensure!(
        names(groups, RecordKind::AxisRef)
            .iter()
            .all(|name| name.is_some_and(|name| declared.contains(name))),
        "each axis of replica groups must be a #stablehlo.axis_ref to an axis of their mesh"
    );
    Ok(())
}

/// The shape of the groups, unless they are the axes of a mesh.
fn listed_groups(op: &Subject<'_>) -> Check<Option<[usize; 2]>> {
    let mesh = op.record(GROUPS).ok().and_then(|groups| groups.get("mesh").attrs().first());
    if let Some(name) = mesh.and_then(|&mesh| op.tables.as_symbol(mesh)) {
        ensure!(op.scope.symbol(name).is_some(), "the module has no mesh @{}", text(name));
    }
    op.table(GROUPS)
}

/// Checks the ids in a field. On a large cluster they are many, and many ops share them.
fn check_ids(op: &Subject<'_>, field: &str, check: impl FnOnce(Vec<i64>) -> Check) -> Check {
    let Some(attr) = op.head.get(field) else { return Ok(()) };
    let ids =
        || op.tables.as_ints(attr).ok_or_else(|| format!("`{field}` repeats one id throughout"));
    op.facts.once(op.kind, attr, || check(ids()?))
}

fn distinct(what: &str, ids: impl IntoIterator<Item = i64>) -> Check {
    let mut seen = HashSet::default();
    for id in ids {
        ensure!(id >= 0, "{what} cannot hold {id}, which is negative");
        ensure!(seen.insert(id), "{what} cannot hold {id} twice");
    }
    Ok(())
}

/// Checks that the groups share out all processes, and gives their shape. `ragged` groups are
/// filled up with -1.
fn partition(op: &Subject<'_>, ragged: bool) -> Check<Option<[usize; 2]>> {
    let global = op.has("use_global_device_ids");
    let channel = op.record("channel_handle").map_or(0, |channel| channel.get("handle").int());
    let least = i64::from(op.kind != OpKind::AllGather);
    ensure!(
        !global || channel >= least,
        "`use_global_device_ids` needs a channel id of at least {least}, but it is {channel}"
    );
    let Some(shape) = listed_groups(op)? else { return Ok(None) };
    ensure!(
        !global || !shape.contains(&0),
        "`use_global_device_ids` needs `{GROUPS}` that are not empty"
    );
    check_ids(op, GROUPS, |mut ids| {
        ids.retain(|id| !ragged || *id != -1);
        distinct("`replica_groups`", ids.iter().copied())?;
        let count = ids.len() as i64;
        ensure!(
            ids.iter().all(|id| *id < count),
            "the {count} ids in `{GROUPS}` must be those from 0 to {}",
            count - 1
        );
        Ok(())
    })?;
    Ok(Some(shape))
}

/// The operands, without the last if that names the root of each.
fn data<'a>(op: &'a Subject<'a>) -> Check<&'a [Ty<'a>]> {
    let rooted = op.has("has_dynamic_root");
    let (data, roots) = op.operands.split_at(op.operands.len().saturating_sub(rooted.into()));
    ensure!(!data.is_empty() || op.kind == OpKind::AllReduce, "it needs an operand with data");
    if let [roots] = roots {
        ensure!(
            matches!(roots.scalar(), Some(Scalar::Int(32, _)))
                && roots.shape() == [data.len() as i64],
            "with `has_dynamic_root` the last operand must be tensor<{}xi32>, but is {roots}",
            data.len()
        );
    }
    Ok(data)
}

fn keeps_elements(op: &Subject<'_>) -> Check {
    pairwise(
        ("the element types of the results", &op.results),
        ("those of the operands", &op.operands),
        |a, b| a.element() == b.element(),
    )
}

/// Checks that `whole` is `part` several times over along `index`, and gives both sizes there.
fn tiles(field: &str, index: i64, part: Ty<'_>, whole: Ty<'_>) -> Check<[i64; 2]> {
    let index = dimension(field, index, part.rank())?;
    let mut sizes = part.shape().iter().zip(whole.shape()).enumerate();
    ensure!(
        part.rank() == whole.rank() && sizes.all(|(other, (a, b))| other == index || agree(*a, *b)),
        "{part} and {whole} must have one shape, but for dimension {index}"
    );
    let (size, total) = (part.shape()[index], whole.shape()[index]);
    ensure!(
        known(size).zip(known(total)).is_none_or(|(size, total)| size != 0 && total % size == 0),
        "in dimension {index}, the size of {whole} must be a multiple of that of {part}"
    );
    Ok([size, total])
}

pub(super) fn all_gather(op: &Subject<'_>) -> Check {
    keeps_elements(op)?;
    partition(op, false)?;
    for (&operand, &result) in op.operands.iter().zip(&op.results) {
        let [size, _] = tiles("all_gather_dim", op.int("all_gather_dim"), operand, result)?;
        ensure!(size != 0, "{operand} has nothing to gather in `all_gather_dim`");
    }
    Ok(())
}

pub(super) fn reduce_scatter(op: &Subject<'_>) -> Check {
    partition(op, false)?;
    let (operand, result, regions) = (op.operand(), op.result(), op.regions());
    let accumulator =
        Reducer::new(&regions[0], 1)?.accumulates(0, operand, operand.element(), &[])?;
    let [size, total] = tiles("scatter_dimension", op.int("scatter_dimension"), result, operand)?;
    ensure!(
        total != 0 || known(size).is_none(),
        "{operand} has nothing to scatter in `scatter_dimension`"
    );
    one_element("the result and what the reducer returns", [result, accumulator])
}

pub(super) fn all_reduce(op: &Subject<'_>) -> Check {
    partition(op, true)?;
    let (data, regions) = (data(op)?, op.regions());
    op.has_results(data.len())?;
    data.iter().enumerate().try_for_each(|(index, &operand)| {
        let accumulator =
            Reducer::new(&regions[0], 1)?.accumulates(0, operand, operand.element(), &[])?;
        op.yields(index, &operand.dims(), accumulator)
    })
}

pub(super) fn all_to_all(op: &Subject<'_>) -> Check {
    keeps_elements(op)?;
    let count = op.int("split_count");
    if let Some([groups, size]) = partition(op, false)? {
        ensure!(
            groups > 0 && size as i64 == count,
            "`{GROUPS}` must hold groups of {count}, the `split_count`, but holds {groups} of \
             {size}"
        );
    }
    for (index, operand) in op.operands.iter().enumerate() {
        let mut dims = operand.dims();
        let split = dimension("split_dimension", op.int("split_dimension"), dims.len())?;
        let joined = dimension("concat_dimension", op.int("concat_dimension"), dims.len())?;
        ensure!(
            dims[split].known().is_none_or(|size| size % count == 0),
            "`split_count` is {count}, which does not divide dimension {split} of {operand}"
        );
        dims[split] = dims[split].map(|size| size / i128::from(count))?;
        dims[joined] = dims[joined].map(|size| size * i128::from(count))?;
        op.yields_shape(index, &dims)?;
    }
    Ok(())
}

pub(super) fn collective_broadcast(op: &Subject<'_>) -> Check {
    if listed_groups(op)?.is_some() {
        check_ids(op, GROUPS, |ids| distinct("`replica_groups`", ids))?;
    }
    op.yields_types(data(op)?)
}

pub(super) fn collective_permute(op: &Subject<'_>) -> Check {
    one_element("operand and result", op.values())?;
    let [_, columns] = op.table("source_target_pairs")?.unwrap_or_default();
    ensure!(columns == 2, "`source_target_pairs` must have 2 columns, but has {columns}");
    check_ids(op, "source_target_pairs", |ids| {
        distinct("the sources in `source_target_pairs`", ids.iter().copied().step_by(2))?;
        distinct("the targets in `source_target_pairs`", ids.into_iter().skip(1).step_by(2))
    })
}

/// The number of tensors that an op receives.
fn received(op: &Subject<'_>) -> Check<usize> {
    match &op.results[..] {
        [tensors @ .., last]
            if *last.get() == Type::Scalar(Scalar::Token)
                && tensors.iter().all(|ty| ty.is_tensor()) =>
        {
            Ok(tensors.len())
        }
        results => Err(format!(
            "the results must be tensors and then one token, but are ({})",
            join(results)
        )),
    }
}

pub(super) fn infeed(op: &Subject<'_>) -> Check {
    let tensors = received(op)?;
    let Some(layouts) = op.array("layout") else { return Ok(()) };
    ensure!(
        layouts.len() == tensors,
        "`layout` must have {tensors} entries, one for each tensor, but has {}",
        layouts.len()
    );
    let is_layout = |&layout| {
        op.tables
            .as_array(layout)
            .is_some_and(|items| items.iter().all(|&item| op.tables.as_int(item).is_some()))
    };
    ensure!(layouts.iter().all(is_layout), "`layout` must hold arrays of integers");
    Ok(())
}

pub(super) fn send(op: &Subject<'_>) -> Check {
    channel_type(op, (2, "device to host"))
}

pub(super) fn recv(op: &Subject<'_>) -> Check {
    channel_type(op, (3, "host to device"))?;
    received(op).map(drop)
}

fn channel_type(op: &Subject<'_>, with_host: (i64, &str)) -> Check {
    let is_host_transfer = op.is("is_host_transfer");
    let (expected, meaning) = if is_host_transfer { with_host } else { (1, "device to device") };
    let actual = op.record("channel_handle")?.get("type").int();
    ensure!(
        actual == expected,
        "where `is_host_transfer` is {is_host_transfer}, the channel's type must be {expected} \
         ({meaning}), but is {actual}"
    );
    Ok(())
}
