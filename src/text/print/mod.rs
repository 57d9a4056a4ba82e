//! Prints a program in either form, valid or not.
//!
//! Three passes run before any text is written: they choose each op's [`form`], assign the
//! [`names`] of values, and [`survey`] the program for aliases. Then the text is streamed in
//! blocks, through a [`pipe`] if the module is large. A module that is read in parts is also
//! printed in parts, on several threads.

mod aliases;
mod attributes;
mod custom;
mod each;
mod elements;
mod form;
mod names;
mod op;
mod pipe;
mod records;
mod resources;
mod sink;
mod structured;
mod survey;
#[cfg(test)]
mod tests;
mod types;
mod writer;

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use self::aliases::Aliases;
pub(crate) use self::aliases::LONGEST_INLINE_TUPLE;
pub(crate) use self::each::print_each;
use self::form::Forms;
use self::names::Names;
pub(crate) use self::names::ValueNames;
use self::op::Printer;
pub(crate) use self::pipe::Next;
use self::pipe::pipe;
use self::sink::{Drain, Sink};
use self::survey::survey;
use self::writer::Writer;
use crate::base::{Error, IdVec, Result, threads};
use crate::ir::{AttrId, Entry, OpId, Program, Tables, TypeId};

/// What to print, and how.
#[derive(Clone, Debug, Default)]
pub(crate) struct Style {
    /// Whether every op takes the generic form.
    pub(crate) generic: bool,
    pub(crate) locations: bool,
    /// Leaves out the data of tensors with more elements than this, unless all are the same.
    pub(crate) elide: Option<u64>,
    /// The name of the one function to print.
    pub(crate) function: Option<String>,
}

/// The size of an input from which a second thread is worth starting, however few ops it has.
const WORTH_A_THREAD: usize = 256 << 10;

/// Prints the program. If it holds anything that has no textual form, this fails before it writes.
/// The exception is a program from a later StableHLO, whose unknown parts are shown as stored.
pub(crate) fn print(program: &Program, style: &Style, out: &mut dyn io::Write) -> Result<()> {
    let root = root_op(program, style.function.as_deref())?;
    let (names, surveyed) = threads::join(
        program.body.ops.len(),
        || Names::new(program, style.generic),
        || {
            program.check_text_size(program.text_size(style.locations))?;
            let forms = Forms::new(program, style.generic);
            survey(program, &forms, style, root).map(|found| (forms, found))
        },
    );
    let (forms, (aliases, resources)) = surveyed?;
    let produce = |next: Next<'_>, drain: Drain<'_>| {
        next();
        let mut w = writer(program, style, &aliases, drain);
        if let Some(unknown) = &program.unknown {
            w.put(super::unknown::comment(unknown.version));
        }
        w.definitions(&aliases.before);
        let mut printer = Printer::new(w, program, &forms, &names, style.locations);
        printer.op(root);
        printer.w.definitions(&aliases.after);
        printer.w.resources(program, &resources);
        Ok(printer.w.out.finish()?)
    };
    let is_large = threads::pay_for(program.body.descendants(root).len())
        || program.input.len() >= WORTH_A_THREAD;
    pipe(usize::from(is_large), &produce, out)
}

/// A callback that receives one part of a module, already raised.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&Program) -> Result<()>;

/// Prints the ops that are directly in the modules which `read` visits, as the inside of one module.
/// `read` runs on `count` threads, and visits each part that its [`Next`] names.
///
/// No part knows of the others, so the style must be the custom form without locations, and nothing
/// gets an alias.
pub(crate) fn print_parts(
    count: usize,
    read: &(impl Fn(Next<'_>, Visit<'_>) -> Result<()> + Sync),
    style: &Style,
    out: &mut dyn io::Write,
) -> Result<()> {
    let (aliases, total) = (Aliases::default(), AtomicU64::new(0));
    let produce = |next: Next<'_>, drain: Drain<'_>| {
        read(next, &mut |part| {
            let size = part.text_size(false);
            part.check_text_size(size.saturating_add(total.fetch_add(size, Ordering::Relaxed)))?;
            let (forms, names) = (Forms::new(part, false), Names::new(part, false));
            let w = writer(part, style, &aliases, drain);
            let mut printer = Printer::new(w, part, &forms, &names, false);
            printer.depth = 1;
            part.body.children(part.body.root()).for_each(|op| printer.op(op));
            printer.w.out.finish()?;
            // An empty block ends the part.
            Ok(drain(&mut Vec::new())?)
        })
    };
    pipe(count, &produce, out)
}

fn writer<'a>(
    program: &'a Program,
    style: &Style,
    aliases: &'a Aliases,
    drain: Drain<'a>,
) -> Writer<'a> {
    let mut w = Writer::new(Sink::new(drain), &program.tables, aliases);
    w.elide = style.elide;
    w.type_texts = IdVec::filled(None, program.tables.type_ids().len());
    w
}

/// The function of that name, or without one the whole module.
pub(crate) fn root_op(program: &Program, function: Option<&str>) -> Result<OpId> {
    let Some(name) = function else { return Ok(program.body.root()) };
    let found = program.functions().find(|function| function.name == name.as_bytes());
    found.map(|function| function.op).ok_or_else(|| {
        Error::usage(format!("the module has no function `{}`", name.escape_debug()))
            .with_help("`vhlo info` lists the functions")
    })
}

impl Writer<'_> {
    /// `#loc1 = loc(…)`, a line for each entry.
    fn definitions(&mut self, entries: &[Entry]) {
        for &entry in entries {
            if self.has_failed() {
                break;
            }
            self.alias(entry);
            self.put(" = ");
            match entry {
                Entry::Type(ty) => self.spell_type(ty),
                Entry::Attr(attr) => self.spell_attr(attr),
            }
            self.put("\n").flush();
        }
    }
}

/// A type in full, with no aliases.
pub(crate) fn type_text(tables: &Tables, ty: TypeId) -> String {
    text(tables, |w| w.ty(ty))
}

/// An attribute in full, with no aliases. Only a huge location is cut short, with `...`.
pub(crate) fn attr_text(tables: &Tables, attr: AttrId) -> String {
    text(tables, |w| w.attr(attr))
}

/// An attribute for a message: as [`attr_text`] has it, but without the data of long tensors.
pub(crate) fn brief_attr_text(tables: &Tables, attr: AttrId) -> String {
    let text = text(tables, |w| {
        w.elide = Some(8);
        w.attr(attr);
    });
    text.replace("dense_resource<__elided__>", "dense<…>")
}

fn text(tables: &Tables, write: impl FnOnce(&mut Writer<'_>)) -> String {
    let aliases = Aliases::default();
    let mut w = Writer::new(Sink::default(), tables, &aliases);
    write(&mut w);
    String::from_utf8(w.out.buffer).expect("what is not UTF-8 is escaped")
}
