//! Writing a [`Document`] for another version or runtime, and assembling text.

use super::Document;
use crate::base::options::ConvertOptions;
use crate::base::{Result, words};
use crate::bytecode;
use crate::container::Container;
use crate::module::{invalid, unchecked};
use crate::plan::{Conversion, Converted};
use crate::runtimes::Target;

impl Document {
    /// The same file for `target`, as [`Container::convert`] gives it, but with only the picked
    /// modules changed.
    ///
    /// ```
    /// let document = vhlo::Document::open("testdata/saved_model")?;
    /// let older = document.convert("tensorflow==2.15".parse()?, &Default::default())?;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("older");
    /// document.save_content(&older.output, &path)?;
    /// assert!(path.join("variables").is_dir());
    /// # Ok::<(), vhlo::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Incompatible`](crate::ErrorKind::Incompatible) with every blocker in
    /// [`Error::related`](crate::Error::related), or whatever keeps a module from being read.
    pub fn convert(&self, target: Target, options: &ConvertOptions) -> Result<Converted> {
        self.convert_modules(target, options, false)
    }

    /// Like [`Document::convert`], but a module that is newer than `target` stays as it is, with a
    /// note.
    ///
    /// # Errors
    /// As for [`Document::convert`].
    pub fn upgrade(&self, target: Target, options: &ConvertOptions) -> Result<Converted> {
        self.convert_modules(target, options, true)
    }

    /// The picked module, verified, as a bare portable artifact for `target`.
    ///
    /// # Errors
    /// If several different modules are picked, or the module is invalid, has elided constants, or
    /// does not fit the target.
    pub fn assemble(&self, target: Target, options: &ConvertOptions) -> Result<Converted> {
        let site = self.only("")?;
        let bare = Container::bare(self.site(site).bytes());
        self.with_module(site, |module| {
            let unchecked = unchecked(&module.program).map(|it| it.to_string());
            // Any other module is verified when the conversion lowers it.
            if module.is_portable() {
                invalid(module.clone().into_faults())?;
            }
            let mut conversion = Conversion::new(&bare, target, options);
            conversion.add(&[0], module)?;
            let mut converted = conversion.finish()?;
            converted.warnings.extend(unchecked);
            Ok(converted)
        })
    }

    fn convert_modules(
        &self,
        target: Target,
        options: &ConvertOptions,
        only_up: bool,
    ) -> Result<Converted> {
        let mut conversion = Conversion::new(&self.container, target, options);
        let mut left_alone = Vec::new();
        for copies in self.copies() {
            self.stage("converting", copies[0]);
            let own =
                bytecode::header(self.site(copies[0]).bytes()).ok().and_then(|it| it.version());
            let stays = own.filter(|&own| only_up && target.is_below(own));
            if stays.is_none() && conversion.pass_through(&copies) {
                continue;
            }
            self.with_module(copies[0], |module| match stays {
                Some(own) => {
                    let (subject, target) = (self.subject(copies[0]), target.stablehlo());
                    left_alone.push(format!(
                        "{subject}: left at StableHLO {own}, which is newer than {target}"
                    ));
                    Ok(())
                }
                None => conversion.add(&copies, module),
            })?;
        }
        let mut converted = conversion.finish().map_err(|error| error.context(self.name()))?;
        converted.notes.splice(..0, left_alone);
        if let others @ 1.. = self.container.sites().len() - self.picked.len() {
            let (others, target) = (words::counted(others, "other module"), target.name());
            converted.notes.push(format!("left {others} unchanged, and not checked for {target}"));
        }
        Ok(converted)
    }
}
