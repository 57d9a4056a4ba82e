//! Opening what the user names, and picking modules from it.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{failed, folder, map, report, terminal};
use crate::base::{Bytes, Error, ErrorKind, Output, Result};
use crate::bytecode::Detail;
use crate::dialect::release;
use crate::{Container, Module, Site};

#[derive(clap::Args)]
pub(crate) struct InputArgs {
    /// A file of any kind that holds modules, a SavedModel folder, or `-` for standard input
    #[arg(value_name = "INPUT")]
    pub(crate) path: PathBuf,

    /// Work on one module, by its index from 0 or by the name that `info` shows
    #[arg(short, long, value_name = "SEL")]
    pub(crate) module: Option<String>,
}

/// An opened file, and the modules to work on.
#[derive(Clone)]
pub(crate) struct Input {
    /// As the user gave it.
    pub(crate) path: PathBuf,
    /// The file that was read.
    pub(crate) file: PathBuf,
    /// Whether `path` is a SavedModel folder, and `file` its graph.
    pub(crate) is_folder: bool,
    pub(crate) bytes: Bytes,
    pub(crate) container: Arc<Container>,
    /// Indices of sites.
    pub(crate) picked: Vec<usize>,
}

impl InputArgs {
    /// Opens the input, and shows the container's warnings.
    pub(crate) fn open(&self) -> Result<Input> {
        self.finish(Input::open(&self.path)?)
    }

    /// The same, but a damaged container gives what is left of a module in it.
    pub(crate) fn salvage(&self) -> Result<Input> {
        self.finish(Input::open_with(&self.path, |bytes| {
            Container::open(bytes.clone()).or_else(|error| {
                let damaged = error.kind() == ErrorKind::Malformed && error.span().is_some();
                let piece =
                    Container::salvage(&bytes).filter(|_| damaged).ok_or_else(|| error.clone())?;
                report::warning(&error);
                Ok(piece)
            })
        })?)
    }

    fn finish(&self, mut input: Input) -> Result<Input> {
        const SHOWN: usize = 5;
        let warnings = input.container.warnings();
        for warning in warnings.iter().take(SHOWN) {
            report::warning(&warning.clone().context(input.name()));
        }
        if let Some(more @ 1..) = warnings.len().checked_sub(SHOWN) {
            let more = terminal::counted(more, "more warning");
            report::warn(format_args!("{}: and {more}", input.name()));
        }
        input.pick(self.module.as_deref())?;
        Ok(input)
    }
}

impl Input {
    /// Opens a file with all its modules picked, and prints nothing.
    pub(crate) fn open(path: &Path) -> Result<Input> {
        Input::open_with(path, Container::open)
    }

    fn open_with(path: &Path, open: impl FnOnce(Bytes) -> Result<Container>) -> Result<Input> {
        let file = folder::file_of(path)?;
        Input::new(path, read(&file)?, file, open)
    }

    /// `file` is where the bytes are from, and `open` finds the modules in them.
    pub(crate) fn new(
        path: &Path,
        bytes: Bytes,
        file: PathBuf,
        open: impl FnOnce(Bytes) -> Result<Container>,
    ) -> Result<Input> {
        let container = open(bytes.clone()).map_err(|error| error.context(name(path)))?;
        let picked = (0..container.sites().len()).collect();
        let (is_folder, container) = (file != path, Arc::new(container));
        Ok(Input { path: path.to_owned(), file, is_folder, bytes, container, picked })
    }

    /// Keeps only the module that `selector` names, if there is a selector.
    pub(crate) fn pick(&mut self, selector: Option<&str>) -> Result<()> {
        if let Some(selector) = selector {
            self.picked = vec![self.find(selector)?];
        }
        Ok(())
    }

    /// What messages call the input.
    pub(crate) fn name(&self) -> String {
        name(&self.path)
    }

    /// What messages call one of its modules.
    pub(crate) fn subject(&self, site: usize) -> String {
        match self.container.sites() {
            [_] => self.name(),
            sites => format!("{}, module {}", self.name(), sites[site].name()),
        }
    }

    /// A heading for a module and its copies.
    pub(crate) fn title(&self, copies: &[usize]) -> String {
        let more = match copies.len() - 1 {
            0 => String::new(),
            1 => " (and 1 copy)".into(),
            count => format!(" (and {count} copies)"),
        };
        format!("module {}: {}{more}", copies[0], self.site(copies[0]).name())
    }

    pub(crate) fn site(&self, site: usize) -> &Site {
        &self.container.sites()[site]
    }

    /// The picked sites, with those that hold the same bytes together.
    pub(crate) fn copies(&self) -> Vec<Vec<usize>> {
        self.container.copies(self.picked.iter().copied())
    }

    /// Reads a module and gives it to `work`. An error from either names the module.
    pub(crate) fn with_module<T>(
        &self,
        site: usize,
        work: impl FnOnce(Module) -> Result<T>,
    ) -> Result<T> {
        self.with_module_in(Detail::Everything, site, work)
    }

    /// The same, for work that may not need all of a module.
    pub(crate) fn with_module_in<T>(
        &self,
        detail: Detail,
        site: usize,
        work: impl FnOnce(Module) -> Result<T>,
    ) -> Result<T> {
        self.read(site, detail).and_then(work).map_err(|error| error.context(self.subject(site)))
    }

    /// The container with what `work` makes of each picked module. Copies are worked on once.
    pub(crate) fn rewrite(
        &self,
        mut work: impl FnMut(usize, Module) -> Result<Output>,
    ) -> Result<Output> {
        let mut modules = Vec::new();
        for copies in self.copies() {
            let new = self.with_module(copies[0], |module| work(copies[0], module))?;
            modules.extend(copies.into_iter().map(|site| (site, new.clone())));
        }
        self.container.replace(&modules)
    }

    fn read(&self, site: usize, detail: Detail) -> Result<Module> {
        terminal::progress(format_args!("reading {}", self.subject(site)));
        let module = self.container.read(site, &self.path.to_string_lossy(), detail)?;
        if let Some(version) = module.version().filter(|version| *version > release::NEWEST) {
            let (subject, newest) = (self.subject(site), release::NEWEST);
            report::warn(format_args!(
                "{subject}: it declares StableHLO {version}, which is newer than {newest}, but all \
                 that it holds is known"
            ));
        }
        terminal::progress(format_args!("working on {}", self.subject(site)));
        Ok(module)
    }

    /// The one picked site, where all picked ones hold the same module. `other_way` continues the
    /// advice to pick one.
    pub(crate) fn only(&self, other_way: &str) -> Result<usize> {
        let groups = self.copies();
        if let [copies] = &groups[..] {
            return Ok(copies[0]);
        }
        let message = format!("{} holds {} different modules", self.name(), groups.len());
        let help = format!("pick one with `--module`{other_way}: {}", self.site_names());
        Err(Error::usage(message).with_help(help))
    }

    /// The site with this index or name.
    pub(crate) fn find(&self, selector: &str) -> Result<usize> {
        let sites = self.container.sites();
        let by_index = selector.parse().ok().filter(|index| *index < sites.len());
        let found = by_index.or_else(|| sites.iter().position(|site| site.name() == selector));
        found.ok_or_else(|| {
            Error::usage(format!("{} has no module `{selector}`", self.name()))
                .with_help(format!("it has {}", self.site_names()))
        })
    }

    fn site_names(&self) -> String {
        const SHOWN: usize = 8;
        let sites = self.container.sites();
        let named = sites.iter().enumerate().map(|(index, it)| format!("{index} ({})", it.name()));
        let more = (sites.len() > SHOWN).then(|| "more that `vhlo info` lists".into());
        named.take(SHOWN).chain(more).collect::<Vec<_>>().join(", ")
    }
}

fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

fn read(path: &Path) -> Result<Bytes> {
    if path != Path::new("-") {
        return map::read(path).map_err(failed("read", path));
    }
    static IS_USED_UP: AtomicBool = AtomicBool::new(false);
    if IS_USED_UP.swap(true, Ordering::Relaxed) {
        return Err(Error::usage("only one of the inputs can be standard input")
            .with_help("save the other in a file"));
    }
    if io::stdin().is_terminal() {
        terminal::end_progress();
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(failed("read", Path::new("standard input")))?;
    Ok(bytes.into())
}
