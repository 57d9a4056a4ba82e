//! Reading as much as can be read of a damaged file, for the sake of an observer.
//!
//! The strings and property records come last in a file, so they are the first to be lost, and
//! everything else refers to them. With stand-ins for both, the other sections still make sense.

use super::field::{Field, Owner, Tag};
use super::names::Strings;
use super::reader::{Reader, Source};
use super::sections::{self, Sections};
use super::{Decoder, Detail};
use crate::base::{Bytes, Result, limits};
use crate::bytecode::{Layout, Section, recover_strings};
use crate::dialect::Dialect;
use crate::ir::Tables;

/// The tables, as far as they were read.
#[derive(Default)]
pub(crate) struct Salvaged {
    pub(crate) tables: Tables,
    pub(crate) layout: Layout,
}

/// Tells `observer` of each field that can be found: all of them, if the file is whole.
pub(crate) fn salvage(input: &Bytes, observer: &dyn Fn(Field)) -> Salvaged {
    let mut source = Source::new(input, Some(observer));
    source.lenient = true;
    let mut file = source.file();
    let Ok(header) = sections::header(&mut file) else { return Salvaged::default() };
    let mut decoder = Decoder::new(header, Strings::default());
    // The error is dropped, since `decode` reports the damage.
    _ = decoder.salvage(&Sections::salvage(file), file);
    Salvaged { tables: decoder.tables, layout: decoder.layout }
}

impl Decoder {
    fn salvage<'a>(&mut self, sections: &Sections<'a>, file: Reader<'a>) -> Result<()> {
        let stand_ins = file.rest.len().min(limits::STAND_INS);
        let nothing = file.source.reader(&file.rest[file.rest.len()..], Owner::File);
        let records = self.records(sections).unwrap_or_else(|_| vec![nothing; stand_ins].into());
        let (strings, dialects) =
            (sections.get(Section::Strings), sections.required(Section::Dialects)?);
        self.strings = match strings
            .map(|section| Strings::read(section, true).map_err(|_| section))
        {
            Some(Ok(strings)) => strings,
            Some(Err(section)) => self.stand_in(recover_strings(section.rest), dialects, stand_ins),
            None => self.stand_in(Vec::new(), dialects, stand_ins),
        };
        self.intern_all_strings();
        self.dialects(dialects)?;
        _ = self.resources(sections);
        let entries = sections.get(Section::Entries).unwrap_or(nothing);
        let (sizes, ops) = (sections.required(Section::EntrySizes)?, sections.get(Section::Ops));
        self.body([sizes, entries, ops.unwrap_or(nothing)], &records, Detail::Everything).map(drop)
    }

    /// A table of `len` strings that starts with those that are known.
    fn stand_in(&mut self, mut known: Vec<&[u8]>, mut dialects: Reader<'_>, len: usize) -> Strings {
        // The dialects' names come first, and an artifact that has only two has these.
        let usual = [Dialect::Builtin, Dialect::Vhlo].map(|dialect| dialect.name().as_bytes());
        if known.len() <= usual.len() {
            let is_usual = self.header.version().is_some()
                && dialects.count(Tag::ListLength).is_ok_and(|count| count == usual.len());
            known = usual[..1 + usize::from(is_usual)].to_vec();
        }
        let string = |index| match known.get(index) {
            Some(string) => self.tables.str(string),
            None => self.tables.str(format!("<lost string {index}>")),
        };
        Strings::of((0..len.max(known.len())).map(string))
    }
}
