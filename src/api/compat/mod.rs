//! Where files work, and what stands in the way: [`Document::compat`] for one, and [`check_paths`]
//! for files and folders.

mod in_order;
mod search;

use std::path::{Path, PathBuf};

use self::search::Candidate;
use super::Document;
use crate::analysis::compat::versions::{RoundTrip, oldest_version, versions_from, written_at};
pub use crate::analysis::compat::{
    FileResult, Findings, ModuleFindings, Outcome, TargetFindings, Totals,
};
use crate::api::{Content, Destination};
use crate::base::{Error, Result, Version, threads};
use crate::files::{FileNames, make_folder};
use crate::module::Module;
use crate::plan::{Alternatives, Subject, Trial};
pub use crate::report::compat::{JsonReport, JunitReport};
use crate::runtimes::Target;

/// What files are checked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompatOptions {
    /// The targets in which a file has to work as it is. With none, there is an answer for every
    /// known runtime, and no answer fails the file.
    pub targets: Vec<Target>,
    /// Custom calls that vhlo does not know, and that the caller knows the runtimes to have.
    pub allowed_custom_calls: Vec<String>,
    /// The one platform to judge, such as `cpu` or `cuda`. A file that does not name it fails.
    /// With `None`, a file is judged on all that it names.
    pub platform: Option<String>,
    /// Whether a file that works after converting passes.
    pub allow_convert: bool,
    /// Whether a file is checked only against the targets that read its kind of container.
    pub by_kind: bool,
    /// For [`check_paths`]: globs for the files and folders to skip when searching a folder. Each
    /// is matched against the name, the path below the folder, and the whole path.
    pub exclude: Vec<String>,
    /// For [`check_paths`]: the one module to check in each file, by its index or its name.
    pub module: Option<String>,
    /// For [`check_paths`]: a folder to write each module into, at every version that it fits.
    pub emit: Option<PathBuf>,
}

impl CompatOptions {
    /// A line for each target that was not measured, and so takes the limits of another.
    pub fn notes(&self) -> Vec<String> {
        self.targets.iter().filter_map(|target| target.note()).collect()
    }
}

/// Checks files, and all the files in folders at any depth, several at a time. `open` opens each,
/// and `visit` gets the results in order. None is kept, so there may be any number of files.
///
/// ```
/// use vhlo::compat::{CompatOptions, JunitReport, Outcome, check_paths};
///
/// let mut options = CompatOptions::default();
/// options.targets = vec!["tensorflow==2.15".parse()?];
/// let mut junit = JunitReport::default();
/// let open = |path: &std::path::Path| vhlo::Document::open(path);
/// let totals = check_paths(&["testdata/saved_model"], &options, open, |file| junit.add(&file))?;
/// assert_eq!((totals.checked, totals.outcome), (1, Outcome::Failed));
/// junit.finish(&mut std::io::sink())?;
/// # Ok::<(), vhlo::Error>(())
/// ```
///
/// # Errors
/// If there is nothing to check, a glob is malformed, the folder to emit into cannot be made, or
/// `visit` fails. A file that cannot be read is a result like any other.
pub fn check_paths(
    paths: &[impl AsRef<Path>],
    options: &CompatOptions,
    open: impl Fn(&Path) -> Result<Document> + Sync,
    mut visit: impl FnMut(FileResult) -> Result<()>,
) -> Result<Totals> {
    let candidates = search::list(paths, &options.exclude)?;
    options.emit.as_deref().map_or(Ok(()), make_folder)?;
    let check =
        |file: &Candidate| file.open(&open).map(|opened| check_file(file, opened?, options));
    let mut totals = Totals::default();
    in_order::for_each(&candidates, check, |Candidate { path, is_found, .. }, findings| {
        let Some(findings) = findings else {
            totals.skipped.push(path.clone());
            return Ok(());
        };
        let result = FileResult { path: path.clone(), is_found: *is_found, findings };
        totals.outcome = totals.outcome.max(result.outcome());
        totals.checked += 1;
        totals.passed += usize::from(result.outcome() == Outcome::Passed);
        visit(result)
    })?;
    if totals.checked == 0 {
        return Err(Error::usage("no file there holds a module")
            .with_help("name a file to see what vhlo takes it for"));
    }
    Ok(totals)
}

fn check_file(
    file: &Candidate,
    mut document: Document,
    options: &CompatOptions,
) -> Result<Findings> {
    options.module.as_ref().map_or(Ok(()), |selector| document.pick(selector))?;
    let mut names = FileNames::default();
    document.findings(options, file.is_found, |module, found| {
        let Some(folder) = &options.emit else { return Ok(()) };
        let stem = match document.container.sites() {
            [_] => file.stem.clone(),
            _ => format!("{}+{}", file.stem, names.add(&found.name)),
        };
        emit(module, found.oldest_version, folder, &stem, &file.path)
    })
}

fn emit(module: &Module, oldest: Version, folder: &Path, stem: &str, input: &Path) -> Result<()> {
    versions_from(oldest).try_for_each(|version| {
        let artifact = written_at(module.clone(), version)?;
        let path = folder.join(format!("{stem}.{version}.mlirbc"));
        let destination = Destination::new(path, Content::Module).inputs(vec![input.into()]);
        destination.write(|out| Ok(artifact.write_to(out)?))
    })
}

impl Document {
    /// In which targets the picked modules work. If no target is required, each module is also
    /// tested with a [round trip](ModuleFindings::round_trip).
    ///
    /// ```
    /// let findings = vhlo::Document::open("testdata/saved_model")?.compat(&Default::default())?;
    /// let mut working = findings.targets.iter().filter(|it| it.verdict.passes());
    /// assert!(working.all(|it| it.target.to_string().starts_with("tensorflow")));
    /// assert_eq!(findings.oldest_version(), vhlo::Version::new(0, 19, 0));
    /// # Ok::<(), vhlo::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a module cannot be read or is invalid text, or a SavedModel's variables cannot be restored.
    pub fn compat(&self, options: &CompatOptions) -> Result<Findings> {
        self.findings(options, false, |_, _| Ok(()))
    }

    /// Does the work of [`Document::compat`]. `is_found` says that the file was found by searching
    /// a folder, and `visit` sees each module while it is in memory.
    fn findings(
        &self,
        options: &CompatOptions,
        is_found: bool,
        mut visit: impl FnMut(&Module, &ModuleFindings) -> Result<()>,
    ) -> Result<Findings> {
        self.require_variables()?;
        let is_gate = !options.targets.is_empty();
        // If the container has left out a model, passing the whole file would vouch for that one
        // too.
        if is_gate && options.module.is_none() {
            self.container.check_none_left_out().map_err(|error| error.context(self.name()))?;
        }
        let targets =
            options.targets.iter().copied().chain(Target::runtimes().filter(|_| !is_gate));
        let (container, platform) =
            (&*self.container, options.platform.as_deref().map(str::to_lowercase));
        let mut trials: Vec<_> = targets
            .filter(|&target| !options.by_kind || container.is_read_by(target))
            .map(|target| (target, Trial::new(container, target, platform.as_deref())))
            .collect();
        let mut check = |copies: &[usize], module| {
            let mut subject = Subject::new(module)?;
            let (oldest_version, pinned_by) = oldest_version(subject.module());
            // A round trip may copy all the weights, so it is skipped when the caller only asks
            // whether one named file works in given targets.
            let trip =
                (is_found || !is_gate).then(|| RoundTrip::of(subject.module(), oldest_version));
            let (round_trip, judged) = threads::join(
                subject.module().program.body.ops.len(),
                || trip.map(RoundTrip::run),
                || trials.iter_mut().try_for_each(|(_, trial)| trial.add(copies, &mut subject)),
            );
            judged?;
            let module = subject.module();
            let found = ModuleFindings {
                name: self.site(copies[0]).name().into(),
                stablehlo_version: module.version(),
                oldest_version,
                pinned_by,
                round_trip,
            };
            visit(module, &found).map(|()| found)
        };
        let groups = self.copies();
        let modules = (groups.iter())
            .map(|copies| self.with_module(copies[0], |module| check(copies, module)))
            .collect::<Result<_>>()?;
        let mut alternatives = Alternatives::new(container, &groups, platform.as_deref());
        let finish = |(target, trial): (Target, Trial<'_>)| {
            let mut verdict = trial.finish();
            options.allowed_custom_calls.iter().for_each(|it| verdict.allow_custom_call(it));
            let next_step = is_gate.then(|| alternatives.next_step(target, &verdict)).flatten();
            TargetFindings { target, verdict, next_step, allows_convert: options.allow_convert }
        };
        let targets = trials.into_iter().map(finish).collect();
        Ok(Findings { container: container.kind(), modules, targets, is_gate })
    }
}
