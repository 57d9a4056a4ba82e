//! `vhlo size --json`. `docs/size.md` describes the keys.

use serde_json::{Value, json};

use super::{Report, Summary};
use crate::analysis::size::{Constant, Duplicate, Function, Share};
use crate::container::Part;

pub(super) fn document(report: &Report<'_>) -> Value {
    let container = &report.input.container;
    let part = |part: &Part| json!({"name": part.name, "bytes": part.bytes, "module": part.site});
    json!({
        "container": container.kind().name(),
        "total": report.input.bytes.len(),
        "parts": list(&container.parts(), part),
        "modules": list(&report.modules, |summary| module(report, summary)),
        "duplicate_constants": list(&report.duplicates, |found| duplicate(report, found)),
    })
}

fn list<T>(items: &[T], value: impl Fn(&T) -> Value) -> Value {
    items.iter().map(value).collect()
}

fn module(report: &Report<'_>, Summary { sites, size, stripped }: &Summary) -> Value {
    let share = |share: &Share| json!({"name": share.name, "bytes": share.bytes});
    json!({
        "index": sites[0],
        "name": report.input.site(sites[0]).name(),
        "copies": sites[1..],
        "bytes": size.bytes,
        "stripped_bytes": stripped,
        "contents": list(&size.contents, share),
        "sections": list(&size.sections, share),
        "functions": list(&size.functions, function),
        "constants": list(&size.constants, constant),
    })
}

fn function(function: &Function) -> Value {
    json!({
        "name": function.name,
        "bytes": function.bytes(),
        "ops": function.ops,
        "constant_bytes": function.constant_bytes,
    })
}

fn constant(constant: &Constant) -> Value {
    json!({
        "type": constant.ty,
        "bytes": constant.bytes(),
        "uses": constant.uses,
        "function": constant.function,
        "source": constant.source.as_ref().map(|(file, line)| format!("{file}:{line}")),
    })
}

fn duplicate(report: &Report<'_>, duplicate: &Duplicate) -> Value {
    let holder = |&(module, constant): &(usize, usize)| {
        let module = report.modules[module].sites[0];
        json!({"module": module, "constant": constant})
    };
    json!({
        "bytes": duplicate.bytes,
        "copies": duplicate.copies,
        "holders": list(&duplicate.holders, holder),
    })
}
