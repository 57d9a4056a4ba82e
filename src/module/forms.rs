//! A module from its input, and into StableHLO, text or bytecode.

use std::borrow::Cow;
use std::io;
use std::sync::OnceLock;

use super::Module;
use crate::base::options::{EncodeOptions, Format, PrintOptions};
use crate::base::{Bytes, Error, MAGIC, Output, Result};
use crate::bytecode::{self, Detail, Header, Keep, Layout};
use crate::dialect::release;
use crate::ir::Program;
use crate::{text, versioning};

/// The raised form of a module that is only borrowed, made when it is first needed. A clone starts
/// without it, since a module is cloned in order to be changed.
#[derive(Default)]
pub(super) struct Raised(OnceLock<Box<Result<Program>>>);

impl Clone for Raised {
    fn clone(&self) -> Raised {
        Raised::default()
    }
}

impl Module {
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
                raised: Raised::default(),
            });
        }
        let (program, header, layout) = bytecode::decode(&input, detail)?;
        Ok(Module::decoded(program, header, layout))
    }

    pub(crate) fn decoded(program: Program, header: Header, layout: Layout) -> Module {
        let raised = Raised::default();
        Module { program, header: Some(header), layout, keep: Keep::Everything, raised }
    }

    /// The program as StableHLO, and where it can be an artifact, as it comes back from one:
    /// without the defaults that text may spell out.
    pub(crate) fn into_comparable(self) -> Result<Program> {
        let is_portable = self.is_portable();
        let raised = self.into_raised()?;
        if is_portable {
            return Ok(raised);
        }
        Ok(round_trip(&raised).unwrap_or(raised))
    }

    /// The same, for a module that is only borrowed.
    pub(crate) fn comparable(&self) -> Result<Cow<'_, Program>> {
        let raised = self.raised()?;
        let returned = if self.is_portable() { None } else { round_trip(raised) };
        Ok(returned.map_or(Cow::Borrowed(raised), Cow::Owned))
    }

    /// The program as StableHLO, shared by all who ask. The module must not be changed afterwards.
    pub(crate) fn raised(&self) -> Result<&Program> {
        let raised = self.raised.0.get_or_init(|| {
            let mut program = self.program.clone();
            Box::new(versioning::raise(&mut program).map(|()| program))
        });
        raised.as_ref().as_ref().map_err(Error::clone)
    }

    /// The program as StableHLO.
    pub(crate) fn into_raised(mut self) -> Result<Program> {
        versioning::raise(&mut self.program)?;
        Ok(self.program)
    }

    pub(crate) fn into_text(self, options: &PrintOptions, out: &mut dyn io::Write) -> Result<()> {
        let program =
            if options.format == Format::Vhlo { self.program } else { self.into_raised()? };
        print(&program, options, out).inspect(|()| program.discard())
    }

    /// To be called after any edit: the file's own order, flags and use lists no longer apply.
    pub(crate) fn forget_order(&mut self) {
        if self.keep == Keep::Everything {
            self.keep = Keep::Meaning;
        }
    }

    /// Like [`Module::into_bytecode`], but an unchanged module keeps even the locations that it
    /// repeats. Any edit must have made it [forget its order](Module::forget_order).
    pub(crate) fn into_bytecode_as_read(self, options: &EncodeOptions) -> Result<Output> {
        if self.keep != Keep::Everything || options.canonical || !self.layout.repeats_locations {
            return self.into_bytecode(options);
        }
        let (program, header, layout) = bytecode::decode_with_repeats(&self.program.input)?;
        Module::decoded(program, header, layout).into_bytecode(options)
    }

    pub(crate) fn into_bytecode(mut self, options: &EncodeOptions) -> Result<Output> {
        if options.canonical {
            self.program.check_can_be("laid out afresh")?;
            versioning::retarget(&mut self.program, None)?;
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

pub(crate) fn print(
    program: &Program,
    options: &PrintOptions,
    out: &mut dyn io::Write,
) -> Result<()> {
    let PrintOptions { format, locations, elide, function } = options.clone();
    let style = text::Style { generic: format == Format::Generic, locations, elide, function };
    text::print(program, &style, out)
}

/// A raised program as it comes back from an artifact, if it can be one.
fn round_trip(raised: &Program) -> Option<Program> {
    let mut copy = raised.clone();
    versioning::lower(&mut copy, release::NEWEST).ok()?;
    versioning::raise(&mut copy).ok()?;
    Some(copy)
}
