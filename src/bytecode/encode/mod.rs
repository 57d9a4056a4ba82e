//! From a [`Program`] to bytes. There is one encoder, and [`Keep`] says how it numbers things.
//! Nothing is copied from the input but strings, tensor data and what has no row.

mod attributes;
mod entries;
mod heads;
mod names;
mod numbering;
mod ops;
mod order;
mod records;
mod regions;
mod resources;
mod sections;
mod types;
mod use_orders;
mod writer;

use self::names::Strings;
use self::numbering::Numbering;
use self::regions::Regions;
use super::call_stacks::CallStacks;
use super::codes::since;
use super::{Header, Layout, Section};
use crate::base::{Error, Output, Result, limits, threads};
use crate::ir::{Program, Tables};

/// How much of the layout that a program was decoded from stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    /// All of it, so that the same bytes come out. The program and header must be unchanged.
    Everything,
    /// Only what the program's meaning depends on. The tables are in the order that the reference
    /// would choose, unless opaque bytes hold indices: then old entries stay and new ones follow.
    Meaning,
    /// The same, but a builtin type is written as text if older readers do not know its code.
    MeaningForOldReaders,
}

/// What the sections are written from.
struct Encoder<'a> {
    tables: &'a Tables,
    call_stacks: &'a CallStacks,
    header: &'a Header,
    numbering: &'a Numbering,
    strings: Strings<'a>,
    /// Whether everything is written as it was read, and not as the reference would write it.
    as_read: bool,
}

/// `layout` is the default for a program that was not decoded. The tables gain the dictionaries
/// that the bytecode version needs.
pub(crate) fn encode(
    program: &mut Program,
    header: &Header,
    layout: &Layout,
    keep: Keep,
) -> Result<Output> {
    let remade = use_orders::remade(&program.tables, header);
    let Program { tables, body, resources, .. } = program;
    let (body, as_read) = (&*body, keep == Keep::Everything);
    let ((regions, derived), planned) = threads::join(
        body.ops.len(),
        || match as_read {
            true => (Regions::of(body, Some(&layout.isolated)), None),
            false => (Regions::of(body, None), Some(use_orders::derive(body, &remade))),
        },
        || {
            let plans = heads::plan(tables, body, header, layout, keep)?;
            Ok((Numbering::new(tables, body, resources, &plans, layout, keep), plans))
        },
    );
    let (numbering, plans) = planned.map_err(|(op, error)| program.blame(op, error))?;
    limits::check_dialects(numbering.layout.dialects.len())?;

    let Program { tables, body, .. } = &*program;
    let (numbering, call_stacks) = (&numbering, &layout.call_stacks);
    let with = |strings| Encoder { tables, call_stacks, header, numbering, strings, as_read };
    let use_orders = derived.as_ref().unwrap_or(&layout.use_orders);
    let (of_ops, mut encoder) =
        (with(Strings::new(tables, &[])), with(Strings::new(tables, &numbering.layout.strings)));
    // Strings are numbered by first use, so this order matters. Ops name none.
    let write_tables =
        || Ok::<_, Error>((encoder.dialects()?, encoder.entries(), encoder.resources()?));
    let ((ops, properties), named) = of_ops.ops(body, &plans, &regions, use_orders, write_tables);
    let (dialects, (entry_sizes, entries), resources) = named?;

    let mut contents = vec![
        (Section::Dialects, dialects.into()),
        (Section::EntrySizes, entry_sizes.into()),
        (Section::Entries, entries),
        (Section::Ops, ops),
        (Section::ResourceSizes, resources.sizes.into()),
        (Section::Resources, resources.data),
        (Section::Strings, encoder.strings.section()),
    ];
    contents
        .extend(of_ops.has(since::PROPERTIES).then(|| (Section::Properties, properties.into())));
    let canonical = Section::CANONICAL.map(|section| (section, None));
    let order = if as_read { &layout.sections[..] } else { &canonical };
    Ok(sections::file(header, order, contents, resources.alignment))
}

impl Encoder<'_> {
    fn has(&self, feature: u8) -> bool {
        self.header.bytecode_version >= feature
    }
}
