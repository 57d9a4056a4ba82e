//! A few words for any table entry, at a cost that does not depend on how large the entry is.

use std::fmt::Write;

use foldhash::HashMap;

use crate::base::IdVec;
use crate::ir::{Attr, AttrId, Child, Entry, Foreign, Location, Tables, Type, TypeId};
use crate::text;

/// The most bytes of a string that are shown, and about the most of an entry that is spelled out.
const SHOWN: usize = 256;

pub(crate) struct Briefs<'a> {
    tables: &'a Tables,
    /// About how many bytes each entry takes when it is spelled out.
    attr_sizes: IdVec<AttrId, usize>,
    type_sizes: IdVec<TypeId, usize>,
    known: HashMap<Entry, String>,
}

impl<'a> Briefs<'a> {
    pub(crate) fn new(tables: &'a Tables) -> Briefs<'a> {
        let mut briefs = Briefs {
            tables,
            attr_sizes: IdVec::filled(0, tables.attr_ids().len()),
            type_sizes: IdVec::filled(0, tables.type_ids().len()),
            known: HashMap::default(),
        };
        for entry in tables.entries() {
            let mut size = 1usize;
            tables.children(entry, |child| {
                size = size.saturating_add(match child {
                    Child::Str(string) => tables[*string].len(),
                    Child::Blob(blob) => tables[*blob].len(),
                    Child::Type(ty) => briefs.type_sizes[*ty],
                    Child::Attr(attr) => briefs.attr_sizes[*attr],
                });
            });
            match entry {
                Entry::Attr(id) => {
                    briefs.attr_sizes[id] = size.saturating_add(tables[id].numbers())
                }
                Entry::Type(id) => {
                    briefs.type_sizes[id] = size.saturating_add(tables[id].numbers())
                }
            }
        }
        briefs
    }

    /// Appends the words. Control characters from the input may be among them.
    pub(crate) fn push(&mut self, out: &mut String, entry: Entry) {
        // Most entries are of these two kinds, and are quicker to describe than to look up.
        if let Entry::Attr(attr) = entry {
            match self.tables[attr] {
                Attr::Location(_) => return self.location(out, attr),
                Attr::String(string) => return quote(out, &self.tables[string]),
                _ => {}
            }
        }
        out.push_str(self.text(entry));
    }

    pub(crate) fn text(&mut self, entry: Entry) -> &str {
        if !self.known.contains_key(&entry) {
            let text = match entry {
                Entry::Attr(attr) => self.attr(attr),
                Entry::Type(ty) => self.ty(ty),
            };
            self.known.insert(entry, without_versions(&text));
        }
        &self.known[&entry]
    }

    fn attr(&self, attr: AttrId) -> String {
        match &self.tables[attr] {
            Attr::Foreign(foreign) => self.foreign(foreign),
            _ if self.attr_sizes[attr] <= SHOWN => text::attr_text(self.tables, attr),
            Attr::Dense { ty, .. } => format!("dense<…> : {}", self.ty(*ty)),
            Attr::Type(ty) => self.ty(*ty),
            Attr::Array(items) => format!("[… {} items]", items.len()),
            Attr::Dictionary(entries) => format!("{{… {} keys}}", entries.len()),
            _ => "…".into(),
        }
    }

    fn ty(&self, ty: TypeId) -> String {
        match &self.tables[ty] {
            Type::Foreign(foreign) => self.foreign(foreign),
            _ if self.type_sizes[ty] <= SHOWN => text::type_text(self.tables, ty),
            Type::Function { inputs, results } => {
                format!("(… {} inputs) -> (… {} results)", inputs.len(), results.len())
            }
            _ => "…".into(),
        }
    }

    fn foreign(&self, foreign: &Foreign) -> String {
        match foreign.is_text {
            true => excerpt(&self.tables[foreign.bytes]),
            false => format!("(in the encoding of {})", excerpt(&self.tables[foreign.dialect])),
        }
    }

    /// The outermost name and the innermost line, if they are near the surface.
    fn location(&self, out: &mut String, mut attr: AttrId) {
        const STEPS: usize = 5;
        let (tables, start) = (self.tables, out.len());
        for _ in 0..STEPS {
            let is_first = out.len() == start;
            attr = match tables.as_location(attr) {
                Some(Location::Point { file, at } | Location::Range { file, start: at, .. }) => {
                    let file = file_name(tables.as_str(*file).unwrap_or_default());
                    let space = if is_first { "" } else { " " };
                    _ = write!(out, "{space}{file}:{}:{}", at.line, at.column);
                    return;
                }
                Some(Location::Name { name, child }) => {
                    if is_first {
                        quote(out, tables.as_str(*name).unwrap_or_default());
                    }
                    *child
                }
                Some(Location::CallSite { callee, .. }) => *callee,
                Some(Location::Fused { locations, .. }) if !locations.is_empty() => locations[0],
                _ if is_first => return out.push_str("unknown"),
                _ => return,
            };
        }
        out.push('…');
    }
}

/// `tensor<2xf32>` for `!vhlo.tensor_v1<2x!vhlo.f32_v1>`. What is in quotes stays.
fn without_versions(text: &str) -> String {
    const NOISE: [&str; 4] = ["!vhlo.", "#vhlo.", "#vhlo", "_v1"];
    let pieces = text.split('"').enumerate().map(|(index, piece)| {
        let noise = NOISE.iter().filter(|_| index % 2 == 0 && piece.contains("vhlo"));
        noise.fold(piece.to_owned(), |piece, noise| piece.replace(noise, ""))
    });
    pieces.collect::<Vec<_>>().join("\"")
}

/// The start of some text from the input.
pub(crate) fn excerpt(text: &[u8]) -> String {
    let start = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
    if text.len() > SHOWN { format!("{start}…") } else { start.into_owned() }
}

pub(super) fn quote(out: &mut String, text: &[u8]) {
    out.extend(["\"", &excerpt(text), "\""]);
}

/// The last component of a path.
pub(crate) fn file_name(path: &[u8]) -> String {
    let end = &path[path.len().saturating_sub(SHOWN)..];
    excerpt(end.rsplit(|byte| matches!(byte, b'/' | b'\\')).next().unwrap_or(end))
}
