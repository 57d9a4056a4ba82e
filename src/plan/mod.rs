//! Converts a whole file for a target, modules and container together, or says whether it works
//! there as it is. Both go by the same [`Verdict`], so they cannot disagree.

mod alternatives;
mod change;
mod export;
mod graph;
mod kernels;
mod plain;
mod platforms;
mod remedy;
mod sites;
mod specialize;
mod subject;
mod trial;
mod verdict;
mod wrapping;

pub(crate) use self::alternatives::Alternatives;
use self::change::Change;
pub(crate) use self::specialize::Specialization;
pub(crate) use self::subject::Subject;
pub(crate) use self::trial::Trial;
pub use self::verdict::{Fit, Verdict};
use crate::base::options::{ConvertOptions, EncodeOptions};
use crate::base::{Error, ErrorKind, Output, Result, Version};
use crate::container::Container;
use crate::dialect::release;
use crate::module::{self, Module};
use crate::rewrite::Setting;
use crate::runtimes::Target;

/// A file that has been converted, and what was done to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The new file, of the same kind as the old.
    pub output: Output,
    /// A line for each kind of edit, and for a runtime one that names the platforms. A plain change
    /// of version has none.
    pub notes: Vec<String>,
    /// A line for each thing that was lost, and for each custom call that may have no kernel.
    pub warnings: Vec<String>,
}

impl Container {
    /// The same file for `target`. For a version, each module is written at exactly that version.
    /// For a runtime, modules and container get every change that it needs, and no other.
    ///
    /// ```
    /// use vhlo::{Bytes, Container, Fit, Target};
    ///
    /// let text = "func.func @main(%x: tensor<f32>) -> tensor<f32> {
    ///     %y = stablehlo.tan %x : tensor<f32>
    ///     return %y : tensor<f32>
    /// }";
    /// let target: Target = "tensorflow==2.15".parse()?;
    /// let converted = Container::open(Bytes::new(text))?.convert(target, &Default::default())?;
    /// assert_eq!(converted.notes[0], "rewrote `tan` with `sine` and `cosine` (1 op)");
    ///
    /// let artifact = Container::open(converted.output.to_vec().into())?;
    /// assert_eq!(artifact.check(target)?.fit(), Fit::AsItIs);
    /// # Ok::<(), vhlo::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`ErrorKind::Incompatible`] with every blocker in [`Error::related`], or whatever keeps a
    /// module from being read.
    pub fn convert(&self, target: Target, options: &ConvertOptions) -> Result<Converted> {
        let mut conversion = Conversion::new(self, target, options);
        for copies in self.copies(0..self.sites().len()) {
            if !conversion.pass_through(&copies) {
                self.with_module(&copies, |module| conversion.add(&copies, module))?;
            }
        }
        conversion.finish()
    }

    /// Whether the file works in `target` on the platforms that it names, and what stands in the way.
    ///
    /// ```
    /// use vhlo::{Bytes, Container, Fit};
    ///
    /// let text = "func.func @main() { stablehlo.custom_call @lapack_sgeqrf() : () -> () return }";
    /// let verdict = Container::open(Bytes::new(text))?.check("jax==0.12".parse()?)?;
    /// assert_eq!(verdict.fit(), Fit::Never);
    /// assert!(verdict.blockers()[0].to_string().contains("`lapack_sgeqrf`"));
    /// # Ok::<(), vhlo::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a module cannot be read, or is invalid text.
    pub fn check(&self, target: Target) -> Result<Verdict> {
        let mut trial = Trial::new(self, target, None);
        for copies in self.copies(0..self.sites().len()) {
            self.with_module(&copies, |module| trial.add(&copies, &mut Subject::new(module)?))?;
        }
        Ok(trial.finish())
    }
}

/// Gathers the new modules and edits of a file, or all its blockers.
pub(crate) struct Conversion<'a> {
    container: &'a Container,
    target: Target,
    expand: bool,
    trial: Trial<'a>,
    /// The sites of each module that was added.
    added: Vec<Vec<usize>>,
    /// One for each module that a plain change of version fails for.
    refusals: Vec<Error>,
    modules: Vec<(usize, Output)>,
}

impl<'a> Conversion<'a> {
    pub(crate) fn new(container: &'a Container, target: Target, options: &ConvertOptions) -> Self {
        let expand = options.expand || options.plain || target.release().is_some();
        let trial = Trial::new(container, target, None).plain(options.plain);
        let (added, refusals, modules) = Default::default();
        Conversion { container, target, expand, trial, added, refusals, modules }
    }

    /// Converts the module that the sites `copies` hold if only its version changes, and says
    /// whether it did. Otherwise the module has to be read and [added](Conversion::add).
    pub(crate) fn pass_through(&mut self, copies: &[usize]) -> bool {
        let (input, version) = (self.container.sites()[copies[0]].bytes(), self.target.stablehlo());
        let output = (!self.expand).then(|| module::pass_through(input, Some(version))).flatten();
        let Some(output) = output else { return false };
        self.added.push(copies.to_vec());
        self.modules.extend(copies.iter().map(|&site| (site, output.clone())));
        true
    }

    /// Converts the module that the sites `copies` hold. A blocker is no error until the end.
    pub(crate) fn add(&mut self, copies: &[usize], module: Module) -> Result<()> {
        module.program.check_can_be("converted")?;
        self.added.push(copies.to_vec());
        let converted = if self.expand {
            self.expanding(copies, module)?
        } else {
            self.retargeting(copies, module)?
        };
        if let Some(module) = converted {
            let output = module.into_bytecode(&EncodeOptions::default())?;
            self.modules.extend(copies.iter().map(|&site| (site, output.clone())));
        }
        Ok(())
    }

    fn retargeting(&mut self, copies: &[usize], module: Module) -> Result<Option<Module>> {
        match module.into_version_noting(self.target.stablehlo(), &mut self.trial.verdict) {
            Err(refusal) if refusal.kind() == ErrorKind::Incompatible => {
                self.refusals.push(self.container.naming(copies[0], refusal));
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    fn expanding(&mut self, copies: &[usize], module: Module) -> Result<Option<Module>> {
        let mut subject = Subject::new(module)?;
        let mut own = self.trial.judge(copies, &mut subject)?;
        let is_blocked = !(own.blockers.is_empty() && self.trial.verdict.blockers.is_empty());
        let converted = if is_blocked { None } else { subject.convert(self.target, &mut own)? };
        self.trial.verdict.merge(own);
        Ok(converted)
    }

    pub(crate) fn finish(self) -> Result<Converted> {
        let Conversion { container, target, added, mut refusals, .. } = self;
        if refusals.len() == 1 {
            return Err(refusals.remove(0));
        }
        let (is_plain, only_retargets) = (self.trial.is_plain, !refusals.is_empty());
        let mut verdict = self.trial.finish();
        for refusal in refusals {
            verdict.blockers.push(refusal.clone().with_related(Vec::new()));
            verdict.blockers.extend_from_slice(refusal.related());
        }
        if let Err(refusal) = verdict.refusal(target) {
            let mut alternatives = Alternatives::new(container, &added, None).plain(is_plain);
            let help =
                (!only_retargets).then(|| alternatives.next_step(target, &verdict)).flatten();
            return Err(help.into_iter().fold(refusal, Error::with_help));
        }
        let mut notes: Vec<_> = target.note().into_iter().chain(verdict.what_was_done()).collect();
        if target.release().is_some() && !added.is_empty() {
            let (name, platforms) = (target.name(), verdict.platform_list());
            notes.push(match verdict.changes.is_empty() {
                true => format!("{name} needs no change on {platforms}"),
                false => format!("the result is for {name} on {platforms}"),
            });
            notes.extend(verdict.notes().map(String::from));
        }
        let output = container.rewrite(&self.modules, &verdict.edits)?;
        let warnings = target.warning().into_iter().chain(verdict.warnings()).collect();
        Ok(Converted { output, notes, warnings })
    }
}

impl Module {
    /// The module at exactly `version`, with no expansion. A refusal says if expanding would do.
    pub(crate) fn into_version(self, version: Version) -> Result<Module> {
        self.into_version_noting(version, &mut Verdict::default())
    }

    /// The same, and tells `verdict` of the CHLO that was lowered.
    fn into_version_noting(mut self, version: Version, verdict: &mut Verdict) -> Result<Module> {
        let refusal = match self.set_version(version) {
            Ok(lowering) => {
                verdict.rewrote(&lowering.applied, &lowering.warnings);
                return Ok(self);
            }
            Err(error) if error.kind() == ErrorKind::Incompatible => error,
            Err(error) => return Err(error),
        };
        let verdict = Subject::new(self).and_then(|mut subject| subject.check(version.into()));
        Err(match (verdict, refusal.help()) {
            (Ok(verdict), Some(help)) if verdict.blockers.is_empty() => {
                let help = format!("add `--expand` to rewrite these into older ops, or {help}");
                refusal.with_help(help)
            }
            _ => refusal,
        })
    }

    /// The module at exactly `version`, with what that lacks expanded.
    pub(crate) fn into_expanded(self, version: Version, is_plain: bool) -> Result<Module> {
        release::check_target(version)?;
        self.program.check_can_be("converted")?;
        let mut subject = Subject::new(self)?;
        subject.place_in(Setting { is_plain, ..Setting::default() });
        let mut verdict = subject.check(version.into())?;
        verdict.refusal(version.into())?;
        Ok(subject.convert(version.into(), &mut verdict)?.expect("a version is always written"))
    }
}
