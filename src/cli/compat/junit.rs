//! The results as JUnit XML: a suite for each file, with a case for the file itself and one for
//! each target that the user named.

use std::io::{self, Write};

use super::results::{Report, Results, reasons};
use crate::cli::io::terminal;

const ERROR: &str = "error";
const FAILURE: &str = "failure";

struct Case {
    name: String,
    /// The element that holds the problems, if there are any.
    element: &'static str,
    problems: Vec<String>,
}

pub(super) fn write(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    let suites: Vec<_> = results.reports.iter().map(|it| cases(it, results.is_gate)).collect();
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="vhlo compat" {}>"#, counts(suites.iter().flatten()))?;
    for (report, cases) in results.reports.iter().zip(&suites) {
        let path = escape(&report.path.to_string_lossy());
        writeln!(out, r#"  <testsuite name="{path}" {}>"#, counts(cases.iter()))?;
        for Case { name, element, problems } in cases {
            write!(out, r#"    <testcase classname="{path}" name="{}""#, escape(name))?;
            let problems: Vec<_> = problems.iter().map(|problem| escape(problem)).collect();
            let Some(first) = problems.first() else {
                writeln!(out, "/>")?;
                continue;
            };
            let all = problems.join("\n");
            writeln!(
                out,
                ">\n      <{element} message=\"{first}\">{all}</{element}>\n    </testcase>"
            )?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn cases(report: &Report, is_gate: bool) -> Vec<Case> {
    let own = |element, problems| Case { name: "file".into(), element, problems };
    let findings = match &report.findings {
        Ok(findings) => findings,
        Err(error) => return vec![own(ERROR, vec![error.to_string()])],
    };
    let targets = findings.verdicts.iter().filter(|_| is_gate).map(|(target, verdict)| Case {
        name: target.to_string(),
        element: FAILURE,
        problems: reasons(verdict),
    });
    [own(FAILURE, findings.round_trip_failures().collect())].into_iter().chain(targets).collect()
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let with =
        |element| cases.clone().filter(move |it| it.element == element && !it.problems.is_empty());
    let (failures, errors) = (with(FAILURE).count(), with(ERROR).count());
    format!(r#"tests="{}" failures="{failures}" errors="{errors}""#, cases.clone().count())
}

/// XML has no way to hold most control characters, nor the last two code points of the first plane.
fn escape(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    let text = terminal::clean(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    entities.iter().fold(text, |text, (character, entity)| text.replace(*character, entity))
}
