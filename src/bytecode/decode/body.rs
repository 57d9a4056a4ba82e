//! Reads the tables and the ops side by side, each as far as the [`Detail`] calls for.

use super::call_stacks::cannot_pass_through;
use super::directory::Directory;
use super::entries::Entries;
use super::field::Tag;
use super::ops::{self, Choice, OP_SIZE, Sizes};
use super::reader::{Reader, Source};
use super::sample::Sampler;
use super::{Decoder, Detail, outline};
use crate::base::{Result, threads};
use crate::ir::Body;

impl Decoder {
    /// Takes the two sections of the attributes and types, then the IR section.
    pub(super) fn body<'a>(
        &mut self,
        [entry_sizes, entries, section]: [Reader<'a>; 3],
        records: &[Reader<'a>],
        detail: Detail,
    ) -> Result<Body> {
        let sizes = self.sizes(entry_sizes, records.len())?;
        let (input, Reader { rest, owner, .. }) = (section.source.bytes, section);
        let sampler = detail.is_sample().then(|| Sampler::new(self, sizes));
        let read_ops = |choice| {
            ops::read(Source::new(input, None).reader(rest, owner), sizes, choice, sampler.clone())
        };
        let read_entries = |decoder| Decoder::entries(decoder, entry_sizes, entries, detail);
        let count = rest.len() / OP_SIZE;
        let (mut entries, raw) = if section.source.is_observed() {
            // An observer is told of one field at a time.
            (read_entries(self)?, ops::read(section, sizes, Choice::All, None))
        } else if let Some(sampler) = &sampler {
            // A sample needs so few entries that their thread has time for some of the ops.
            let middle = rest.len() / 8 * 5;
            let (front, (entries, back)) = threads::join(
                count,
                || read_ops(Choice::Run { bytes: 0..middle }),
                || (read_entries(self), outline::sample_from(section, sizes, middle, sampler)),
            );
            let join = |back: Result<_>| front?.followed_by(back?);
            (entries?, back.map_or_else(|| read_ops(Choice::All), join))
        } else {
            let (raw, entries) =
                threads::join(count, || read_ops(Choice::All), || read_entries(self));
            (entries?, raw)
        };
        let body = raw.and_then(|raw| entries.link(raw, records, section.offset()));
        entries.finish();
        body
    }

    fn entries<'a>(
        &mut self,
        sizes: Reader<'a>,
        section: Reader<'a>,
        detail: Detail,
    ) -> Result<Entries<'a, '_>> {
        let directory = Directory::read(self, sizes, section)?;
        let mut entries = Entries::new(self, directory.into(), section, detail);
        entries.read_ahead().map(|()| entries)
    }

    pub(super) fn sizes(&self, mut entry_sizes: Reader<'_>, records: usize) -> Result<Sizes> {
        Ok(Sizes {
            bytecode_version: self.header.bytecode_version,
            op_names: self.layout.op_names.len(),
            attrs: entry_sizes.count(Tag::AttributeCount)?,
            types: entry_sizes.count("the number of types")?,
            records,
        })
    }
}

impl Entries<'_, '_> {
    /// Reads the entries that the detail calls for, whether or not anything refers to them.
    fn read_ahead(&mut self) -> Result<()> {
        if self.detail.is_sample() {
            return self.place_in_each_file().into_iter().try_for_each(|slot| self.complete(slot));
        }
        let reads_all = self.detail == Detail::Everything;
        self.decoder.tables.reserve_entries(self.attrs.len(), self.types.len());
        if reads_all {
            self.decoder.intern_all_strings();
        }
        // Writers put a child after its first parent, so going backwards few entries have to wait.
        for slot in (0..self.states.len()).rev() {
            if reads_all || !self.slot(slot).role.is_in_call_stacks() {
                self.complete(slot)?;
            }
        }
        if let Detail::Conversion { .. } = self.detail {
            self.decoder.layout.call_stacks =
                self.gather_call_stacks().ok_or_else(cannot_pass_through)?;
        }
        Ok(())
    }
}
