//! The public face of a program, which chains the passes.
//!
//! The public methods leave a module as it is, so most of them copy it first. Each has a private
//! counterpart that works in place, which the command line uses.

use std::{fmt, io};

use crate::analysis::{self, Diff, DiffOptions, Info};
use crate::base::{Bytes, Error, ErrorKind, IdVec, MAGIC, Output, Result, Version};
use crate::bytecode::{self, Detail, Header, Keep, Layout};
use crate::convert::{self, Cause, Requirement};
use crate::dialect::{Dialect, Gate, release};
use crate::ir::Program;
use crate::options::{ConvertOptions, EncodeOptions, Format, PrintOptions};
use crate::{text, verify};

/// A StableHLO program: a portable artifact, unversioned bytecode, or parsed text.
///
/// ```
/// use vhlo::{Bytes, Module, Version};
///
/// let text = "func.func @main(%x: tensor<f32>) -> tensor<f32> {
///     %y = stablehlo.tan %x : tensor<f32>
///     return %y : tensor<f32>
/// }";
/// let module = Module::read(Bytes::new(text))?;
/// assert_eq!(module.info()?.oldest_version, Version::new(1, 4, 0));
///
/// let converted = module.convert(Version::new(1, 7, 0), &Default::default())?;
/// let artifact = converted.encode(&Default::default())?.to_vec();
/// assert_eq!(Module::read(artifact.into())?.version(), Some(Version::new(1, 7, 0)));
/// # Ok::<(), vhlo::Error>(())
/// ```
#[derive(Clone)]
pub struct Module {
    pub(crate) program: Program,
    /// `None` for text that has not been given a version yet.
    pub(crate) header: Option<Header>,
    pub(crate) layout: Layout,
    /// How much of the layout still holds.
    pub(crate) keep: Keep,
}

impl Module {
    /// The newest StableHLO version that this release reads and writes.
    pub const NEWEST_VERSION: Version = release::NEWEST;

    /// The oldest StableHLO version that has portable artifacts.
    pub const OLDEST_VERSION: Version = release::OLDEST;

    /// Decodes bytecode, or parses UTF-8 text. Use [`Container`](crate::Container) to find the
    /// modules in any other file.
    ///
    /// # Errors
    /// If the input is damaged, does not parse, or is newer than this release.
    pub fn read(input: Bytes) -> Result<Module> {
        Module::read_named(input, "-", Detail::Everything)
    }

    /// `file_name` goes into the locations that text does not give.
    pub(crate) fn read_named(input: Bytes, file_name: &str, detail: Detail) -> Result<Module> {
        if input.trim_ascii().is_empty() {
            return Err(Error::malformed("the input is empty"));
        }
        if !input.starts_with(MAGIC) {
            let program = text::parse(input, file_name)?;
            return Ok(Module {
                program,
                header: None,
                layout: Layout::default(),
                keep: Keep::Meaning,
            });
        }
        let (program, header, layout) = bytecode::decode(&input, detail)?;
        Ok(Module { program, header: Some(header), layout, keep: Keep::Everything })
    }

    /// The StableHLO version that it declares. Text and unversioned bytecode have none, nor do
    /// some early artifacts.
    pub fn version(&self) -> Option<Version> {
        self.header.as_ref()?.version()
    }

    /// The version of MLIR's bytecode format, unless it is text.
    pub fn bytecode_version(&self) -> Option<u8> {
        self.header.as_ref().map(|header| header.bytecode_version)
    }

    /// What its writer calls itself, such as `StableHLO_v1.7.0`, unless it is text.
    pub fn producer(&self) -> Option<String> {
        self.header.as_ref().map(|header| String::from_utf8_lossy(&header.producer).into_owned())
    }

    /// Whether it is a portable artifact, rather than text or unversioned bytecode.
    pub fn is_portable(&self) -> bool {
        self.header.is_some() && (self.program.is_stored() || self.version().is_some())
    }

    /// Its functions, ops and needs.
    ///
    /// # Errors
    /// If a VHLO op has no StableHLO form, as its attributes are of the wrong kind.
    pub fn info(&self) -> Result<Info> {
        Ok(analysis::info(&self.clone().into_raised()?, usize::MAX))
    }

    /// Prints it as MLIR text.
    ///
    /// # Errors
    /// If it holds bytes of an unknown dialect, lacks the function asked for, or `out` fails.
    pub fn print(&self, options: &PrintOptions, out: &mut dyn io::Write) -> Result<()> {
        self.clone().into_text(options, out)
    }

    /// Every fault in its structure, its symbols, its ops and its declared version.
    pub fn verify(&self) -> Vec<Error> {
        self.clone().into_faults()
    }

    /// All that keeps it from being written for `target` as it is.
    pub fn blockers(&self, target: Version) -> Vec<Error> {
        convert::blockers(&self.program, &convert::requirements(&self.program, target))
    }

    /// The same program as a portable artifact of exactly the version `target`. Text and
    /// unversioned bytecode are verified first.
    ///
    /// # Errors
    /// [`ErrorKind::Incompatible`] or [`ErrorKind::Invalid`], with each op that stands in the way
    /// in [`Error::related`].
    pub fn convert(&self, target: Version, options: &ConvertOptions) -> Result<Module> {
        let module = self.clone();
        if options.expand { module.into_expanded(target) } else { module.into_version(target) }
    }

    /// Its bytecode. An unchanged module gives the bytes that were read, and text gives an
    /// artifact of the newest version.
    ///
    /// # Errors
    /// If text is invalid, or something in the module has no bytecode at its version.
    pub fn encode(&self, options: &EncodeOptions) -> Result<Output> {
        self.clone().into_bytecode(options)
    }

    /// How the program `new` differs from this one. Versions, the names of values, the order of
    /// functions and the way that tensors are stored make no difference.
    ///
    /// ```
    /// use vhlo::{Bytes, Module};
    ///
    /// let old = Module::read(Bytes::new("module attributes {a.size = 1} {}"))?;
    /// let new = Module::read(Bytes::new("module attributes {a.size = 2} {}"))?;
    /// let diff = old.diff(&new, &Default::default())?;
    /// assert!(!diff.is_empty());
    /// assert!(diff.to_string().contains("a.size: 1 : i64 → 2 : i64"));
    /// # Ok::<(), vhlo::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a VHLO op has no StableHLO form, as its attributes are of the wrong kind.
    pub fn diff(&self, new: &Module, options: &DiffOptions) -> Result<Diff> {
        let (old, new) = (self.clone().into_comparable()?, new.clone().into_comparable()?);
        Ok(analysis::diff::diff(&old, &new, options))
    }

    /// The program as StableHLO, and where it can be an artifact, as it comes back from one:
    /// without the defaults that text may spell out.
    pub(crate) fn into_comparable(self) -> Result<Program> {
        let is_portable = self.is_portable();
        let raised = self.into_raised()?;
        if is_portable {
            return Ok(raised);
        }
        let mut copy = raised.clone();
        let trip =
            convert::lower(&mut copy, release::NEWEST).and_then(|()| convert::raise(&mut copy));
        Ok(if trip.is_ok() { copy } else { raised })
    }

    /// The program as StableHLO.
    pub(crate) fn into_raised(mut self) -> Result<Program> {
        convert::raise(&mut self.program)?;
        Ok(self.program)
    }

    pub(crate) fn into_text(self, options: &PrintOptions, out: &mut dyn io::Write) -> Result<()> {
        let program =
            if options.format == Format::Vhlo { self.program } else { self.into_raised()? };
        let PrintOptions { format, locations, elide, function } = options.clone();
        let style = text::Style { generic: format == Format::Generic, locations, elide, function };
        text::print(&program, &style, out).inspect(|()| program.discard())
    }

    pub(crate) fn into_faults(self) -> Vec<Error> {
        let mut faults = self.version().map_or(Vec::new(), |declared| self.newer_than(declared));
        match self.into_raised() {
            Ok(program) => faults.extend(verify::verify(&program)),
            Err(fault) => faults.push(fault),
        }
        faults
    }

    /// What the module holds although the version that it declares lacks it.
    fn newer_than(&self, declared: Version) -> Vec<Error> {
        let program = &self.program;
        let mut found = convert::requirements(program, declared);
        // Writers of that very version produced these, before there was a rule against them.
        found.retain(|requirement| {
            !matches!(
                requirement.cause,
                Cause::OtherDialect
                    | Cause::OtherDialectEntry(_)
                    | Cause::Gate(Gate::MixedFloat8 | Gate::Float8Algorithm)
            )
        });
        found.extend(program.body.ops.ids().iter().filter_map(|op| {
            let name = program.head(op).known()?;
            let since = name.kind.def().since(name.revision.filter(|revision| *revision > 1)?);
            (since > declared).then_some(Requirement { op, since, cause: Cause::Revision })
        }));
        let faults = convert::blockers(program, &found).into_iter();
        let subject = format!("the module declares StableHLO {declared}");
        faults.map(|fault| fault.with_kind(ErrorKind::Invalid).context(&subject)).collect()
    }

    /// Makes it a portable artifact of the version `target`.
    pub(crate) fn set_version(&mut self, target: Version) -> Result<()> {
        release::check_target(target)?;
        let portable = self.is_portable();
        if !portable {
            self.prepare_for_lowering()?;
        }
        let program = &mut self.program;
        let requirements = convert::requirements(program, target);
        if !requirements.is_empty() {
            return Err(convert::refusal(program, target, &requirements));
        }
        if portable {
            convert::retarget(program, Some(target))?;
        } else {
            convert::lower(program, target)?;
        }
        self.label(target)
    }

    /// Declares `version` for a program that has been lowered or retargeted to it.
    pub(crate) fn label(&mut self, version: Version) -> Result<()> {
        if version < release::RANGE_LOCATIONS {
            convert::narrow_ranges(&mut self.program)?;
        }
        // MLIR's own writer gives the module a dialect version and a layout that artifacts lack.
        if self.version().is_none() && !self.layout.has_opaque {
            self.layout = Layout::default();
        }
        self.header = Some(Header::portable(version));
        self.forget_order();
        Ok(())
    }

    /// Raises and verifies text or unversioned bytecode, and forgets how it was stored.
    pub(crate) fn prepare_for_lowering(&mut self) -> Result<()> {
        let program = &mut self.program;
        convert::raise(program)?;
        let mut faults = verify::verify(program);
        if faults.is_empty() {
            faults = chlo_ops(program);
        }
        if !self.layout.has_opaque {
            self.layout = Layout::default();
        }
        invalid(faults)
    }

    /// The declared version, unless the ops' revisions say that it is a later one.
    pub(crate) fn effective_version(&self) -> Version {
        self.newest_revision().max(self.version().unwrap_or(release::OLDEST)).min(release::NEWEST)
    }

    /// The first version that has all the revisions in which the ops were stored.
    pub(crate) fn newest_revision(&self) -> Version {
        let heads = self.program.tables.head_ids().iter().map(|head| &self.program.tables[head]);
        let names = heads.filter_map(|head| head.known());
        let revisions = names.filter_map(|name| Some(name.kind.def().since(name.revision?)));
        revisions.fold(release::OLDEST, Version::max)
    }

    /// To be called after any edit: the file's own order, flags and use lists no longer apply.
    pub(crate) fn forget_order(&mut self) {
        if self.keep == Keep::Everything {
            self.keep = Keep::Meaning;
        }
    }

    pub(crate) fn into_bytecode(mut self, options: &EncodeOptions) -> Result<Output> {
        if options.canonical {
            convert::retarget(&mut self.program, None)?;
            self.forget_order();
        }
        let Some(header) = &self.header else {
            self.set_version(release::NEWEST)?;
            return self.into_bytecode(&EncodeOptions::default());
        };
        bytecode::encode(&mut self.program, header, &self.layout, self.keep)
            .inspect(|_| self.program.discard())
    }
}

/// A fault at the first op of each CHLO kind. Their layouts change from release to release.
fn chlo_ops(program: &Program) -> Vec<Error> {
    let tables = &program.tables;
    let is_chlo = |name: &str| name.split('.').next() == Some(Dialect::Chlo.name());
    let mut unseen: IdVec<_, bool> = IdVec::filled(true, tables.head_ids().len());
    let firsts = program
        .body
        .ops
        .ids()
        .iter()
        .filter(|&op| std::mem::take(&mut unseen[program.body[op].head]));
    let named =
        firsts.map(|op| (op, tables.name_of(program.head(op)))).filter(|(_, name)| is_chlo(name));
    let fault = |(op, name)| {
        let error = Error::invalid(format!(
            "`{name}` is not StableHLO, so a portable artifact cannot hold it"
        ));
        program.blame(
            op,
            error.with_help("use `jax.export`, which rewrites CHLO ops before it serializes"),
        )
    };
    named.map(fault).collect()
}

/// Fails with the only fault, or with one error that holds them all.
pub(crate) fn invalid(mut faults: Vec<Error>) -> Result<()> {
    match faults.len() {
        0 => Ok(()),
        1 => Err(faults.remove(0)),
        count => Err(Error::invalid(format!("the module has {count} faults")).with_related(faults)),
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (producer, ops) = (self.producer(), self.program.body.ops.len());
        f.debug_struct("Module").field("producer", &producer).field("ops", &ops).finish()
    }
}
