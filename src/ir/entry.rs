//! Types and attributes as one kind of thing, and what they refer to.

use super::{AttrId, BlobId, StrId, TypeId};

/// A type or an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    Type(TypeId),
    Attr(AttrId),
}

/// What an entry refers to.
pub(crate) enum Child<'a> {
    Str(&'a StrId),
    Blob(&'a BlobId),
    Type(&'a TypeId),
    Attr(&'a AttrId),
}

pub(crate) enum ChildMut<'a> {
    Str(&'a mut StrId),
    Blob(&'a mut BlobId),
    Type(&'a mut TypeId),
    Attr(&'a mut AttrId),
}

/// Defines `children` and `children_mut` from one body, which visits them in the order that
/// bytecode stores them.
macro_rules! children {
    ($owner:ty, |$this:ident, $visit:ident, $child:ident| $body:expr) => {
        impl $owner {
            #[inline]
            pub(crate) fn children(&self, mut $visit: impl FnMut($crate::ir::Child<'_>)) {
                #[allow(unused_macros)]
                macro_rules! unbox {
                    ($boxed:ident) => {
                        &**$boxed
                    };
                }
                use $crate::ir::Child as $child;
                let $this = self;
                $body
            }

            #[inline]
            pub(crate) fn children_mut(
                &mut self,
                mut $visit: impl FnMut($crate::ir::ChildMut<'_>),
            ) {
                #[allow(unused_macros)]
                macro_rules! unbox {
                    ($boxed:ident) => {
                        &mut **$boxed
                    };
                }
                use $crate::ir::ChildMut as $child;
                let $this = self;
                $body
            }
        }
    };
}
pub(super) use children;

impl From<TypeId> for Entry {
    fn from(ty: TypeId) -> Entry {
        Entry::Type(ty)
    }
}

impl From<AttrId> for Entry {
    fn from(attr: AttrId) -> Entry {
        Entry::Attr(attr)
    }
}

impl Child<'_> {
    /// The child, if it is a type or an attribute.
    #[inline]
    pub(crate) fn entry(&self) -> Option<Entry> {
        match self {
            Child::Type(ty) => Some(Entry::Type(**ty)),
            Child::Attr(attr) => Some(Entry::Attr(**attr)),
            Child::Str(_) | Child::Blob(_) => None,
        }
    }

    #[inline]
    pub(crate) fn attr(&self) -> Option<AttrId> {
        if let Child::Attr(attr) = self { Some(**attr) } else { None }
    }
}

impl ChildMut<'_> {
    /// Replaces the child, if it is an attribute.
    #[inline]
    pub(crate) fn map_attr(self, map: impl FnOnce(AttrId) -> AttrId) {
        if let ChildMut::Attr(attr) = self {
            *attr = map(*attr);
        }
    }
}
