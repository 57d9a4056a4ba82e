//! Joining what was read into tables of its own.

use super::{
    Attr, AttrId, BlobId, ChildMut, Entry, ForeignProperties, HeadId, Name, StrId, Tables, Type,
    TypeId,
};
use crate::base::IdVec;

/// The id that each entry of other tables has in these.
#[derive(Default)]
pub(crate) struct Imported {
    strings: IdVec<StrId, StrId>,
    blobs: IdVec<BlobId, BlobId>,
    pub(crate) types: IdVec<TypeId, TypeId>,
    pub(crate) attrs: IdVec<AttrId, AttrId>,
    pub(crate) heads: IdVec<HeadId, HeadId>,
}

impl Tables {
    /// Interns all that `other` holds.
    pub(crate) fn import(&mut self, other: &Tables) -> Imported {
        let mut ids = Imported {
            strings: other.strings().iter().map(|it| self.shared_str(it, 0..it.len())).collect(),
            blobs: other.blobs().iter().map(|blob| self.blob(blob.clone())).collect(),
            ..Imported::default()
        };
        for entry in other.entries() {
            match entry {
                Entry::Type(ty) => {
                    let id = self.type_in(other.is_vhlo(ty), ids.ty(&other[ty]));
                    ids.types.push(id);
                }
                Entry::Attr(attr) => {
                    let id = match ids.attr(&other[attr]) {
                        Attr::Location(it) if other.locations.is_distinct(&it) => {
                            self.distinct_location(it)
                        }
                        new => self.attr_in(other.is_vhlo(attr), new),
                    };
                    ids.attrs.push(id);
                }
            }
        }
        for head in other.head_ids() {
            let mut head = other[head].map_attrs(|attr| ids.attrs[attr]);
            if let Name::Foreign(op) = &mut head.name {
                (op.dialect, op.name) = (ids.strings[op.dialect], ids.strings[op.name]);
                if let Some(ForeignProperties::Opaque(bytes)) = &mut op.properties {
                    *bytes = ids.blobs[*bytes];
                }
            }
            ids.heads.push(self.head(head));
        }
        ids
    }
}

impl Imported {
    fn ty(&self, ty: &Type) -> Type {
        let mut ty = ty.clone();
        ty.children_mut(|child| self.child(child));
        if let Type::Foreign(foreign) = &mut ty {
            foreign.dialect = self.strings[foreign.dialect];
        }
        ty
    }

    #[inline]
    fn attr(&self, attr: &Attr) -> Attr {
        let mut attr = attr.clone();
        attr.children_mut(|child| self.child(child));
        if let Attr::Foreign(foreign) = &mut attr {
            foreign.dialect = self.strings[foreign.dialect];
        }
        attr
    }

    #[inline]
    fn child(&self, child: ChildMut<'_>) {
        match child {
            ChildMut::Str(string) => *string = self.strings[*string],
            ChildMut::Blob(blob) => *blob = self.blobs[*blob],
            ChildMut::Type(ty) => *ty = self.types[*ty],
            ChildMut::Attr(attr) => *attr = self.attrs[*attr],
        }
    }
}
