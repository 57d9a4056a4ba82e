//! A program together with the way that it was stored, and the passes chained over both.
//!
//! The methods here mostly consume a module or work in place. `api/module.rs` has the public ones.

mod elided;
mod faults;
mod foreign;
mod forms;
mod leaks;
mod parts;
mod pass_through;
mod publish;
mod restore;
mod tensors;
mod version;

use std::fmt;

pub(crate) use self::elided::find_elided;
pub(crate) use self::faults::invalid;
pub(crate) use self::foreign::unchecked;
use self::forms::Raised;
pub(crate) use self::forms::print;
pub(crate) use self::leaks::Leaks;
pub(crate) use self::parts::print_in_parts;
pub(crate) use self::pass_through::pass_through;
pub(crate) use self::publish::LocationEdit;
pub(crate) use self::restore::restore_elided;
pub(crate) use self::tensors::NewTensor;
use crate::base::Version;
use crate::bytecode::{Header, Keep, Layout};
use crate::ir::Program;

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
    raised: Raised,
}

impl Module {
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
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (producer, ops) = (self.producer(), self.program.body.ops.len());
        f.debug_struct("Module").field("producer", &producer).field("ops", &ops).finish()
    }
}
