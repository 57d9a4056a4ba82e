//! Printing a large module a few functions at a time.

use std::io;

use super::print;
use crate::base::options::{Format, PrintOptions};
use crate::base::{Bytes, Result, threads};
use crate::bytecode::Parts;
use crate::ir::Program;
use crate::{text, versioning};

/// Prints what `options` ask for. Damage is found only once the text has got that far. Gives `None`,
/// having written nothing, where the module must be read in one piece after all.
pub(crate) fn print_in_parts(
    input: &Bytes,
    options: &PrintOptions,
    out: &mut dyn io::Write,
) -> Option<Result<()>> {
    // Aliases of locations and the values of the generic form are numbered across the module.
    if options.locations || options.format != Format::Stablehlo {
        return None;
    }
    if let Some(name) = &options.function {
        let part = raised(Parts::function(input, name.as_bytes())?).ok()?;
        return Some(print(&part, options, out));
    }

    let ((parts, empty_module), mut frame) = (Parts::of(input)?, Vec::new());
    print(&raised(empty_module).ok()?, options, &mut frame).ok()?;
    let front = frame.strip_suffix(b"}\n").filter(|front| front.starts_with(b"module "))?;
    let read = |next: text::Next<'_>, visit: text::Visit<'_>| {
        parts.read_each(next, |part| visit(&raised(part)?))
    };
    let style = text::Style { elide: options.elide, ..Default::default() };
    let mut write = || {
        out.write_all(front)?;
        text::print_parts(threads::count_for(parts.len()), &read, &style, out)?;
        Ok(out.write_all(b"}\n")?)
    };
    Some(write())
}

fn raised(mut part: Program) -> Result<Program> {
    versioning::raise(&mut part).map(|()| part)
}
