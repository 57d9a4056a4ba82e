//! The results as JSON. `docs/compat.md` lists the keys.

use serde_json::{Value, json};

use super::results::{ModuleFindings, Report, Results};
use crate::cli::Status;
use crate::{Error, Target, Verdict};

pub(super) fn document(results: &Results) -> Value {
    json!({
        "passed": results.status() == Status::Yes,
        "files": list(&results.reports, |report| file(report, results.is_gate)),
        "skipped": list(&results.skipped, |path| path.to_string_lossy().into()),
    })
}

fn file(report: &Report, is_gate: bool) -> Value {
    let findings = report.findings.as_ref().ok();
    json!({
        "path": report.path.to_string_lossy(),
        "passed": report.status(is_gate) == Status::Yes,
        "error": report.findings.as_ref().err().map(message),
        "container": findings.map(|it| it.container.name()),
        "oldest_version": findings.map(|it| it.oldest().to_string()),
        "modules": list(findings.map_or(&[][..], |it| &it.modules), module),
        "targets": list(findings.map_or(&[][..], |it| &it.verdicts), target),
    })
}

fn module(module: &ModuleFindings) -> Value {
    json!({
        "name": module.name,
        "stablehlo_version": module.version.map(|version| version.to_string()),
        "oldest_version": module.reach.oldest.to_string(),
        "pinned_by": list(&module.reach.pins, message),
        "round_trip": module.round_trip.as_ref().map(Result::is_ok),
    })
}

fn target((target, verdict): &(Target, Verdict)) -> Value {
    json!({
        "target": target.to_string(),
        "passed": verdict.passes(),
        "fit": verdict.fit().name(),
        "obstacles": verdict.obstacles(),
        "blockers": list(verdict.blockers(), message),
        "unknown_custom_calls": verdict.unknown_custom_calls().collect::<Vec<_>>(),
    })
}

fn message(error: &Error) -> Value {
    error.to_string().into()
}

fn list<T>(items: &[T], value: impl Fn(&T) -> Value) -> Value {
    items.iter().map(value).collect()
}
