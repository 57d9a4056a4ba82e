//! What can be done with one [`Module`]. Every method leaves it as it is. Those that only read
//! share one raised form of it, and those that write work on a copy.

use std::io;

use crate::analysis::{self, Diff, DiffOptions, Info};
use crate::base::options::{ConvertOptions, EncodeOptions, Format, PrintOptions};
use crate::base::{Bytes, Error, Output, Result, Version};
use crate::bytecode::Detail;
use crate::dialect::release;
use crate::module::{Module, print};
use crate::versioning;

impl Module {
    /// The newest StableHLO version that this release reads and writes.
    pub const NEWEST_VERSION: Version = release::NEWEST;

    /// The oldest StableHLO version that has portable artifacts.
    pub const OLDEST_VERSION: Version = release::OLDEST;

    /// Decodes bytecode, or parses UTF-8 text. Use [`Container`](crate::Container) to find the
    /// modules in any other file.
    ///
    /// # Errors
    /// If the input is damaged, does not parse, or has a later bytecode version. A later StableHLO
    /// version is no error: see [`Module::warnings`].
    pub fn read(input: Bytes) -> Result<Module> {
        Module::read_named(input, "-", Detail::Everything)
    }

    /// Its functions, ops and needs.
    ///
    /// # Errors
    /// If a VHLO op has no StableHLO form, as its attributes are of the wrong kind.
    pub fn info(&self) -> Result<Info> {
        Ok(analysis::info(self.raised()?, &self.layout.left_out, usize::MAX))
    }

    /// Prints it as MLIR text.
    ///
    /// # Errors
    /// If it holds bytes of an unknown dialect, lacks the function asked for, or `out` fails.
    pub fn print(&self, options: &PrintOptions, out: &mut dyn io::Write) -> Result<()> {
        let program = if options.format == Format::Vhlo { &self.program } else { self.raised()? };
        print(program, options, out)
    }

    /// Every fault in its structure, its symbols, its ops and its declared version. In bytecode,
    /// a constant whose data was elided is one too. If it holds anything unknown, one error of the
    /// kind [`Unsupported`](crate::ErrorKind::Unsupported) says that vhlo cannot tell.
    pub fn verify(&self) -> Vec<Error> {
        self.faults()
    }

    /// All that keeps it from being written for `target` as it is.
    pub fn blockers(&self, target: Version) -> Vec<Error> {
        if let Err(unknown) = self.program.check_can_be("converted") {
            return vec![unknown];
        }
        versioning::blockers(&self.program, &versioning::requirements(&self.program, target))
    }

    /// The same program as a portable artifact of exactly the version `target`. Text and
    /// unversioned bytecode are verified first.
    ///
    /// # Errors
    /// [`Incompatible`](crate::ErrorKind::Incompatible) or [`Invalid`](crate::ErrorKind::Invalid),
    /// with each op that stands in the way in [`Error::related`].
    pub fn convert(&self, target: Version, options: &ConvertOptions) -> Result<Module> {
        let module = self.clone();
        if options.expand || options.plain {
            module.into_expanded(target, options.plain)
        } else {
            module.into_version(target)
        }
    }

    /// Its bytecode. An unchanged module gives the bytes that were read, and text gives an
    /// artifact of the newest version.
    ///
    /// # Errors
    /// If text is invalid, or something in the module has no bytecode at its version.
    pub fn encode(&self, options: &EncodeOptions) -> Result<Output> {
        self.clone().into_bytecode_as_read(options)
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
        let (old, new) = (self.comparable()?, new.comparable()?);
        Ok(analysis::diff::diff(&old, &new, options))
    }
}
