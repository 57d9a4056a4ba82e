//! The oldest version that a module fits and why, and whether the module survives a round trip
//! through the newest version.

use crate::analysis::same_program;
use crate::base::options::EncodeOptions;
use crate::base::{Bytes, Error, Output, Result, Version};
use crate::dialect::release;
use crate::module::{Module, pass_through};
use crate::versioning;

/// The oldest version that a module can be written for without expansions, and what needs it.
pub(crate) fn oldest_version(module: &Module) -> (Version, Vec<Error>) {
    let mut requirements = versioning::requirements(&module.program, release::OLDEST);
    let oldest = requirements.iter().map(|it| it.since).fold(release::OLDEST, Version::max);
    requirements.retain(|it| it.since == oldest);
    (oldest, versioning::blockers(&module.program, &requirements))
}

/// `oldest`, then the first version of each later minor series.
pub(crate) fn versions_from(oldest: Version) -> impl Iterator<Item = Version> {
    [oldest].into_iter().chain(release::all().filter(move |version| *version > oldest))
}

/// The module as an artifact of `version`.
pub(crate) fn written_at(module: Module, version: Version) -> Result<Output> {
    module.into_version(version)?.into_bytecode(&EncodeOptions::default())
}

/// A module that is to be upgraded to the newest version and converted back, through bytes each time.
pub(crate) struct RoundTrip {
    /// The module, unless it is an artifact.
    unversioned: Option<Module>,
    input: Bytes,
    own: Version,
}

impl RoundTrip {
    /// `oldest` is the oldest version that the module fits.
    pub(crate) fn of(module: &Module, oldest: Version) -> RoundTrip {
        RoundTrip {
            unversioned: (!module.is_portable()).then(|| module.clone()),
            input: module.program.input.clone(),
            own: module.effective_version().max(oldest),
        }
    }

    /// Fails unless the same program comes back.
    pub(crate) fn run(self) -> Result<()> {
        let bytes = |output: Output| Bytes::from(output.to_vec());
        let convert = |input: Bytes, version| match pass_through(&input, Some(version)) {
            Some(output) => Ok(output),
            None => written_at(Module::read(input)?, version),
        };
        // Lowering normalizes some attributes, so text is compared from its first artifact on.
        let first = self.unversioned.map(|module| written_at(module, self.own)).transpose()?;
        let original = first.map_or(self.input, bytes);
        let mut returned = convert(original.clone(), release::NEWEST)?;
        if self.own != release::NEWEST {
            returned = convert(bytes(returned), self.own)?;
        }
        let raised = |input| Module::read(input)?.into_raised();
        // Usually the same bytes come back, and then neither program needs to be read and hashed.
        if returned.same_as(&original)
            || same_program(&raised(original)?, &raised(bytes(returned))?)
        {
            return Ok(());
        }
        let newest = release::NEWEST;
        Err(Error::invalid(format!(
            "the program changes on its way to StableHLO {newest} and back"
        )))
    }
}
