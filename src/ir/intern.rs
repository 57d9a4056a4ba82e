//! Tables that give equal values equal ids.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::base::{Bytes, Id, IdVec};

/// Ids by the hash of their values, which lie elsewhere.
#[derive(Clone, Debug)]
pub(crate) struct HashIndex<I> {
    /// Each id with half its hash, so that growing the table need not visit the values.
    ids: HashTable<(I, u32)>,
    state: RandomState,
}

impl<I> Default for HashIndex<I> {
    fn default() -> HashIndex<I> {
        HashIndex { ids: HashTable::new(), state: RandomState::default() }
    }
}

/// Spreads half a hash over both ends of a word, since the table uses both.
fn widen(half: u32) -> u64 {
    u64::from(half) << 32 | u64::from(half)
}

impl<I: Id> HashIndex<I> {
    pub(crate) fn reserve(&mut self, more: usize) {
        self.ids.reserve(more, |(_, half)| widen(*half));
    }

    #[inline]
    fn find(&self, key: &impl Hash, matches: impl Fn(I) -> bool) -> Option<I> {
        let half = self.state.hash_one(key) as u32;
        Some(self.ids.find(widen(half), |&(id, other)| other == half && matches(id))?.0)
    }

    /// The id of the value that `matches` `key`. If there is none, `new` becomes that id.
    #[inline]
    pub(crate) fn find_or(&mut self, key: &impl Hash, matches: impl Fn(I) -> bool, new: I) -> I {
        let half = self.state.hash_one(key) as u32;
        let same = |&(id, other): &(I, u32)| other == half && matches(id);
        self.ids.entry(widen(half), same, |(_, half)| widen(*half)).or_insert((new, half)).get().0
    }
}

/// Values by id, and ids by value.
#[derive(Clone, Debug)]
pub(super) struct Interner<I, T> {
    pub(super) values: IdVec<I, T>,
    index: HashIndex<I>,
}

impl<I, T> Default for Interner<I, T> {
    fn default() -> Interner<I, T> {
        Interner { values: IdVec::default(), index: HashIndex::default() }
    }
}

impl<I: Id, T> Interner<I, T> {
    pub(super) fn reserve(&mut self, more: usize) {
        self.values.reserve(more);
        self.index.reserve(more);
    }

    /// The id of the value that `key` stands for, and whether `make` had to make it.
    #[inline]
    pub(super) fn intern<K: Hash>(
        &mut self,
        key: K,
        matches: impl Fn(&K, &T) -> bool,
        make: impl FnOnce(K) -> T,
    ) -> (I, bool) {
        let new = I::new(self.values.len());
        let id = self.index.find_or(&key, |id| matches(&key, &self.values[id]), new);
        if id == new {
            self.values.push(make(key));
        }
        (id, id == new)
    }

    /// Indexes a value again after a change. If it now equals another, it gives the id of that one.
    pub(super) fn reindex<'a, K: Hash + Eq>(&'a mut self, id: I, key: impl Fn(&'a T) -> K) -> I {
        let (values, own) = (&self.values, key(&self.values[id]));
        self.index.find_or(&own, |other| key(&values[other]) == own, id)
    }
}

/// An interner of byte runs that does not read a long one unless it resembles another.
#[derive(Clone, Debug)]
pub(super) struct ByteTable<I> {
    table: Interner<I, Bytes>,
    /// The first long run with each length and sample. It is not in the hash table.
    by_sample: HashMap<u64, I>,
    /// The length of all runs together.
    pub(super) total: u64,
}

impl<I> Default for ByteTable<I> {
    fn default() -> ByteTable<I> {
        ByteTable { table: Interner::default(), by_sample: HashMap::default(), total: 0 }
    }
}

impl<I: Id> ByteTable<I> {
    const LONG: usize = 4096;
    const SAMPLE: usize = 64;

    pub(super) fn values(&self) -> &IdVec<I, Bytes> {
        &self.table.values
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.table.reserve(more);
    }

    /// The id of `bytes`, if they have been interned. Long ones may be missed.
    #[inline]
    pub(super) fn find(&self, bytes: &[u8]) -> Option<I> {
        self.table.index.find(&bytes, |id| self.table.values[id][..] == *bytes)
    }

    /// `keep` makes a handle on `bytes`, should they be new.
    pub(super) fn intern(&mut self, bytes: &[u8], keep: impl Fn() -> Bytes) -> I {
        if bytes.len() < Self::LONG {
            return self.by_content(bytes, keep);
        }
        // Only the front is sampled: the header before it has made that page resident anyway.
        let sample = self.table.index.state.hash_one((bytes.len(), &bytes[..Self::SAMPLE]));
        let id = match self.by_sample.get(&sample) {
            Some(&first) if self.table.values[first] == keep() => first,
            Some(_) => self.by_content(bytes, &keep),
            None => {
                self.total += bytes.len() as u64;
                *self.by_sample.entry(sample).or_insert(self.table.values.add(keep()))
            }
        };
        keep().release_if_long();
        id
    }

    #[inline]
    fn by_content(&mut self, bytes: &[u8], keep: impl Fn() -> Bytes) -> I {
        let (id, new) = self.table.intern(bytes, |key, value| *key == &value[..], |_| keep());
        if new {
            self.total += bytes.len() as u64;
        }
        id
    }
}
