//! Writing the new form of an input: over it, to another file, or to a copy of its folder.

use std::fs;
use std::path::Path;

use super::file::{parent, write_file};
use super::{Input, OutputArgs, failed, folder, report};
use crate::base::{Error, Output, Result};

#[derive(clap::Args)]
pub(crate) struct RewriteArgs {
    #[command(flatten)]
    output: OutputArgs,

    /// Rewrite the input itself
    #[arg(long, conflicts_with = "output")]
    in_place: bool,
}

impl RewriteArgs {
    pub(crate) fn write(&self, input: &Input, new: &Output) -> Result<()> {
        match self.output.path() {
            _ if self.in_place => in_place(input, new),
            Some(path) => save(input, new, path),
            None => self.output.write_bytes(new),
        }
    }
}

/// Writes `new` to `path`, with the rest of the input's folder if it came from one.
pub(crate) fn save(input: &Input, new: &Output, path: &Path) -> Result<()> {
    let real = path.canonicalize().ok();
    let is_path = |other: &Path| real.is_some() && other.canonicalize().ok() == real;
    if is_path(&input.file) || (input.is_folder && is_path(parent(&input.file))) {
        in_place(input, new)
    } else if input.is_folder {
        folder::copy(&input.file, (!new.same_as(&input.bytes)).then_some(new), path)
    } else {
        write_file(path, |out| Ok(new.write_to(out)?))
    }
}

fn in_place(input: &Input, new: &Output) -> Result<()> {
    if !input.file.is_file() || input.file == Path::new("-") {
        return Err(Error::usage(format!("{} cannot be rewritten in place", input.name()))
            .with_help("name a file with `-o`"));
    }
    if new.same_as(&input.bytes) {
        return Ok(());
    }
    write_file(&input.file, |out| Ok(new.write_to(out)?))?;
    if let Some(stale) = folder::fingerprint_of(&input.file) {
        fs::remove_file(&stale).map_err(failed("remove", &stale))?;
        report::note(format_args!("removed {}, which no longer matches", stale.display()));
    }
    Ok(())
}
