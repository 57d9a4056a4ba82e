//! What was found out about each file, for the text, the JSON and the JUnit report alike.

use std::path::PathBuf;

use crate::analysis::compat::Reach;
use crate::base::{Error, ErrorKind, Result, Version};
use crate::cli::Status;
use crate::{ContainerKind, Module, Target, Verdict};

pub(super) struct Results {
    pub(super) reports: Vec<Report>,
    /// Files in a folder that are something other than a model.
    pub(super) skipped: Vec<PathBuf>,
    /// Whether the user named the targets, so that each has to pass.
    pub(super) is_gate: bool,
}

pub(super) struct Report {
    pub(super) path: PathBuf,
    pub(super) is_found: bool,
    pub(super) findings: Result<Findings>,
}

pub(super) struct Findings {
    pub(super) container: ContainerKind,
    /// Without the copies of a module.
    pub(super) modules: Vec<ModuleFindings>,
    pub(super) verdicts: Vec<(Target, Verdict)>,
}

pub(super) struct ModuleFindings {
    pub(super) name: String,
    pub(super) version: Option<Version>,
    pub(super) reach: Reach,
    /// `None` if it was not tried.
    pub(super) round_trip: Option<Result<()>>,
}

impl Results {
    pub(super) fn status(&self) -> Status {
        self.reports.iter().map(|report| report.status(self.is_gate)).fold(Status::Yes, Status::max)
    }
}

impl Report {
    pub(super) fn status(&self, is_gate: bool) -> Status {
        let passes = |findings: &Findings| {
            findings.round_trip_failures().next().is_none()
                && (!is_gate || findings.verdicts.iter().all(|(_, verdict)| verdict.passes()))
        };
        match &self.findings {
            Ok(findings) if passes(findings) => Status::Yes,
            Err(error) if error.kind() != ErrorKind::Invalid => Status::Trouble,
            _ => Status::No,
        }
    }
}

impl Findings {
    /// The oldest version that all modules fit.
    pub(super) fn oldest(&self) -> Version {
        self.modules.iter().map(|it| it.reach.oldest).fold(Module::OLDEST_VERSION, Version::max)
    }

    pub(super) fn round_trip_failures(&self) -> impl Iterator<Item = String> {
        self.modules.iter().filter_map(|module| {
            let error = module.round_trip.as_ref()?.as_ref().err()?;
            Some(format!("module {}: {error}", module.name))
        })
    }
}

/// Why a file does not pass for a target, a line for each reason.
pub(super) fn reasons(verdict: &Verdict) -> Vec<String> {
    let mut reasons: Vec<_> = verdict.blockers().iter().map(Error::to_string).collect();
    if reasons.is_empty() {
        reasons.push(verdict.obstacles().join(", "));
        reasons
            .extend(verdict.unknown_custom_calls().map(|it| format!("`{it}` may have no kernel")));
    }
    reasons.retain(|reason| !reason.is_empty());
    reasons
}
