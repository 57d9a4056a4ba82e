//! Encoding a [`Document`] again: unchanged, inlined, or without source paths.

use super::Document;
use crate::analysis::brief::clip;
use crate::base::options::EncodeOptions;
use crate::base::{Output, Result};
use crate::bytecode::Keep;
use crate::files::Origin;
use crate::module::{Leaks, LocationEdit, Module, pass_through};
use crate::plan::Converted;
use crate::rewrite::{self, PathRule};

/// What [`Document::reencode`] changes. By default it changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReencodeOptions {
    /// Lays each module out afresh, as the reference's writer does.
    pub canonical: bool,
    /// Puts the bodies of private functions in place of their calls, and removes dead functions.
    pub inline: bool,
    /// Removes all source locations, those in Pallas kernels too.
    pub strip_locations: bool,
    /// Moves source paths to other folders. Of several rules, the last that fits wins.
    pub remap_paths: Vec<PathRule>,
}

impl ReencodeOptions {
    fn location_edit(&self) -> Option<LocationEdit> {
        match &self.remap_paths[..] {
            _ if self.strip_locations => Some(LocationEdit::Strip),
            [] => None,
            rules => Some(LocationEdit::Remap(rules.to_vec())),
        }
    }
}

impl Document {
    /// The file with its modules encoded again. After an edit of the locations, a warning names
    /// each place that still holds one of the old paths.
    ///
    /// ```
    /// let document = vhlo::Document::open("testdata/mlp.jaxexport")?;
    /// let mut options = vhlo::ReencodeOptions::default();
    /// options.strip_locations = true;
    /// assert!(document.reencode(&options)?.output.len() < document.bytes().len());
    /// # Ok::<(), vhlo::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a module cannot be read, is invalid text, or grows too large by inlining.
    pub fn reencode(&self, options: &ReencodeOptions) -> Result<Converted> {
        let (edit, mut leaks) = (options.location_edit(), Leaks::default());
        let (mut notes, mut warnings) = (Vec::new(), Vec::new());
        let mut encode = |site, mut module: Module| {
            let subject = self.subject(site);
            if options.inline {
                notes.extend(inline(&mut module)?.iter().map(|note| format!("{subject}: {note}")));
            }
            if let Some(edit) = &edit {
                let (purge, place) =
                    (module.edit_locations(edit)?, format!("{subject}: an embedded kernel"));
                warnings.extend(
                    purge.untouched.iter().map(|why| format!("{place} keeps its locations: {why}")),
                );
                leaks.paths.extend(purge.paths);
                leaks.places.extend(purge.kernels.into_iter().map(|it| (place.clone(), it.into())));
            }
            let unchanged = module.keep == Keep::Everything && !options.canonical;
            let encoded =
                module.into_bytecode_as_read(&EncodeOptions { canonical: options.canonical })?;
            if unchanged && !encoded.same_as(self.site(site).bytes()) {
                warnings.push(format!(
                    "{subject}: the program is the same but the bytes differ, as the input is \
                     encoded in a way that MLIR's writer never uses"
                ));
            }
            if edit.is_some() {
                leaks
                    .places
                    .push((format!("{subject}: an attribute or a constant"), encoded.clone()));
            }
            Ok(encoded)
        };
        let only_lays_out = options.canonical && !options.inline && edit.is_none();
        let mut modules = Vec::new();
        for copies in self.copies() {
            let site = copies[0];
            self.stage("encoding", site);
            let passed =
                only_lays_out.then(|| pass_through(self.site(site).bytes(), None)).flatten();
            let new = passed.map_or_else(|| self.with_module(site, |it| encode(site, it)), Ok)?;
            modules.extend(copies.into_iter().map(|site| (site, new.clone())));
        }
        let output = self.container.replace(&modules)?;
        if let Some(edit) = &edit {
            leaks.places.extend(self.unedited_content());
            warnings.extend(leaks.warnings(edit)?);
        }
        Ok(Converted { output, notes, warnings })
    }

    /// The content that goes from the input to the output unedited, and so may still hold old
    /// paths. Each piece comes with the words that a warning uses for it.
    fn unedited_content(&self) -> Vec<(String, Output)> {
        let mut around = Output::default();
        self.container.surroundings().iter().for_each(|piece| around.share(piece));
        let place = format!("{}: the {} around the modules", self.name(), self.container.kind());
        let mut places = vec![(place, around)];

        let others = (0..self.container.sites().len()).filter(|_| self.picked.len() == 1);
        for site in others.filter(|site| !self.picked.contains(site)) {
            let place = format!("{}, which was not picked,", self.subject(site));
            places.push((place, self.site(site).bytes().clone().into()));
        }
        let debug_files = self.origin.iter().flat_map(Origin::debug_files);
        places.extend(debug_files.map(|(path, bytes)| (path.display().to_string(), bytes.into())));
        places
    }
}

/// Inlines the module's calls, and gives a note for each function that is still called.
fn inline(module: &mut Module) -> Result<Vec<String>> {
    const NAMED: usize = 10;
    let inlined = rewrite::inline(&mut module.program)?;
    if inlined.changed {
        module.forget_order();
    }
    let named = inlined.kept.iter().take(NAMED);
    let named = named.map(|(name, why)| format!("`@{}` is still called, as {why}", clip(name)));
    let more = inlined.kept.len().checked_sub(NAMED).filter(|more| *more > 0);
    Ok(named
        .chain(more.map(|more| format!("so are {more} more; `vhlo calls` shows them")))
        .collect())
}
