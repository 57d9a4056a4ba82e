//! Reading a large module a few functions at a time.
//!
//! A function's body lies behind its length, and a table entry behind its offset. So a *part* can be
//! decoded alone, with only the entries that it names, into a small program of its own. Parts need
//! no lock and little memory, and the first is ready long before the whole would be.

use std::ops::Range;
use std::sync::Arc;

use super::directory::Directory;
use super::entries::Entries;
use super::ops::{self, Choice, Sizes};
use super::outline::Outline;
use super::reader::{Reader, Source};
use super::sections::{self, Sections};
use super::{Decoder, Detail, open};
use crate::base::{Bytes, Result, threads};
use crate::bytecode::Section;
use crate::dialect::OpKind;
use crate::ir::{Name, Program};

/// How many bytes of the IR section a part has at least. That is about 8,000 ops, whose tables and
/// text stay in the CPU's cache.
const PART: usize = if cfg!(fuzzing) { 64 } else { 96 << 10 };
/// Each part costs a little for every entry of the file, so larger files have larger parts.
const MOST_PARTS: usize = 256;

/// A module that can be read in parts, with the same outcome as in one piece.
pub(crate) struct Parts {
    file: File,
    /// The ops directly in the module, as offsets in the IR section. A last one marks its end.
    starts: Vec<usize>,
    /// Each part, as positions in `starts`.
    runs: Vec<Range<usize>>,
}

impl Parts {
    /// The parts, and the module with no op in it. It gives `None` for a module that is small,
    /// damaged, or holds anything out of the ordinary.
    pub(crate) fn of(input: &Bytes) -> Option<(Parts, Program)> {
        Parts::scan(input, None)
    }

    /// The module with only the function `name` in it, if it has that and can be read in parts.
    pub(crate) fn function(input: &Bytes, name: &[u8]) -> Option<Program> {
        Parts::scan(input, Some(name)).map(|(_, program)| program)
    }

    fn scan(input: &Bytes, function: Option<&[u8]>) -> Option<(Parts, Program)> {
        let file = File::open(input)?;
        let scanned = file.with_reader(|reader| Ok(reader.scan(function)));
        let (starts, runs, program) = scanned.ok()??;
        Some((Parts { file, starts, runs }, program))
    }

    pub(crate) fn len(&self) -> usize {
        self.runs.len()
    }

    /// Gives `work` each part that `next` names, inside a copy of the module op, until one is past
    /// the last.
    pub(crate) fn read_each(
        &self,
        next: &dyn Fn() -> usize,
        mut work: impl FnMut(Program) -> Result<()>,
    ) -> Result<()> {
        self.file.with_reader(|reader| {
            std::iter::from_fn(|| self.runs.get(next())).try_for_each(|run| {
                let part = reader.read(self.starts[run.start]..self.starts[run.end]);
                work(part.map_err(|error| super::damaged(error, &self.file.input))?)
            })
        })
    }
}

/// What all threads share: the file, its names, and where its strings and entries lie.
struct File {
    input: Bytes,
    decoder: Decoder,
    directory: Arc<Directory>,
}

impl File {
    /// Gives `None` if the module is too small for parts, or has resources or unknown ops.
    fn open(input: &Bytes) -> Option<File> {
        let source = Source::new(input, None);
        let (mut decoder, sections) = open(&source, Detail::Program).ok()?;
        let is_known = decoder.layout.op_names.iter().all(|it| matches!(it.name, Name::Known(_)));
        if sections.get(Section::Ops)?.rest.len() < 2 * PART
            || decoder.is_later
            || !is_known
            || decoder.resources(&sections).ok()?.iter().any(|group| !group.resources.is_empty())
        {
            return None;
        }
        let (sizes, entries) =
            (sections.get(Section::EntrySizes)?, sections.get(Section::Entries)?);
        let directory = Directory::read(&decoder, sizes, entries).ok()?.into();
        Some(File { input: input.clone(), decoder, directory })
    }

    fn with_reader<T>(&self, work: impl FnOnce(&mut PartReader<'_, '_>) -> Result<T>) -> Result<T> {
        let (source, mut decoder) = (Source::new(&self.input, None), self.decoder.clone());
        let mut file = source.file();
        let sections = sections::header(&mut file).and_then(|_| Sections::read(file))?;
        let (section, records) = (sections.required(Section::Ops)?, decoder.records(&sections)?);
        let sizes = decoder.sizes(sections.required(Section::EntrySizes)?, records.len())?;
        let (directory, entries) = (self.directory.clone(), sections.required(Section::Entries)?);
        let entries = Entries::new(&mut decoder, directory, entries, Detail::Program);
        work(&mut PartReader { entries, section, records: &records, sizes })
    }
}

/// What one thread reads parts with.
struct PartReader<'a, 'd> {
    entries: Entries<'a, 'd>,
    section: Reader<'a>,
    records: &'d [Reader<'a>],
    sizes: Sizes,
}

impl PartReader<'_, '_> {
    /// The starts and the runs of the parts, and the module with no op but `function` in it.
    fn scan(
        &mut self,
        function: Option<&[u8]>,
    ) -> Option<(Vec<usize>, Vec<Range<usize>>, Program)> {
        let Outline { ops, starts } = Outline::read(self.section, self.sizes)?;
        let runs = threads::runs(&starts, PART.max(self.section.rest.len() / MOST_PARTS));
        let root = ops.heads[ops.body[ops.body.root()].head].0.name as usize;
        let root = self.entries.decoder.layout.op_names[root].name;
        let is_module = matches!(root, Name::Known(it) if it.kind == OpKind::Module);
        (is_module && runs.len() > 1 && self.entries.are_plain()).then_some(())?;
        let mut bytes = starts[0]..starts[0];
        if let Some(name) = function {
            let outline = self.link(ops).ok()?;
            let start = outline.body[outline.functions().find(|it| it.name == name)?.op].offset;
            bytes = start as usize..start as usize + 1;
        }
        Some((starts, runs, self.read(bytes).ok()?))
    }

    /// The module with only the ops that start in these bytes of the section.
    fn read(&mut self, bytes: Range<usize>) -> Result<Program> {
        self.link(ops::read(self.section, self.sizes, Choice::Run { bytes }, None)?)
    }

    fn link(&mut self, raw: ops::RawOps) -> Result<Program> {
        let (input, base) = (self.section.source.bytes.clone(), self.section.offset());
        let body = self.entries.link(raw, self.records, base)?;
        let tables = self.entries.start_afresh();
        Ok(Program { tables, body, resources: Vec::new(), input, base, unknown: None })
    }
}
