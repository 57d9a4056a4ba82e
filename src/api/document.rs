//! An opened file, the modules that are picked from it, and reading those.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::open::{Event, Observer, OpenOptions, name_of};
use crate::base::{Bytes, Error, Result};
use crate::bytecode::{self, Detail};
use crate::container::{Container, Site};
use crate::files::Origin;
use crate::module::Module;

/// A file or SavedModel folder that holds modules. Whatever a command does is a method here.
///
/// The methods work on all its modules, or on the one that was [picked](Document::pick). None of
/// them prints, and a clone shares the content.
///
/// ```
/// let mut document = vhlo::Document::open("testdata/mlp.jaxexport")?;
/// assert_eq!(document.container().kind(), vhlo::ContainerKind::JaxExport);
/// document.pick("0")?;
/// assert!(document.module()?.is_portable());
/// assert!(document.warnings().is_empty());
/// # Ok::<(), vhlo::Error>(())
/// ```
#[derive(Clone)]
pub struct Document {
    /// The path as the caller gave it, for messages.
    pub(crate) path: PathBuf,
    /// `None` for content that came from no file.
    pub(crate) origin: Option<Origin>,
    pub(crate) bytes: Bytes,
    pub(crate) container: Arc<Container>,
    /// The files beside its graph that a rewrite in memory has changed, by their paths in the folder.
    pub(super) changed_files: BTreeMap<String, Bytes>,
    /// The indices of the sites that the methods work on.
    pub(crate) picked: Vec<usize>,
    warnings: Arc<Mutex<Warnings>>,
    pub(super) observer: Option<Observer>,
}

#[derive(Default)]
struct Warnings {
    all: Vec<Error>,
    /// The messages of the warnings that arose after opening. A module may be read many times, but
    /// each of its warnings is given once.
    messages: HashSet<String>,
}

impl Warnings {
    /// Adds the warning if it is new, and says whether it was.
    fn add(&mut self, warning: &Error) -> bool {
        let is_new = self.messages.insert(warning.to_string());
        self.all.extend(is_new.then(|| warning.clone()));
        is_new
    }
}

impl Document {
    /// Reads a file of any kind that holds modules, or a SavedModel folder. [`OpenOptions`] can
    /// map it instead.
    ///
    /// # Errors
    /// If it cannot be read, is damaged, or holds no module. The modules themselves are not checked.
    pub fn open(path: impl AsRef<Path>) -> Result<Document> {
        OpenOptions::new().open(path)
    }

    /// Opens content that came from no file.
    ///
    /// # Errors
    /// If it is damaged or holds no module.
    pub fn from_bytes(bytes: Bytes) -> Result<Document> {
        OpenOptions::new().load("<bytes>", bytes)
    }

    pub(super) fn new(
        path: &Path,
        container: Container,
        warnings: Vec<Error>,
        observer: Option<Observer>,
    ) -> Document {
        Document {
            path: path.to_owned(),
            origin: None,
            bytes: container.bytes().clone(),
            changed_files: BTreeMap::new(),
            picked: (0..container.sites().len()).collect(),
            container: Arc::new(container),
            warnings: Arc::new(Mutex::new(Warnings { all: warnings, messages: HashSet::new() })),
            observer,
        }
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        name_of(&self.path)
    }

    /// Makes messages and reports call it `name`, as for a temporary copy of another file.
    pub fn set_name(&mut self, name: impl Into<PathBuf>) {
        self.path = name.into();
    }

    /// The whole file. For a SavedModel, in a folder or in an archive, it is the file of the graph.
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// What kind of file it is, and all the modules in it.
    pub fn container(&self) -> &Container {
        &self.container
    }

    /// The warnings so far: first those about the container, then those about each module that has
    /// been read.
    pub fn warnings(&self) -> Vec<Error> {
        self.lock_warnings().all.clone()
    }

    /// From now on works on one module alone, given by its index from 0 or by its name.
    ///
    /// # Errors
    /// If there is no such module.
    pub fn pick(&mut self, selector: &str) -> Result<()> {
        self.picked = vec![self.find(selector)?];
        Ok(())
    }

    /// The indices in [`Container::sites`] of the modules that it works on.
    pub fn picked(&self) -> &[usize] {
        &self.picked
    }

    /// Reads the picked module.
    ///
    /// # Errors
    /// If several different modules are picked, or the module cannot be read.
    pub fn module(&self) -> Result<Module> {
        self.with_module(self.only("")?, Ok)
    }

    /// What messages call one of its modules.
    pub(crate) fn subject(&self, site: usize) -> String {
        match self.container.sites() {
            [_] => self.name(),
            sites => format!("{}, module {}", self.name(), sites[site].name()),
        }
    }

    pub(crate) fn site(&self, site: usize) -> &Site {
        &self.container.sites()[site]
    }

    /// The picked sites, in groups that hold the same bytes.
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

    /// Like [`Document::with_module`], but reads only as much of the module as `detail` asks for.
    pub(crate) fn with_module_in<T>(
        &self,
        detail: Detail,
        site: usize,
        work: impl FnOnce(Module) -> Result<T>,
    ) -> Result<T> {
        self.read(site, detail).and_then(work).map_err(|error| error.context(self.subject(site)))
    }

    /// Every module is read here, so this is where the warnings of reading reach the caller.
    fn read(&self, site: usize, detail: Detail) -> Result<Module> {
        self.stage("reading", site);
        let module = self.container.read(site, &self.path.to_string_lossy(), detail)?;
        module.warnings().into_iter().for_each(|it| self.warn(it.context(self.subject(site))));
        self.stage("working on", site);
        Ok(module)
    }

    /// Adds the [warnings](Document::warnings) for modules from a later StableHLO now, rather than
    /// when they are read. For any other module it reads only the header.
    pub fn warn_of_later_versions(&self) {
        for site in self.copies().into_iter().map(|copies| copies[0]) {
            let header = bytecode::header(self.site(site).bytes());
            if header.is_ok_and(|header| header.later_version().is_some()) {
                // Only the warnings matter here. Callers such as `extract` and `hexdump` work on
                // damaged modules too.
                _ = self.read(site, Detail::Program);
            }
        }
    }

    /// Adds a warning and tells the observer, unless the same warning has already been given.
    pub(crate) fn warn(&self, warning: Error) {
        if self.lock_warnings().add(&warning) {
            self.tell(Event::Warning(&warning));
        }
    }

    /// Adds a warning while the document is being opened. The observer is not told of these.
    pub(super) fn add_opening_warning(&self, warning: Error) {
        self.lock_warnings().all.push(warning);
    }

    fn lock_warnings(&self) -> MutexGuard<'_, Warnings> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells the observer what is being done to a module, such as "measuring".
    pub(crate) fn stage(&self, doing: &str, site: usize) {
        self.tell(Event::Stage(&format!("{doing} {}", self.subject(site))));
    }

    pub(super) fn tell(&self, event: Event<'_>) {
        if let Some(observer) = &self.observer {
            observer(event);
        }
    }

    /// The first picked site, or an error if the picked sites hold different modules. `other_way`
    /// is appended to the error's advice to pick one.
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

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Document");
        fields.field("path", &self.path).field("container", &self.container);
        fields.field("picked", &self.picked).finish_non_exhaustive()
    }
}
