//! From bytes to a [`Program`], and to the [`Layout`] that says how they were arranged.
//!
//! A number from the input is checked once, where it becomes an id or a count. Strings and tensor
//! data stay in the input.

mod attributes;
mod body;
mod call_stacks;
mod directory;
mod entries;
mod field;
mod glance;
mod heads;
mod link;
mod names;
mod ops;
mod outline;
mod parts;
mod primitives;
mod reader;
mod resources;
mod salvage;
mod sample;
mod sections;
mod types;
mod unknown;
mod unlisted;

pub(crate) use field::{Field, Owner, Table, Tag, Value};
pub(crate) use parts::Parts;
pub(crate) use salvage::{Salvaged, salvage};

use self::names::Strings;
use self::reader::Source;
use self::sections::Sections;
use super::{Header, Layout, Section};
use crate::base::{Bytes, Error, Result, threads};
use crate::dialect::release;
use crate::ir::{Program, StrId, Tables};

/// How much of a file to decode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    Everything,
    /// What a program needs that is only retargeted and encoded afresh. Its ops' locations may be
    /// [passed through](super::call_stacks), so nothing may look at them. Ranges of lines and columns
    /// become points if it `narrows`. It can fail for an unusual file, and need not say why.
    Conversion {
        narrows: bool,
    },
    /// What a program needs that is about to be raised. The ops' call stacks are neither checked
    /// nor kept, most types come unversioned already, and the layout is of no use.
    Program,
    /// The same, but of a large module only a [sample] of the ops. The layout counts the others.
    /// Only the entry function and the first `listed` are sure to have their own names and types.
    Sample {
        listed: usize,
    },
}

impl Detail {
    /// A sample in which every function and every call has its name.
    pub(crate) const CALL_GRAPH: Detail = Detail::Sample { listed: usize::MAX };

    fn is_sample(self) -> bool {
        matches!(self, Detail::Sample { .. })
    }

    /// Whether the program will be written again, so that all of the file is checked.
    fn is_thorough(self) -> bool {
        matches!(self, Detail::Everything | Detail::Conversion { .. })
    }
}

pub(crate) fn decode(input: &Bytes, detail: Detail) -> Result<(Program, Header, Layout)> {
    let decoded = run(&Source::new(input, None), detail)?;
    // Opaque bytes may refer to entries that were skipped. Listing those needs the whole layout.
    if detail != Detail::Everything && !decoded.0.referents().is_empty() {
        return decode(input, Detail::Everything);
    }
    Ok(decoded)
}

/// Decodes, and tells `observer` of each field. The fields do not come in file order, and some come twice.
pub(crate) fn decode_observed(
    input: &Bytes,
    observer: &dyn Fn(Field),
) -> Result<(Program, Header, Layout)> {
    run(&Source::new(input, Some(observer)), Detail::Everything)
}

/// Decodes a file that [repeats locations](Layout::repeats_locations), to write it as it was.
pub(crate) fn decode_with_repeats(input: &Bytes) -> Result<(Program, Header, Layout)> {
    let mut source = Source::new(input, None);
    source.keeps_repeats = true;
    run(&source, Detail::Everything)
}

/// The header alone.
pub(crate) fn header(input: &Bytes) -> Result<Header> {
    sections::header(&mut Source::new(input, None).file()).map_err(|error| error.within(input))
}

/// The string table alone, which can be read whatever the other sections hold.
pub(crate) fn strings(input: &Bytes) -> Result<Vec<Bytes>> {
    let source = Source::new(input, None);
    let read = || {
        let mut file = source.file();
        sections::header(&mut file)?;
        Ok(Strings::read(Sections::read(file)?.required(Section::Strings)?, true)?.into_bytes())
    };
    read().map_err(|error: Error| error.within(input))
}

/// What has been decoded so far.
#[derive(Clone)]
struct Decoder {
    header: Header,
    /// Whether the file declares a later StableHLO, so that what has no row is new and not damage.
    is_later: bool,
    tables: Tables,
    layout: Layout,
    strings: Strings,
    /// The keys of the dialects' resources, which attributes refer to by position.
    resource_keys: Vec<StrId>,
}

fn run<'a>(source: &'a Source<'a>, detail: Detail) -> Result<(Program, Header, Layout)> {
    let read = || {
        let (mut decoder, sections) = open(source, detail)?;
        let resources = decoder.resources(&sections)?;
        let (sizes, entries) =
            (sections.required(Section::EntrySizes)?, sections.required(Section::Entries)?);
        let (ops, records) = (sections.required(Section::Ops)?, decoder.records(&sections)?);
        let is_whole = detail.is_sample() && !decoder.can_sample(ops.rest);
        let detail = if is_whole { Detail::Program } else { detail };
        let body = decoder.body([sizes, entries, ops], &records, detail)?;

        if threads::pay_for(body.ops.len()) {
            // Most of a large file is never looked at again, so it need not stay in memory.
            [sizes, entries, ops].iter().for_each(|it| source.bytes.share(it.rest).release());
        }

        let Decoder { header, tables, mut layout, .. } = decoder;
        let (input, base) = (source.bytes.clone(), ops.offset());
        let unknown = header.later_version().and_then(|it| unknown::survey(&tables, &layout, it));
        // Reading an unknown op's record as a list of indices is a guess, so no index may change.
        layout.has_opaque |= unknown.is_some();
        Ok((Program { tables, body, resources, input, base, unknown }, header, layout))
    };
    read().map_err(|error| damaged(error, source.bytes))
}

/// Reads the header, the frames of the sections, the strings and the names.
fn open<'a>(source: &'a Source<'a>, detail: Detail) -> Result<(Decoder, Sections<'a>)> {
    let mut file = source.file();
    let header = sections::header(&mut file)?;
    let sections = Sections::read(file)?;
    let strings = Strings::read(sections.required(Section::Strings)?, detail.is_thorough())?;
    let mut decoder = Decoder::new(header, strings);
    decoder.layout.sections = sections.order();
    decoder.dialects(sections.required(Section::Dialects)?)?;
    Ok((decoder, sections))
}

#[cold]
fn damaged(error: Error, input: &Bytes) -> Error {
    let advice = "the file is damaged; `vhlo hexdump` shows it up to this place";
    if error.help().is_some() { error } else { error.with_help(advice) }.within(input)
}

impl Decoder {
    fn new(header: Header, strings: Strings) -> Decoder {
        let (tables, layout, resource_keys) = Default::default();
        let is_later = header.later_version().is_some();
        Decoder { header, is_later, tables, layout, strings, resource_keys }
    }

    fn has(&self, feature: u8) -> bool {
        self.header.bytecode_version >= feature
    }
}

/// The error for a part of VHLO that has no row, such as "the op `vhlo.x_v9`", in a file that does
/// not declare a later version.
#[cold]
fn not_in_vhlo(part: &str) -> Error {
    Error::malformed(format!("{part} is in no StableHLO version up to {}", release::NEWEST))
}
