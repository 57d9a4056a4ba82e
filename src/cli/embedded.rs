//! The commands as functions, for the Python package, so that both give the same answers. It is
//! built from the same source, and nothing here is a stable interface.

use std::fs;
use std::path::{self, Path};

use super::io::{Input, advice, failed, folder, map, report, rewrite};
use super::{diff, dump, info};
use crate::{Bytes, Container, Converted, DiffOptions, Error, Format, PrintOptions, Result};

/// A file's content, and where it came from.
pub struct Document(Input);

impl Document {
    /// Reads rather than maps, since a program that lives long may well overwrite the file.
    pub fn open(path: &Path) -> Result<Document> {
        let file = folder::file_of(path)?;
        let bytes = fs::read(&file).map_err(failed("read", &file))?;
        let mut input = Input::new(path, bytes.into(), file, Container::open)?;
        // It may also change its working directory before it saves.
        input.file = path::absolute(&input.file).map_err(failed("read", path))?;
        Ok(Document(input))
    }

    /// Content that came from no file.
    pub fn from_bytes(bytes: Bytes) -> Result<Document> {
        let name = Path::new("<bytes>");
        Input::new(name, bytes, name.into(), Container::open).map(Document)
    }

    /// The document with the content that a conversion gave.
    pub fn converted(&self, converted: &Converted) -> Result<Document> {
        let bytes = Bytes::from(converted.output.to_vec());
        let container = Container::open(bytes.clone())?;
        let picked = (0..container.sites().len()).collect();
        Ok(Document(Input { bytes, container: container.into(), picked, ..self.0.clone() }))
    }

    /// The whole file, or of a SavedModel folder its graph.
    pub fn bytes(&self) -> &Bytes {
        &self.0.bytes
    }

    /// The modules in it.
    pub fn container(&self) -> &Container {
        &self.0.container
    }

    /// What `info --json` prints.
    pub fn info(&self, with_digest: bool) -> Result<String> {
        Ok(info::document(&self.0, with_digest)?.to_string())
    }

    /// What `dump` prints.
    pub fn text(&self, module: Option<&str>, mut options: PrintOptions) -> Result<Vec<u8>> {
        let (mut input, mut text) = (self.0.clone(), Vec::new());
        input.pick(module)?;
        options.function = options.function.as_deref().map(dump::without_sigil);
        dump::write_text(&input, &options, &mut text)?;
        Ok(text)
    }

    /// What `diff` prints.
    pub fn diff(&self, new: &Document, options: &DiffOptions) -> Result<Vec<u8>> {
        diff::report_text(&[self.0.clone(), new.0.clone()], options)
    }

    /// Writes it as `-o path` would.
    pub fn save(&self, path: &Path) -> Result<()> {
        // What counts as a change depends on what its file holds now, not when it was read.
        let mut source = self.0.clone();
        let stored = source.file.is_file().then(|| map::read(&source.file).ok());
        source.bytes = stored.flatten().unwrap_or_default();
        rewrite::save(&source, &self.bytes().clone().into(), path)
    }
}

/// The form of text that `dump --format` has this name for.
pub fn format(name: &str) -> Result<Format> {
    match name {
        "stablehlo" => Ok(Format::Stablehlo),
        "generic" => Ok(Format::Generic),
        "vhlo" => Ok(Format::Vhlo),
        _ => Err(Error::usage(format!("`{name}` is not a form of text"))
            .with_help("choose `stablehlo`, `generic` or `vhlo`")),
    }
}

/// An error as the command line shows it in a log.
pub fn diagnostic(error: &Error) -> String {
    report::plain(error)
}

/// What the command line advises for an error.
pub fn next_step(error: &Error) -> &str {
    advice::next_step(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_restores_a_file_that_changed_since_it_was_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.mlir");
        fs::write(&path, "module @old {}").unwrap();
        let document = Document::open(&path).unwrap();
        fs::write(&path, "module @new {}").unwrap();
        document.save(&path).unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "module @old {}");
    }
}
