//! The strings, types, attributes and heads of a module.
//!
//! Entries are never removed, only locations are ever changed, and an entry's children always come
//! before it. A pass over [`Tables::entries`] therefore needs no recursion.

use std::ops::{Index, Range};

use super::extent::{Extent, Measure, Totals};
use super::intern::{ByteTable, Interner};
use super::location::Locations;
use super::{Attr, AttrId, BlobId, Child, Entry, Head, HeadId, StrId, Type, TypeId};
use crate::base::{Bytes, Id, IdRange, IdVec, Result};

#[derive(Clone, Debug, Default)]
pub(crate) struct Tables {
    strings: ByteTable<StrId>,
    blobs: ByteTable<BlobId>,
    types: Interner<TypeId, Row<Type>>,
    /// Strings and locations are not in its index, but in the next two.
    pub(super) attrs: Interner<AttrId, Row<Attr>>,
    /// The builtin and the VHLO attribute for each string.
    string_attrs: IdVec<StrId, [Option<AttrId>; 2]>,
    pub(super) locations: Locations,
    heads: Interner<HeadId, Head>,
    /// For each type, how many attributes there were when it was added.
    attrs_before: Vec<u32>,
    totals: Totals,
}

/// A type or an attribute in its table.
#[derive(Clone, Debug)]
pub(super) struct Row<T> {
    pub(super) value: T,
    pub(super) vhlo: bool,
    pub(super) extent: Extent,
}

impl<T: PartialEq> Row<T> {
    fn unmeasured((value, vhlo): (T, bool)) -> Row<T> {
        Row { value, vhlo, extent: Extent::default() }
    }

    fn holds((value, vhlo): &(T, bool), row: &Row<T>) -> bool {
        row.vhlo == *vhlo && row.value == *value
    }
}

impl Tables {
    /// Interns a copy of `bytes`.
    pub(crate) fn str(&mut self, bytes: impl AsRef<[u8]>) -> StrId {
        self.strings.intern(bytes.as_ref(), || bytes.as_ref().to_vec().into())
    }

    /// Interns a part of `input` without copying it.
    #[inline]
    pub(crate) fn shared_str(&mut self, input: &Bytes, part: Range<usize>) -> StrId {
        self.strings.intern(&input[part.clone()], || input.slice(part.clone()))
    }

    /// The id of a string that has been interned. One of several kilobytes may be missed.
    #[inline]
    pub(crate) fn find_str(&self, bytes: &[u8]) -> Option<StrId> {
        self.strings.find(bytes)
    }

    /// The same for a builtin string attribute.
    #[inline]
    pub(crate) fn find_string(&self, bytes: &[u8]) -> Option<AttrId> {
        self.string_attrs.get(self.find_str(bytes)?.index())?[0]
    }

    pub(crate) fn blob(&mut self, bytes: impl Into<Bytes>) -> BlobId {
        let bytes = bytes.into();
        self.blobs.intern(&bytes, || bytes.clone())
    }

    /// Interns an unversioned type.
    pub(crate) fn ty(&mut self, ty: Type) -> TypeId {
        self.type_in(false, ty)
    }

    /// Interns a VHLO type, which must have a twin, or an unversioned one.
    pub(crate) fn type_in(&mut self, vhlo: bool, ty: Type) -> TypeId {
        let (id, new) = self.types.intern((ty, vhlo), Row::holds, Row::unmeasured);
        if new {
            self.types.values[id].extent = self.measure(id.into(), self[id].numbers());
            self.attrs_before.push(self.attrs.values.len() as u32);
        }
        id
    }

    /// Interns an unversioned attribute.
    pub(crate) fn attr(&mut self, attr: Attr) -> AttrId {
        self.attr_in(false, attr)
    }

    /// Interns a VHLO attribute, which must have a twin, or an unversioned one.
    pub(crate) fn attr_in(&mut self, vhlo: bool, attr: Attr) -> AttrId {
        let (id, new) = match attr {
            Attr::String(string) => return self.string_attr(vhlo, string),
            Attr::Location(location) => return self.location(location),
            attr => self.attrs.intern((attr, vhlo), Row::holds, Row::unmeasured),
        };
        if new {
            self.attrs.values[id].extent = self.measure(id.into(), self[id].numbers());
        }
        id
    }

    #[inline]
    pub(crate) fn string_attr(&mut self, vhlo: bool, string: StrId) -> AttrId {
        if self.string_attrs.len() <= string.index() {
            self.string_attrs.resize(string.index() + 1, [None; 2]);
        }
        *self.string_attrs[string][usize::from(vhlo)].get_or_insert_with(|| {
            let mut measure = Measure::new(0);
            measure.add_child(Extent::of_bytes(self.strings.values()[string].len()));
            let (value, extent) = (Attr::String(string), self.totals.add(measure));
            self.attrs.values.add(Row { value, vhlo, extent })
        })
    }

    pub(crate) fn head(&mut self, head: Head) -> HeadId {
        let (id, new) = self.heads.intern(head, |a, b| a == b, |head| head);
        if new {
            self.totals.add_head(self.spelled_head_size(id));
        }
        id
    }

    pub(crate) fn reserve_strings(&mut self, more: usize) {
        self.strings.reserve(more);
    }

    pub(crate) fn reserve_heads(&mut self, more: usize) {
        // Raising or retargeting adds one for each.
        self.heads.reserve(2 * more);
    }

    pub(crate) fn reserve_entries(&mut self, attrs: usize, types: usize) {
        // Raising adds a twin for each type, and room that stays unused costs nothing.
        self.types.reserve(2 * types);
        self.attrs.values.reserve(2 * attrs);
    }

    #[inline]
    pub(crate) fn is_vhlo(&self, entry: impl Into<Entry>) -> bool {
        match entry.into() {
            Entry::Type(ty) => self.types.values[ty].vhlo,
            Entry::Attr(attr) => self.attrs.values[attr].vhlo,
        }
    }

    /// All types and attributes, each after its children.
    pub(crate) fn entries(&self) -> impl DoubleEndedIterator<Item = Entry> {
        let (types, attrs) = (self.type_ids(), self.attr_ids());
        let before = move |ty| self.attrs_before.get(ty).map_or(attrs.len(), |&len| len as usize);
        (0..=types.len()).flat_map(move |ty| {
            let attrs = ty.checked_sub(1).map_or(0, before)..before(ty);
            attrs.map(|attr| Entry::Attr(Id::new(attr))).chain(types.get(ty).map(Entry::Type))
        })
    }

    #[inline]
    pub(crate) fn children(&self, entry: Entry, visit: impl FnMut(Child<'_>)) {
        match entry {
            Entry::Type(ty) => self[ty].children(visit),
            Entry::Attr(attr) => self[attr].children(visit),
        }
    }

    pub(crate) fn strings(&self) -> &IdVec<StrId, Bytes> {
        self.strings.values()
    }

    pub(super) fn blobs(&self) -> &IdVec<BlobId, Bytes> {
        self.blobs.values()
    }

    pub(crate) fn type_ids(&self) -> IdRange<TypeId> {
        self.types.values.ids()
    }

    pub(crate) fn attr_ids(&self) -> IdRange<AttrId> {
        self.attrs.values.ids()
    }

    pub(crate) fn head_ids(&self) -> IdRange<HeadId> {
        self.heads.values.ids()
    }

    /// Fails if any entry so far is too deep to recurse on, or too large to spell out. A reader
    /// calls this before anything does either.
    #[inline]
    pub(crate) fn check_limits(&self) -> Result<()> {
        self.totals.check(self.strings.total + self.blobs.total)
    }

    /// About how many bytes an entry takes with its children spelled out.
    pub(crate) fn spelled_size(&self, entry: Entry) -> u64 {
        match entry {
            Entry::Type(ty) => self.types.values[ty].extent.bytes(),
            Entry::Attr(attr) => self.attrs.values[attr].extent.bytes(),
        }
    }

    pub(super) fn spelled_head_size(&self, head: HeadId) -> u64 {
        self[head].attrs().map(|attr| self.spelled_size(attr.into())).sum()
    }

    #[inline]
    fn measure(&mut self, entry: Entry, numbers: usize) -> Extent {
        let mut measure = Measure::new(numbers);
        self.children(entry, |child| {
            measure.add_child(match child {
                Child::Str(string) => Extent::of_bytes(self[*string].len()),
                Child::Blob(blob) => Extent::of_bytes(self[*blob].len()),
                Child::Type(ty) => self.types.values[*ty].extent,
                Child::Attr(attr) => self.attrs.values[*attr].extent,
            })
        });
        self.totals.add(measure)
    }
}

macro_rules! lookups {
    ($($id:ty => $output:ty: |$tables:ident, $key:ident| $value:expr;)*) => {$(
        impl Index<$id> for Tables {
            type Output = $output;

            #[inline]
            fn index(&self, $key: $id) -> &$output {
                let $tables = self;
                &$value
            }
        }
    )*};
}

lookups! {
    StrId => [u8]: |tables, id| tables.strings.values()[id];
    BlobId => Bytes: |tables, id| tables.blobs.values()[id];
    TypeId => Type: |tables, id| tables.types.values[id].value;
    AttrId => Attr: |tables, id| tables.attrs.values[id].value;
    HeadId => Head: |tables, id| tables.heads.values[id];
}
