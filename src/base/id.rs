//! Typed `u32` indices, ranges of them, and the vectors that they index.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

/// An index into one kind of table.
pub(crate) trait Id: Copy + Eq {
    /// # Panics
    /// If `index` does not fit in 32 bits. Readers check [`limits::ENTRIES`](super::limits).
    fn new(index: usize) -> Self;
    fn index(self) -> usize;

    #[inline]
    fn shifted(self, by: usize) -> Self {
        Self::new(self.index() + by)
    }
}

/// Declares id types. An `Option` of one is no larger than the id.
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(std::num::NonZeroU32);

        impl $crate::base::Id for $name {
            #[inline]
            fn new(index: usize) -> $name {
                let id = u32::try_from(index + 1).ok().and_then(std::num::NonZeroU32::new);
                $name(id.expect("a table holds fewer than 2^32 entries"))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    )*};
}
pub(crate) use ids;

/// Consecutive ids. It iterates over them, and is `Copy`, unlike a `Range`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct IdRange<I> {
    start: u32,
    end: u32,
    id: PhantomData<I>,
}

impl<I: Id> IdRange<I> {
    #[inline]
    pub(crate) fn new(indices: std::ops::Range<usize>) -> IdRange<I> {
        IdRange { start: indices.start as u32, end: indices.end as u32, id: PhantomData }
    }

    #[inline]
    pub(crate) fn indices(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub(crate) fn contains(self, id: I) -> bool {
        self.indices().contains(&id.index())
    }

    /// The same number of ids, starting `by` later.
    #[inline]
    pub(crate) fn shifted(self, by: usize) -> IdRange<I> {
        IdRange::new(self.start as usize + by..self.end as usize + by)
    }

    #[inline]
    pub(crate) fn get(self, position: usize) -> Option<I> {
        (position < self.len()).then(|| I::new(self.start as usize + position))
    }

    #[inline]
    pub(crate) fn iter(self) -> <Self as IntoIterator>::IntoIter {
        self.into_iter()
    }
}

impl<I: Id> Default for IdRange<I> {
    fn default() -> IdRange<I> {
        IdRange::new(0..0)
    }
}

impl<I: Id> IntoIterator for IdRange<I> {
    type Item = I;
    type IntoIter = std::iter::Map<std::ops::Range<usize>, fn(usize) -> I>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.indices().map(I::new)
    }
}

/// A vector that is indexed by ids: a table, or a side table that adds a column to one.
#[derive(Clone, Debug)]
pub(crate) struct IdVec<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> IdVec<I, T> {
    pub(crate) fn filled(value: T, len: usize) -> IdVec<I, T>
    where
        T: Clone,
    {
        IdVec(vec![value; len], PhantomData)
    }

    /// Appends an entry and gives its id.
    #[inline]
    pub(crate) fn add(&mut self, value: T) -> I {
        self.0.push(value);
        I::new(self.0.len() - 1)
    }

    /// Appends entries and gives their ids.
    #[inline]
    pub(crate) fn add_all(&mut self, values: impl IntoIterator<Item = T>) -> IdRange<I> {
        let start = self.0.len();
        // Most lists have one or two entries, for which `extend` takes longer to get going.
        values.into_iter().for_each(|value| self.0.push(value));
        IdRange::new(start..self.0.len())
    }

    pub(crate) fn ids(&self) -> IdRange<I> {
        IdRange::new(0..self.0.len())
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> IdVec<I, T> {
        IdVec(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<Values: IntoIterator<Item = T>>(values: Values) -> IdVec<I, T> {
        IdVec(values.into_iter().collect(), PhantomData)
    }
}

impl<I, T> Deref for IdVec<I, T> {
    type Target = Vec<T>;

    #[inline]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<I, T> DerefMut for IdVec<I, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

impl<I: Id, T> Index<IdRange<I>> for IdVec<I, T> {
    type Output = [T];

    #[inline]
    fn index(&self, ids: IdRange<I>) -> &[T] {
        &self.0[ids.indices()]
    }
}

/// What has been worked out for some ids of a table that may still grow.
#[derive(Clone, Debug)]
pub(crate) struct Memo<I, T>(IdVec<I, Option<T>>);

impl<I, T> Default for Memo<I, T> {
    fn default() -> Memo<I, T> {
        Memo(IdVec::default())
    }
}

impl<I: Id, T: Copy> Memo<I, T> {
    #[inline]
    pub(crate) fn get(&self, id: I) -> Option<T> {
        *self.0.get(id.index())?
    }

    /// Remembers `value`, and gives it back.
    #[inline]
    pub(crate) fn set(&mut self, id: I, value: T) -> T {
        if self.0.len() <= id.index() {
            self.0.resize(id.index() + 1, None);
        }
        *self.0[id].insert(value)
    }
}
