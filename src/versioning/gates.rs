//! Whether an op is used in a way that needs a later version than the op itself. No answer may
//! depend on a shape, as the sample that `info` reads has none.

use super::defaults::int_or_case;
use crate::dialect::{EnumKind, FloatKind, Gate, RecordKind, Scalar};
use crate::ir::{OpId, Param, Program, Type};

pub(super) fn needs_gate(program: &Program, op: OpId, gate: Gate) -> bool {
    let Program { tables, body, .. } = program;
    let head = program.head(op);
    let mut elements = body.operand_types(op).map(|ty| tables.element_of(ty));
    match gate {
        Gate::SeveralOperands(_) => body[op].operands.len() != 1 || body[op].results.len() != 1,
        Gate::Regions(_) => !body[op].regions.is_empty(),
        Gate::Promotion => elements
            .zip(body.result_types(op))
            .any(|(input, &result)| input != tables.element_of(result)),
        Gate::TypedFfi => {
            let config = head.get("backend_config").and_then(|config| tables.as_dictionary(config));
            config.is_some_and(|entries| !entries.is_empty())
                || head.get("api_version").and_then(|api| int_or_case(tables, api))
                    == Some(EnumKind::TYPED_FFI)
        }
        Gate::FutureOperand => {
            body.operand_types(op).any(|ty| matches!(tables[ty], Type::Future(_)))
        }
        Gate::MixedFloat8 => {
            let mut float8 = || {
                tables
                    .as_scalar(elements.next()?)
                    .filter(|s| matches!(s, Scalar::Float(kind) if kind.def().width() == 8))
            };
            float8().zip(float8()).is_some_and(|(lhs, rhs)| lhs != rhs)
        }
        Gate::Float8Algorithm => {
            ["lhs_precision_type", "rhs_precision_type"].into_iter().any(|name| {
                let whole = head
                    .get("algorithm")
                    .and_then(|attr| tables.as_record(attr, RecordKind::DotAlgorithm));
                let ty = match whole.map(|record| record.get(name)) {
                    Some(Param::Type(ty)) => Some(*ty),
                    _ => head.get(name).and_then(|attr| tables.as_type(attr)),
                };
                ty.and_then(|ty| tables.as_scalar(ty)) == Some(Scalar::Float(FloatKind::F8E4M3FN))
            })
        }
    }
}
