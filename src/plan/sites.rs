//! The modules of a container: which are copies of each other, reading one, and naming it.

use crate::base::{Error, Id, MAGIC, Result};
use crate::bytecode::Detail;
use crate::container::{Container, paste};
use crate::ir::Tables;
use crate::module::Module;

impl Container {
    /// The given sites, with those that hold the same bytes together.
    pub(crate) fn copies(&self, sites: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
        // Interning compares long runs only where they resemble each other.
        let (mut seen, mut groups) = (Tables::default(), Vec::<Vec<usize>>::new());
        for site in sites {
            let group = seen.blob(self.sites()[site].bytes().clone()).index();
            groups.resize(groups.len().max(group + 1), Vec::new());
            groups[group].push(site);
        }
        groups
    }

    /// The module at `site`. `file_name` goes into the locations that text does not give.
    pub(crate) fn read(&self, site: usize, file_name: &str, detail: Detail) -> Result<Module> {
        let bytes = self.sites()[site].bytes();
        if self.is_fragment() && !bytes.starts_with(MAGIC) {
            return Err(Error::malformed("the module lacks its front").with_help(
                "get the whole file; `vhlo strings` recovers the strings of a fragment",
            ));
        }
        let is_text = !bytes.starts_with(MAGIC);
        Module::read_named(bytes.clone(), file_name, detail)
            .map_err(|error| if is_text { paste::explain(error, bytes) } else { error })
    }

    /// Gives `work` the module that the sites `copies` hold. An error names it.
    pub(super) fn with_module(
        &self,
        copies: &[usize],
        work: impl FnOnce(Module) -> Result<()>,
    ) -> Result<()> {
        let module = self.read(copies[0], "-", Detail::Everything);
        module.and_then(work).map_err(|error| self.naming(copies[0], error))
    }

    /// Says which module `error` is about, if there are several.
    pub(super) fn naming(&self, site: usize, error: Error) -> Error {
        match self.sites() {
            [_] => error,
            sites => error.context(format_args!("module {}", sites[site].name())),
        }
    }
}
