//! What a program in either form uses of Shardy, and how many devices it is for.

use std::cell::LazyCell;

use super::attributes::{GSPMD, attribute, target_of};
use super::gspmd::{TO_PART, TO_WHOLE};
use super::round_trip;
use crate::base::{IdVec, Memo};
use crate::dialect::{Dialect, OpKind, RecordKind};
use crate::ir::{Attr, AttrId, DYNAMIC, Head, HeadId, OpId, Program, Record, Tables};
use crate::rewrite::Goal;
use crate::rewrite::sweep::ops_where;
use crate::runtimes::Feature;

/// The features of Shardy, in the order in which runtimes learned them. Each needs the ones before
/// it.
const STEPS: [Feature; 3] = [Feature::Shardy, Feature::UnreducedAxes, Feature::UnreducedMaximum];

/// The ops that use more of Shardy than the target has.
pub(super) fn lacking(program: &Program, goal: &Goal) -> Vec<OpId> {
    let (body, steps) = (&program.body, steps_by_head(&program.tables));
    if steps.iter().all(|&needed| needed == 0) {
        return Vec::new();
    }
    // A JAX may read these, and yet fail on them where there are several devices.
    let fails_on = |feature| devices(program) > 1 && goal.runs_exports() && goal.lacks(feature);
    let on_unreduced = LazyCell::new(|| fails_on(Feature::ExportedUnreduced));
    let on_manual =
        LazyCell::new(|| is_dynamic(program) && fails_on(Feature::ExportedDynamicShardy));
    let is_lacking = |op: &OpId| {
        let needed = &STEPS[..usize::from(steps[body[*op].head])];
        needed.iter().any(|&feature| goal.lacks(feature))
            || needed.contains(&Feature::UnreducedAxes) && *on_unreduced
            || program.kind(*op) == Some(OpKind::SdyManualComputation) && *on_manual
    };
    body.ops.ids().iter().filter(is_lacking).collect()
}

fn is_dynamic(Program { tables, body, .. }: &Program) -> bool {
    body.types.iter().any(|&ty| tables.as_tensor(ty).is_some_and(|it| it.0.contains(&DYNAMIC)))
}

/// How many of the [`STEPS`] each head needs.
pub(super) fn steps_by_head(tables: &Tables) -> IdVec<HeadId, u8> {
    let mut by_attr = Memo::default();
    let mut of_head = |head: &Head| {
        let own = u8::from(tables.dialect_of(head) == Some(Dialect::Sdy));
        head.attrs().map(|attr| steps_in(tables, attr, &mut by_attr)).fold(own, u8::max)
    };
    tables.head_ids().iter().map(|head| of_head(&tables[head])).collect()
}

fn steps_in(tables: &Tables, attr: AttrId, known: &mut Memo<AttrId, u8>) -> u8 {
    known.get(attr).unwrap_or_else(|| {
        let mut steps = match &tables[attr] {
            Attr::Location(_) => return 0,
            Attr::Record(record) if record.kind.def().dialect == Dialect::Sdy => steps_of(record),
            Attr::Foreign(foreign) => u8::from(&tables[foreign.dialect] == b"sdy"),
            _ => 0,
        };
        tables[attr].children(|child| {
            steps = steps.max(child.attr().map_or(0, |it| steps_in(tables, it, known)));
        });
        known.set(attr, steps)
    })
}

fn steps_of(record: &Record) -> u8 {
    match record.kind {
        RecordKind::SdySharding if record.get("reduction_op").int() != 0 => 3,
        RecordKind::SdySharding if !record.get("unreduced_axes").attrs().is_empty() => 2,
        _ => 1,
    }
}

/// How many devices a program is laid over.
pub(in crate::rewrite) fn devices(program: &Program) -> i64 {
    let (tables, used) = (&program.tables, program.used(false));
    let attrs = tables.attr_ids().iter().filter(|&attr| used.attrs[attr]);
    let meshes = attrs.filter_map(|attr| tables.as_record(attr, RecordKind::SdyMesh));
    let attributes = program.head(program.body.root()).attributes;
    let partitions =
        attributes.and_then(|it| tables.as_int(tables.lookup(it, "mhlo.num_partitions")?));
    meshes.map(|mesh| size_of_mesh(tables, mesh)).chain(partitions).fold(1, i64::max)
}

fn size_of_mesh(tables: &Tables, mesh: &Record) -> i64 {
    let size = sizes_of_axes(tables, mesh).fold(1, i64::saturating_mul);
    mesh.get("device_ids").ints().iter().map(|id| id.saturating_add(1)).fold(size, i64::max)
}

fn sizes_of_axes<'a>(tables: &'a Tables, mesh: &'a Record) -> impl Iterator<Item = i64> {
    let axes = mesh.get("axes").attrs().iter();
    let axes = axes.filter_map(|&axis| tables.as_record(axis, RecordKind::SdyMeshAxis));
    axes.map(|axis| axis.get("size").int())
}

/// The sizes of the axes of `@mesh`, which is what JAX calls the first mesh that it meets.
pub(crate) fn first_mesh(program: &Program) -> Option<Vec<i64>> {
    let mesh = *super::mesh::declared(program).get(&b"mesh"[..])?;
    let mesh = program.tables.as_record(mesh, RecordKind::SdyMesh)?;
    Some(sizes_of_axes(&program.tables, mesh).collect())
}

/// Whether the program has a manual computation on several devices, in any of its forms.
pub(crate) fn has_manual_region(program: &Program) -> bool {
    let is_manual = |head: &Head| {
        head.kind() == Some(OpKind::SdyManualComputation)
            || [TO_WHOLE, round_trip::TO_WHOLE].contains(&target_of(&program.tables, head))
    };
    let (body, ops) = (&program.body, ops_where(program, is_manual));
    let joins_parts = |&op: &OpId| {
        program.kind(op) == Some(OpKind::CustomCall)
            && body.operand_types(op).next().as_ref() != body.result_types(op).first()
    };
    !ops.is_empty() && (ops.iter().any(joins_parts) || devices(program) > 1)
}

/// Whether GSPMD is to partition a region that is manual over only some axes.
pub(crate) fn has_partly_manual_region(program: &Program) -> bool {
    let tables = &program.tables;
    let is_partial = |head: &Head| {
        let text = attribute(tables, head, GSPMD).and_then(|it| tables.as_str(it));
        target_of(tables, head) == TO_PART && text.is_some_and(|it| it != b"{manual}")
    };
    !ops_where(program, is_partial).is_empty()
}
