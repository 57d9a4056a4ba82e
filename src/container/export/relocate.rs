//! Edits a flatbuffer without writing it anew.
//!
//! A vector that changes size moves all that follows it, and each offset that crosses it is
//! mended. Where a table has unknown fields, not all offsets are known, so nothing moves: a longer
//! vector goes to the end, and its old place is zeroed. A table gains or loses a field by taking
//! a new vtable, which also goes to the end.

use std::collections::{BTreeMap, HashMap};

use super::damaged;
use super::flatbuffer::{Field, Map, Table, WORD};
use crate::base::{Bytes, Error, Output, Result, limits};
use crate::container::splice::{Patch, splice};

pub(super) struct Editor<'a> {
    bytes: &'a Bytes,
    map: &'a Map,
    patches: Vec<Patch>,
    /// The new value of each scalar, by its position.
    scalars: BTreeMap<usize, Vec<u8>>,
    /// The tables whose set of fields changes, by their position.
    reshaped: BTreeMap<usize, Reshaped>,
    /// What follows the old bytes, from the next multiple of a word.
    appendix: Output,
    /// The offsets that now lead into the appendix: where each stands, and how far in it leads.
    redirected: HashMap<usize, usize>,
}

struct Reshaped {
    /// The new vtable's entries.
    places: Vec<u16>,
    /// The size of the old fields.
    size: usize,
    /// The new fields, which follow the old.
    added: Vec<u8>,
}

impl<'a> Editor<'a> {
    pub(super) fn new(bytes: &'a Bytes, map: &'a Map) -> Editor<'a> {
        let (patches, scalars, reshaped, appendix, redirected) = Default::default();
        Editor { bytes, map, patches, scalars, reshaped, appendix, redirected }
    }

    /// Gives a byte vector that the table has new content.
    pub(super) fn replace_bytes(&mut self, table: Table<'_>, field: Field, content: Output) {
        let Some((link, old)) = table.position_of(field).zip(table.bytes(field)) else { return };
        let mut place = old.start - WORD..old.end;
        let mut vector = Output::from((content.len() as u32).to_le_bytes().to_vec());
        vector.append(content);
        let len = if self.map.has_unknown_fields {
            if vector.len() > place.len() {
                self.append(link, std::mem::take(&mut vector));
            }
            place.len()
        } else {
            // Taking in the old padding gives the bytes that JAX would write for this module.
            let next = self.map.object_from(old.end).map_or(self.bytes.len(), |it| it.start);
            if next - old.end < WORD {
                place.end = next;
            }
            vector.len() + place.len().wrapping_sub(vector.len()) % WORD
        };
        pad(&mut vector, len);
        self.patches.push((place, vector));
    }

    /// Sets a scalar field, and adds it if the table lacks it.
    pub(super) fn set(&mut self, table: Table<'_>, field: Field, value: u32) -> Result<()> {
        let encoded = value.to_le_bytes();
        if table.number(field) == value {
            return Ok(());
        }
        if let Some(at) = table.position_of(field) {
            self.scalars.insert(at, encoded[..field.width()].to_vec());
            return Ok(());
        }
        let has_unknown_fields = self.map.has_unknown_fields;
        let reshaped = self.reshape(table);
        let place = (reshaped.size + reshaped.added.len()).next_multiple_of(WORD);
        let Some(entry) = u16::try_from(place).ok().filter(|_| !has_unknown_fields) else {
            let message = "a field cannot be added to a jax.export file with unknown fields";
            return Err(Error::unsupported(message)
                .at(table.position)
                .with_help("export it again"));
        };
        reshaped.added.resize(place - reshaped.size, 0);
        reshaped.added.extend(encoded);
        reshaped.place(field, entry);
        Ok(())
    }

    /// Adds `field`, stored in the first bytes of `other`.
    pub(super) fn alias(&mut self, table: Table<'_>, field: Field, other: Field) {
        let reshaped = self.reshape(table);
        reshaped.place(field, reshaped.places[other.slot]);
    }

    pub(super) fn remove(&mut self, table: Table<'_>, field: Field) {
        self.reshape(table).place(field, 0);
    }

    fn reshape(&mut self, table: Table<'_>) -> &mut Reshaped {
        self.reshaped.entry(table.position).or_insert_with(|| Reshaped {
            places: table.places().collect(),
            size: self.map.object_from(table.position).map_or(WORD, |it| it.len()),
            added: Vec::new(),
        })
    }

    fn append(&mut self, link: usize, object: Output) {
        self.redirected.insert(link, self.appendix.len());
        self.appendix.append(object);
        let len = self.appendix.len().next_multiple_of(WORD);
        pad(&mut self.appendix, len);
    }

    /// The new buffer, or `None` if nothing has changed.
    pub(super) fn finish(mut self) -> Result<Option<Output>> {
        for (position, mut reshaped) in std::mem::take(&mut self.reshaped) {
            self.append(position, reshaped.vtable().into());
            if !reshaped.added.is_empty() {
                reshaped.added.resize(reshaped.added.len().next_multiple_of(WORD), 0);
                let end = position + reshaped.size;
                self.patches.push((end..end, reshaped.added.into()));
            }
        }
        let scalars = std::mem::take(&mut self.scalars).into_iter();
        self.patches.extend(scalars.map(|(at, value)| (at..at + value.len(), value.into())));
        if self.patches.is_empty() && self.appendix.is_empty() {
            return Ok(None);
        }
        let end = self.mend_links()?;
        self.patches.sort_by_key(|(range, _)| (range.start, range.end));
        if let Some(pair) = self.patches.windows(2).find(|pair| pair[0].0.end > pair[1].0.start) {
            return Err(damaged(Error::malformed("two fields overlap").at(pair[1].0.start)));
        }
        let mut output = splice(self.bytes, self.patches);
        if let Some(output) = output.as_mut().filter(|_| !self.appendix.is_empty()) {
            pad(output, end);
            output.append(self.appendix);
        }
        Ok(output)
    }

    /// Patches every offset, so that a field that overlaps one is noticed.
    /// Returns where the appendix starts.
    fn mend_links(&mut self) -> Result<usize> {
        self.patches.sort_by_key(|(range, _)| range.end);
        let mut growth = vec![(0, 0)];
        for (range, piece) in &self.patches {
            let so_far = growth[growth.len() - 1].1;
            growth.push((range.end, so_far + piece.len() as i64 - range.len() as i64));
        }
        let moved = |at: usize| at as i64 + growth[growth.partition_point(|it| it.0 <= at) - 1].1;
        let end = (moved(self.bytes.len()) as usize).next_multiple_of(WORD);
        if end + self.appendix.len() > limits::SERIALIZED {
            return Err(Error::unsupported("the result is over 2 GiB, which no flatbuffer can be")
                .with_help("pass the weights as arguments, not as constants"));
        }
        for link in &self.map.links {
            let redirected = self.redirected.get(&link.at).map(|offset| (end + offset) as i64);
            let distance = redirected.unwrap_or_else(|| moved(link.target)) - moved(link.at);
            let value = (if link.is_vtable { -distance } else { distance } as i32).to_le_bytes();
            self.patches.push((link.at..link.at + WORD, value.to_vec().into()));
        }
        Ok(end)
    }
}

impl Reshaped {
    fn place(&mut self, field: Field, place: u16) {
        self.places.resize(self.places.len().max(field.slot + 1), 0);
        self.places[field.slot] = place;
    }

    fn vtable(&self) -> Vec<u8> {
        let sizes = [4 + 2 * self.places.len(), self.size + self.added.len()].map(|it| it as u16);
        sizes.iter().chain(&self.places).flat_map(|entry| entry.to_le_bytes()).collect()
    }
}

/// Fills `output` up to `len` with zeros.
fn pad(output: &mut Output, len: usize) {
    let missing = len - output.len();
    output.tail().extend(std::iter::repeat_n(0, missing));
}
