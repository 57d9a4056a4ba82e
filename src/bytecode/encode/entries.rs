//! The tables of attributes and types: one section has their sizes, and another their bytes.

use super::Encoder;
use super::writer::Writer;
use crate::base::Output;
use crate::bytecode::call_stacks::Piece;
use crate::bytecode::codes::attr;
use crate::bytecode::layout::{Form, Stored};
use crate::ir::{Attr, AttrId, BlobId, Entry, Foreign, Type, TypeId};

impl Encoder<'_> {
    pub(super) fn entries(&mut self) -> (Vec<u8>, Output) {
        let (mut sizes, mut data) = (Vec::new(), Output::default());
        let layout = &self.numbering.layout;
        sizes.size(layout.attrs.len());
        sizes.size(layout.types.len());
        self.table(&layout.attrs, &mut sizes, &mut data);
        self.table(&layout.types, &mut sizes, &mut data);
        (sizes, data)
    }

    fn table<I: Copy + Into<Entry>>(
        &mut self,
        table: &[Stored<I>],
        sizes: &mut Vec<u8>,
        data: &mut Output,
    ) {
        for group in table.chunk_by(|a, b| a.dialect == b.dialect) {
            sizes.varint(group[0].dialect.into());
            sizes.size(group.len());
            for stored in group {
                let start = data.len();
                self.entry(stored.id.into(), stored.form, data);
                sizes.flagged((data.len() - start) as u64, stored.form != Form::Text);
            }
        }
    }

    #[inline]
    fn entry(&mut self, entry: Entry, form: Form, out: &mut Output) {
        if let Entry::Attr(attr) = entry
            && let Some(piece) = self.call_stacks.get(attr)
        {
            return self.piece(piece, out.tail());
        }
        let (tables, vhlo) = (self.tables, self.tables.is_vhlo(entry));
        if form == Form::Text {
            out.share(&tables[self.numbering.layout.texts[&entry]]);
            return out.tail().push(0);
        }
        match entry {
            Entry::Type(ty) => match &tables[ty] {
                Type::Foreign(Foreign { bytes, .. }) => out.share(&tables[*bytes]),
                ty => self.ty(ty, vhlo, out.tail()),
            },
            Entry::Attr(attr) => match &tables[attr] {
                Attr::Foreign(Foreign { bytes, .. }) => out.share(&tables[*bytes]),
                attr => self.attr(attr, vhlo, form, out),
            },
        }
    }

    #[inline]
    fn piece(&mut self, piece: Piece, out: &mut Vec<u8>) {
        let index = |attr| self.numbering.attr_indices[attr].into();
        let numbers: &[u64] = match piece {
            Piece::String(start, end) => {
                &[attr::STRING, self.strings.index_of_passed(self.call_stacks.string(start, end))]
            }
            Piece::Name(name, child) => &[attr::NAME, index(name), index(child)],
            Piece::CallSite(callee, caller) => &[attr::CALL_SITE, index(callee), index(caller)],
            Piece::Repeat(_) => unreachable!("it has the index of the first, and no entry"),
        };
        numbers.iter().for_each(|&number| out.varint(number));
    }

    /// A length, then that many bytes, which are not copied if they are many.
    pub(super) fn blob(&self, blob: BlobId, out: &mut Output) {
        let bytes = &self.tables[blob];
        out.tail().size(bytes.len());
        out.share(bytes);
        bytes.release_if_long();
    }

    #[inline]
    pub(super) fn attr_ref(&self, out: &mut Vec<u8>, attr: AttrId) {
        out.varint(self.numbering.attr_indices[attr].into());
    }

    pub(super) fn optional_attr_ref(&self, out: &mut Vec<u8>, attr: Option<AttrId>) {
        out.optional(attr.map(|attr| self.numbering.attr_indices[attr].into()));
    }

    #[inline]
    pub(super) fn type_ref(&self, out: &mut Vec<u8>, ty: TypeId) {
        out.varint(self.numbering.type_indices[ty].into());
    }
}
