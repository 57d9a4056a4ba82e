//! Finds the functions that ops name, in a call or in any attribute.

use foldhash::HashMap;

use super::{Attr, AttrId, Edge, Entry, FunctionId, Head, HeadId, OpId, Program, Tables};
use crate::base::{Error, IdVec, Memo, Result, limits};
use crate::dialect::OpKind;
use crate::dialect::Via;

pub(super) struct Scanner<'a, 'n> {
    program: &'a Program,
    by_name: &'n HashMap<&'a [u8], FunctionId>,
    mentions: Memo<AttrId, bool>,
    /// The functions that an attribute names by itself.
    named: HashMap<AttrId, Vec<FunctionId>>,
    heads: IdVec<HeadId, Option<Vec<Reference<'a>>>>,
    steps: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reference<'a> {
    To(FunctionId, Via),
    Missing(&'a [u8]),
}

impl<'a, 'n> Scanner<'a, 'n> {
    pub(super) fn new(
        program: &'a Program,
        by_name: &'n HashMap<&'a [u8], FunctionId>,
    ) -> Scanner<'a, 'n> {
        let (mentions, named) = Default::default();
        let heads = IdVec::filled(None, program.tables.head_ids().len());
        Scanner { program, by_name, mentions, named, heads, steps: 0 }
    }

    /// Whether an attribute names a function, at any depth. Very few do.
    fn mentions(&mut self, attr: AttrId) -> bool {
        if let Some(found) = self.mentions.get(attr) {
            return found;
        }
        let (tables, find) = (&self.program.tables, |name: &[u8]| self.by_name.get(name).copied());
        let own: Vec<_> = match &tables[attr] {
            Attr::String(string) => find(&tables[*string]).into_iter().collect(),
            Attr::Foreign(foreign) if foreign.is_text => {
                symbols_in(&tables[foreign.bytes]).filter_map(find).collect()
            }
            _ => Vec::new(),
        };
        let mut found = !own.is_empty();
        self.named.extend(found.then_some((attr, own)));
        values_in(tables, attr, |child| found |= self.mentions(child));
        self.mentions.set(attr, found)
    }

    /// The functions that `ops` name, and the names that they call and that no function has.
    pub(super) fn scan(
        &mut self,
        ops: impl Iterator<Item = OpId>,
    ) -> Result<(Vec<Edge>, Vec<&'a [u8]>)> {
        let (mut edges, mut missing) = (Vec::<Edge>::new(), Vec::new());
        let mut seen = HashMap::default();
        for op in ops {
            let head = self.program.body[op].head;
            if self.heads[head].as_ref().is_some_and(Vec::is_empty) {
                continue;
            }
            let references = match self.heads[head].take() {
                Some(references) => references,
                None => self.references(&self.program.tables[head])?,
            };
            self.spend(references.len().saturating_sub(1))?;
            for &reference in &references {
                let position = *seen.entry(reference).or_insert_with(|| {
                    match reference {
                        Reference::To(callee, via) => edges.push(Edge { callee, via, count: 0 }),
                        Reference::Missing(name) => missing.push(name),
                    }
                    edges.len()
                });
                if let Reference::To(..) = reference {
                    edges[position - 1].count += 1;
                }
            }
            self.heads[head] = Some(references);
        }
        Ok((edges, missing))
    }

    fn references(&mut self, head: &Head) -> Result<Vec<Reference<'a>>> {
        let tables = &self.program.tables;
        let (kind, (named, others)) = (tables.family_of(head), tables.split_properties(head));
        let properties = named.into_iter().map(|(name, attr)| (via(kind, name), attr));
        let mut references = Vec::new();
        for (via, attr) in
            properties.chain(others.into_iter().map(|attr| (Some(Via::Attribute), attr)))
        {
            let Some(via) = via else { continue };
            if via != Via::Attribute {
                let symbols = tables.as_array(attr).unwrap_or(std::slice::from_ref(&attr));
                self.spend(symbols.len().saturating_sub(1))?;
                references.extend(symbols.iter().filter_map(|&it| tables.as_symbol(it)).map(
                    |name| {
                        let callee = self.by_name.get(name);
                        callee
                            .map_or(Reference::Missing(name), |&callee| Reference::To(callee, via))
                    },
                ));
                continue;
            }
            let mut pending = vec![attr];
            while let Some(attr) = pending.pop() {
                if self.mentions(attr) {
                    let (named, waiting) = (self.named.get(&attr), pending.len());
                    let named = named.map_or(&[][..], Vec::as_slice);
                    references.extend(named.iter().map(|&callee| Reference::To(callee, via)));
                    values_in(tables, attr, |child| pending.push(child));
                    self.spend(named.len() + pending.len() - waiting)?;
                }
            }
        }
        Ok(references)
    }

    /// Many ops can share one long list of names, which would take quadratic time and memory.
    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps as u64;
        if self.steps > limits::REFERENCES {
            let limit = limits::REFERENCES;
            return Err(Error::unsupported(format!(
                "lists of functions hold more than {limit} names"
            )));
        }
        Ok(())
    }
}

/// The kind of reference that this property makes if it names a function. An op's own name makes none.
fn via(kind: Option<OpKind>, property: &str) -> Option<Via> {
    match (kind.and_then(|kind| kind.def().callee), property) {
        (Some((field, via)), _) if field == property => Some(via),
        (_, "sym_name" | "sym_visibility" | "name") => None,
        _ => Some(Via::Attribute),
    }
}

/// Visits the attributes in `attr` that could be or hold the name of a function.
fn values_in(tables: &Tables, attr: AttrId, mut visit: impl FnMut(AttrId)) {
    match &tables[attr] {
        Attr::Location(_) => {}
        Attr::Dictionary(entries) => {
            let named = entries.iter().filter(|(key, _)| !is_label(tables.as_str(*key)));
            named.for_each(|(_, value)| visit(*value));
        }
        _ => tables.children(attr.into(), |child| {
            if let Some(Entry::Attr(child)) = child.entry() {
                visit(child);
            }
        }),
    }
}

/// The attributes that hold a name from Python. If it equals the name of a function, that is chance.
pub(crate) const LABELS: [&str; 3] = ["jax.arg_info", "jax.result_info", "jax.global_constant"];

pub(crate) fn is_label(key: Option<&[u8]>) -> bool {
    LABELS.iter().any(|label| Some(label.as_bytes()) == key)
}

/// What follows each `@` in the text of an attribute that has no row.
fn symbols_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'@').skip(1).filter_map(|rest| match rest {
        [b'"', quoted @ ..] => quoted.split(|&byte| byte == b'"').next(),
        _ => rest.split(|byte| !byte.is_ascii_alphanumeric() && !b"_$.-".contains(byte)).next(),
    })
}
