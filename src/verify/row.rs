//! Holds an op to its row: operands, results, fields, regions and shared rules.

use super::dimensions::{common_dims, known};
use super::subject::Subject;
use super::ty::{Ty, all_alike};
use super::{Check, checked_kind};
use crate::base::limits;
use crate::dialect::port::{self, Port, Shape};
use crate::dialect::{
    Dialect, EnumKind, Field, FieldKind, FloatKind, OpKind, OpName, RecordKind, Regions, Rule,
    Scalar,
};
use crate::ir::{Attr, AttrId, BlockId, Elements, Tables, Type};

pub(super) fn check(op: &Subject<'_>) -> Check {
    let (def, body) = (op.kind.def(), &op.program.body);
    let arguments = body.blocks_of(op.id).flat_map(|block| body.argument_types(block));
    op.values()
        .map(|ty| ty.id)
        .chain(arguments.copied())
        .try_for_each(|ty| op.facts.well_formed(ty))?;
    op.head.attrs().try_for_each(|attr| op.facts.well_formed(attr))?;
    ports("operand", def.operands, &op.operands)?;
    ports("result", def.results, &op.results)?;
    let slots = op.head.known().map_or(&[][..], |name| name.slots());
    for (slot, value) in slots.iter().zip(&op.head.values) {
        field(op, slot.field, *value)?;
    }
    regions(op)?;
    def.rules.iter().try_for_each(|&shared| rule(op, shared))
}

/// Several variadic ports of one op have the same length.
fn ports(role: &str, ports: &[Port], types: &[Ty<'_>]) -> Check {
    let (count, runs) = (types.len(), ports.iter().filter(|port| port.variadic).count());
    let fixed = ports.len() - runs;
    ensure!(runs > 0 || count == fixed, "the number of {role}s must be {fixed}, but is {count}");
    ensure!(count >= fixed, "the number of {role}s must be at least {fixed}, but is {count}");
    let run = (count - fixed).checked_div(runs).unwrap_or(0);
    ensure!(
        fixed + run * runs == count,
        "its {count} {role}s cannot give the same length to {}",
        ports
            .iter()
            .filter(|port| port.variadic)
            .map(|port| format!("`{}`", port.name))
            .collect::<Vec<_>>()
            .join(" and ")
    );
    let ports = ports
        .iter()
        .flat_map(|port| std::iter::repeat_n(port, if port.variadic { run } else { 1 }));
    ports.zip(types).enumerate().try_for_each(|(index, (port, &ty))| {
        accepts(port, ty)
            .map_err(|rule| format!("{role} {index} (`{}`) is {ty}, but {rule}", port.name))
    })
}

fn accepts(port: &Port, ty: Ty<'_>) -> Check {
    if port.accepts == port::ANY {
        return Ok(());
    }
    ensure!(port.accepts.includes(ty.facts.class(ty.id)?), "must be {}", port.accepts);
    if let Shape::Rank(rank) | Shape::StaticOfRank(rank) = port.shape {
        ensure!(ty.rank() == usize::from(rank), "must have rank {rank}");
    }
    match port.shape {
        Shape::Static | Shape::StaticOfRank(_) => {
            ensure!(ty.is_static(), "must have a static shape")
        }
        Shape::Bounded if !ty.is_static() => {
            let unknown: Vec<_> = ty.each_dim().filter(|dim| dim.known().is_none()).collect();
            ensure!(
                matches!(unknown[..], [dim] if known(dim.bound).is_some()),
                "must have a static shape, save for one bounded dimension"
            );
        }
        _ => {}
    }
    Ok(())
}

fn field(op: &Subject<'_>, field: &Field, value: Option<AttrId>) -> Check {
    let (tables, name) = (op.tables, field.name);
    let Some(value) = value else {
        ensure!(field.optional, "`{name}` is missing");
        return Ok(());
    };
    let check = || holds(tables, field.kind, value);
    // No op has two fields of these kinds, whose every item is looked at.
    let is_list = matches!(field.kind, FieldKind::Symbols | FieldKind::Precisions);
    if let Err(kind) = if is_list { op.facts.once(op.kind, value, check) } else { check() } {
        let value = op.facts.quote(value.into());
        return Err(format!("`{name}` must be {kind}, but is {value}"));
    }
    // Checks copy such a list before they look at it, and any number of ops can share it.
    if matches!(field.kind, FieldKind::Dims | FieldKind::Bools) {
        let (len, most) = (Elements::of(tables, value).map_or(0, |it| it.len), limits::RANK);
        ensure!(len <= most as u64, "`{name}` has {len} entries, but no rank is over {most}");
    }
    if let Some((least, number)) = field.least.zip(tables.as_int(value)) {
        ensure!(number >= least, "`{name}` must be at least {least}, but is {number}");
    }
    Ok(())
}

/// Checks that `value` is of `kind`. The fault says only what that kind is.
fn holds(tables: &Tables, kind: FieldKind, value: AttrId) -> Check {
    let attr = &tables[value];
    let is = |ty, scalar| tables.as_scalar(ty) == Some(scalar);
    let integer = |scalar| matches!(*attr, Attr::Integer { ty, .. } if is(ty, scalar));
    let dense_array =
        |scalar| matches!(*attr, Attr::DenseArray { element, .. } if is(element, scalar));
    let either = |a, b| [a, b].into_iter().any(|kind| holds(tables, kind, value).is_ok());
    let array_of = |kind| {
        tables
            .as_array(value)
            .is_some_and(|items| items.iter().all(|&item| holds(tables, kind, item).is_ok()))
    };
    let (fits, description) = match kind {
        FieldKind::Any => (true, "anything"),
        FieldKind::Bool => (integer(Scalar::BOOL), "true or false"),
        FieldKind::Flag => (*attr == Attr::Unit, "a unit attribute"),
        FieldKind::I32 => (integer(Scalar::I32), "an i32"),
        FieldKind::I64 => (integer(Scalar::I64), "an i64"),
        FieldKind::F32 => (
            matches!(*attr, Attr::Float { ty, .. } if is(ty, Scalar::Float(FloatKind::F32))),
            "an f32",
        ),
        FieldKind::Str => (matches!(attr, Attr::String(_) | Attr::TypedString(..)), "a string"),
        FieldKind::Symbol => (
            matches!(attr, Attr::Symbol { nested, .. } if nested.is_empty()),
            "a symbol that is not nested",
        ),
        FieldKind::Symbols => (array_of(FieldKind::Symbol), "an array of symbols"),
        FieldKind::Dims => (dense_array(Scalar::I64), "an array<i64>"),
        FieldKind::Bools => (dense_array(Scalar::BOOL), "an array<i1>"),
        FieldKind::IntTensor => (
            matches!(*attr, Attr::Dense { ty, .. } if is(tables.element_of(ty), Scalar::I64)),
            "a dense tensor of i64",
        ),
        FieldKind::ReplicaGroups => (
            either(FieldKind::IntTensor, FieldKind::Record(RecordKind::ReplicaGroupMeshAxes)),
            "a dense tensor of i64 or the axes of a mesh",
        ),
        FieldKind::Elements => (
            matches!(attr, Attr::Dense { .. } | Attr::DenseResource { .. } | Attr::Foreign(_)),
            "a tensor",
        ),
        FieldKind::Array => (matches!(attr, Attr::Array(_)), "an array"),
        FieldKind::Dictionary => (matches!(attr, Attr::Dictionary(_)), "a dictionary"),
        FieldKind::FunctionType => (
            tables.as_type(value).is_some_and(|ty| matches!(tables[ty], Type::Function { .. })),
            "a function type",
        ),
        FieldKind::BackendConfig => {
            (either(FieldKind::Str, FieldKind::Dictionary), "a string or a dictionary")
        }
        FieldKind::ApiVersion => (
            integer(Scalar::I32) && matches!(tables.as_int(value), Some(0..=EnumKind::TYPED_FFI)),
            "an i32 from 0 to 4",
        ),
        FieldKind::Precisions => {
            (array_of(FieldKind::Enum(EnumKind::Precision)), "an array of precisions")
        }
        FieldKind::ChannelId => {
            return holds(tables, FieldKind::Record(RecordKind::ChannelHandle), value);
        }
        FieldKind::Enum(kind) => {
            let def = kind.def();
            let is_case = |case: u32| def.case(case.into()).is_some();
            let fits = matches!(*attr, Attr::Enum(actual, case) if actual == kind && is_case(case));
            ensure!(fits, "a #{}<{} …>", def.dialect.name(), def.mnemonic);
            return Ok(());
        }
        FieldKind::Record(kind) | FieldKind::Group(kind) => {
            let def = kind.def();
            ensure!(
                tables.as_record(value, kind).is_some(),
                "a #{}.{}",
                def.dialect.name(),
                def.mnemonic
            );
            return Ok(());
        }
    };
    if fits { Ok(()) } else { Err(description.into()) }
}

fn regions(op: &Subject<'_>) -> Check {
    let (def, body) = (op.kind.def(), &op.program.body);
    let regions = body[op.id].regions;
    if let Regions::Named(names) = def.regions {
        let (expected, actual) = (names.len(), regions.len());
        ensure!(actual == expected, "the number of regions must be {expected}, but is {actual}");
    }
    let free_form = def.has(Rule::AnyBlocks);
    let terminator = match def.dialect {
        Dialect::Stablehlo if !free_form => Some(OpKind::Return),
        Dialect::Sdy => Some(OpKind::SdyReturn),
        _ => None,
    };
    for (index, region) in regions.iter().enumerate() {
        let blocks = body.regions[region];
        let count = blocks.len();
        ensure!(free_form || count == 1, "region {index} must have one block, but has {count}");
        ensure!(
            def.has(Rule::NoTerminator)
                || blocks.iter().all(|block| ends_with(op, block, terminator)),
            "region {index} must end with {}",
            terminator.map_or("a return".into(), |kind| format!("`{}`", OpName::plain(kind)))
        );
    }
    Ok(())
}

/// Where no terminator in particular is asked for, a foreign op may be one.
fn ends_with(op: &Subject<'_>, block: BlockId, terminator: Option<OpKind>) -> bool {
    op.program.body.ops_in(block).last().is_some_and(|last| {
        let kind = checked_kind(op.program.head(last));
        match terminator {
            Some(_) => kind == terminator,
            None => kind.is_none_or(|kind| kind.def().has(Rule::Terminator)),
        }
    })
}

fn rule(op: &Subject<'_>, rule: Rule) -> Check {
    const ALL: &str = "operands and results";
    match rule {
        Rule::SameShape | Rule::SameElement if op.operands.is_empty() => {
            Err("it needs an operand".into())
        }
        Rule::SameShape if op.values().all(|ty| ty == op.operand()) => Ok(()),
        Rule::SameShape => common_dims(ALL, op.values().filter(|ty| ty.is_ranked())).map(drop),
        Rule::SameElement => all_alike(ALL, "element type", op.values(), Ty::has_element_like),
        // These depend on the op's place, so the walk sees to them.
        Rule::Terminator | Rule::Isolated => Ok(()),
        // These only relax what `regions` asks.
        Rule::AnyBlocks | Rule::NoTerminator => Ok(()),
    }
}
