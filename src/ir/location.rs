//! Source locations. They nest as deep as a call stack, so nothing may recurse on them, and they
//! share so much that nothing may spell one out in full.

use super::extent::Extent;
use super::intern::HashIndex;
use super::tables::Row;
use super::{Attr, AttrId, Tables};
use crate::base::IdVec;

/// File and name are string attributes; the children are locations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    Unknown,
    Point {
        file: AttrId,
        at: Position,
    },
    /// `stored` is how many numbers describe it: a line, a column, an end column, an end line.
    /// MLIR tells ranges apart by that, even where they cover the same text.
    Range {
        file: AttrId,
        start: Position,
        end: Position,
        stored: u8,
    },
    Name {
        name: AttrId,
        child: AttrId,
    },
    CallSite {
        callee: AttrId,
        caller: AttrId,
    },
    Fused {
        locations: Box<[AttrId]>,
        metadata: Option<AttrId>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position {
    pub(crate) line: u32,
    pub(crate) column: u32,
}

/// Finds locations by their content. A module has one for each op, and lookups are rare. So the
/// locations of a class are hashed only when the first of that class is looked up.
#[derive(Clone, Debug, Default)]
pub(super) struct Locations {
    index: HashIndex<AttrId>,
    /// The locations of each class that are not in the index yet.
    unindexed: [Vec<AttrId>; 2],
    /// Whether one of each class has been looked up, so that a later one could repeat it.
    looked_up: [bool; 2],
}

impl Locations {
    /// Whether every location of this class so far was added as [distinct](Tables::distinct_location).
    #[inline]
    pub(super) fn is_distinct(&self, location: &Location) -> bool {
        location.class().is_some_and(|class| !self.looked_up[class])
    }
}

/// The classes of locations that there are many of.
const POINT: usize = 0;
const NESTED: usize = 1;

impl Location {
    /// Turns a range of lines and columns into its starting point.
    #[inline]
    pub(crate) fn narrow(&mut self) {
        if let Location::Range { file, start, .. } = *self {
            *self = Location::Point { file, at: start };
        }
    }

    #[inline]
    fn holds_others(&self) -> bool {
        matches!(self, Location::Name { .. } | Location::CallSite { .. } | Location::Fused { .. })
    }

    #[inline]
    fn class(&self) -> Option<usize> {
        match self {
            Location::Point { .. } => Some(POINT),
            _ => self.holds_others().then_some(NESTED),
        }
    }
}

impl Tables {
    #[inline]
    pub(crate) fn as_location(&self, attr: AttrId) -> Option<&Location> {
        if let Attr::Location(location) = &self[attr] { Some(location) } else { None }
    }

    /// Interns a location.
    pub(crate) fn location(&mut self, location: Location) -> AttrId {
        let (class, attr) = (location.class(), Attr::Location(location));
        if let Some(class) = class {
            self.locations.looked_up[class] = true;
            // If a child is newer than all unindexed locations, none of those can equal this one.
            let mut last = self.locations.unindexed[class].last();
            attr.children(|child| last = last.filter(|&last| child.attr() <= Some(*last)));
            if last.is_some() {
                let unindexed = std::mem::take(&mut self.locations.unindexed[class]);
                self.locations.index.reserve(unindexed.len());
                unindexed.into_iter().for_each(|id| _ = self.first_like(id));
            }
        }
        let new = self.add_location(attr);
        let id = self.first_like(new);
        if id != new {
            self.attrs.values.pop();
        }
        id
    }

    /// Adds a location without hashing it, for a list without repeats such as a file's table. A
    /// repeated one would merely get two ids.
    #[inline]
    pub(crate) fn distinct_location(&mut self, location: Location) -> AttrId {
        let Some(class) = location.class().filter(|&class| !self.locations.looked_up[class]) else {
            return self.location(location);
        };
        let id = self.add_location(Attr::Location(location));
        self.locations.unindexed[class].push(id);
        id
    }

    /// Adds a location that no lookup will find, even if it equals another.
    pub(crate) fn location_apart(&mut self, location: Location) -> AttrId {
        self.add_location(Attr::Location(location))
    }

    /// Changes the locations that name a file in place, so that the call stacks around them need
    /// not be made anew. Some attributes may become equal, so it gives the id to use for each
    /// from now on.
    pub(crate) fn edit_places(&mut self, edit: impl Fn(&mut Location)) -> IdVec<AttrId, AttrId> {
        self.locations = Locations { looked_up: [true; 2], ..Locations::default() };
        let mut firsts: IdVec<AttrId, AttrId> = self.attr_ids().iter().collect();
        // Whether an attribute is or holds a place that has come to equal another.
        let mut merged = IdVec::filled(false, firsts.len());
        for id in firsts.ids() {
            if let Attr::Location(place) = &mut self.attrs.values[id].value
                && !place.holds_others()
            {
                edit(place);
                firsts[id] = self.first_like(id);
                merged[firsts[id]] |= firsts[id] != id;
            }
        }
        // Growing this index step by step would take longer than filling it.
        let mut nested = HashIndex::default();
        nested.reserve(if merged.iter().any(|&it| it) { firsts.len() } else { 0 });
        for id in firsts.ids() {
            let (attr, mut may_repeat) = (&mut self.attrs.values[id].value, false);
            attr.children_mut(|child| {
                child.map_attr(|child| {
                    may_repeat |= merged[firsts[child]];
                    firsts[child]
                })
            });
            merged[id] |= may_repeat;
            match attr {
                Attr::Location(it) if it.holds_others() => {
                    let rows = &self.attrs.values;
                    if may_repeat {
                        let is_equal = |other: AttrId| rows[other].value == rows[id].value;
                        firsts[id] = nested.find_or(&rows[id].value, is_equal, id);
                    }
                    self.locations.unindexed[NESTED].extend((firsts[id] == id).then_some(id));
                }
                Attr::Location(_) => {}
                _ if may_repeat => firsts[id] = self.attrs.reindex(id, |it| (&it.value, it.vhlo)),
                _ => {}
            }
        }
        firsts
    }

    #[inline]
    fn add_location(&mut self, value: Attr) -> AttrId {
        self.attrs.values.add(Row { value, vhlo: false, extent: Extent::LOCATION })
    }

    /// The indexed location that equals the one at `id`, which goes into the index if none does.
    #[inline]
    fn first_like(&mut self, id: AttrId) -> AttrId {
        let (rows, index) = (&self.attrs.values, &mut self.locations.index);
        index.find_or(&rows[id].value, |other| rows[other].value == rows[id].value, id)
    }
}
