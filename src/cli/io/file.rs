//! Making files. Each appears whole or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::{failed, terminal};
use crate::base::Result;

/// What the name of a file starts with until it is whole.
pub(super) const DRAFT_PREFIX: &str = ".vhlo-";

/// Writes a draft beside `path`, and renames it once it is whole.
pub(crate) fn write_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let cannot_write = failed("write", path);
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must not be replaced by a file.
        return buffered(File::create(path).map_err(cannot_write)?, path, write);
    }
    // Through a link, it is the file behind it that changes.
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let create = |draft: &Path| File::create_new(draft);
    let draft = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(parent(&real), create);
    let draft = draft.map_err(&cannot_write)?;
    if let Some(old) = &old {
        draft.as_file().set_permissions(old.permissions()).map_err(&cannot_write)?;
    }
    buffered(draft.as_file(), path, write)?;
    if old.is_some() {
        // Otherwise a crash of the machine could lose the old content and the new.
        draft.as_file().sync_all().map_err(&cannot_write)?;
    }
    draft.persist(real).map(drop).map_err(|error| cannot_write(error.error))
}

pub(crate) fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(failed("make the folder", path))
}

/// The folder that holds `path`.
pub(super) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Gives `write` a buffer in front of `sink`. If the sink fails, the error names it and not the
/// input that `write` was working on.
pub(super) fn buffered(
    sink: impl Write,
    name: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, Watched { sink, failure: None });
    let (written, flushed) = (write(&mut out), out.flush());
    match out.into_parts().0.failure {
        Some(failure) => Err(failed("write", name)(failure)),
        None => written.and(flushed.map_err(failed("write", name))),
    }
}

/// A writer whose bytes count as progress, and that keeps its first failure.
struct Watched<W> {
    sink: W,
    failure: Option<io::Error>,
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.sink.write(bytes) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                Err(self.failure.get_or_insert(error).kind().into())
            }
            outcome => outcome.inspect(|&len| terminal::count_written(len)),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

/// Turns names from the input into parts of file names: short, unable to lead out of their folder,
/// and distinct even on a system that ignores case.
#[derive(Default)]
pub(crate) struct FileNames(HashSet<String>);

impl FileNames {
    /// In bytes. Two such parts and an ending fit in the name of a file on any system.
    const LONGEST: usize = 100;

    pub(crate) fn add(&mut self, text: &str) -> String {
        let safe = |c: char| if c.is_alphanumeric() || matches!(c, '-' | '.') { c } else { '_' };
        let start = text.char_indices().take_while(|(at, _)| *at < FileNames::LONGEST);
        let mut name: String = start.map(|(_, c)| safe(c)).collect();
        if self.0.contains(&name.to_lowercase()) {
            name = format!("{name}~{}", self.0.len());
        }
        self.0.insert(name.to_lowercase());
        name
    }
}
