//! Locations. They nest as deep as a call stack, so they are read without recursion.

use std::ops::Range;

use foldhash::HashSet;
use nom::Parser as _;

use super::Parser;
use super::cursor::{ANGLE, ROUND};
use super::token;
use crate::base::Result;
use crate::ir::{AttrId, Body, Location, OpId, Position, ValueId};

/// The location of an op or block argument, which may not be known yet.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Known(AttrId),
    /// An alias that is defined further on.
    Later(&'a [u8]),
    /// An op's own place in the text. Such locations are made last, so that none has to be moved
    /// from the tables of one [half](super::halves) to those of the other.
    Own(Position),
}

/// The ops and block arguments that have no location yet, each with its position, or with the span of
/// an alias's name.
#[derive(Default)]
pub(super) struct Waiting {
    pub(super) positions: Vec<(OpId, Position)>,
    pub(super) ops: Vec<(OpId, Range<usize>)>,
    /// In the order of their ids, for a binary search.
    pub(super) arguments: Vec<(ValueId, Range<usize>)>,
}

/// A location that has been started, and is waiting for the location nested in it.
enum Open {
    Name(AttrId),
    Callee,
    Caller { callee: AttrId },
    Fused { metadata: Option<AttrId>, parts: Vec<AttrId> },
}

impl<'a> Parser<'a> {
    /// The `loc(…)` after an op or argument, or else its `position` in the text.
    #[inline]
    pub(super) fn place(&mut self, position: Position) -> Result<Place<'a>> {
        Ok(self.stated_place()?.unwrap_or_else(|| self.place_at(position)))
    }

    #[inline]
    pub(super) fn place_at(&mut self, at: Position) -> Place<'a> {
        Place::Known(self.tables.distinct_location(Location::Point { file: self.file, at }))
    }

    #[inline]
    pub(super) fn stated_place(&mut self) -> Result<Option<Place<'a>>> {
        if !self.eat("loc") {
            return Ok(None);
        }
        let place =
            self.between(ROUND, |parser| match token::prefixed(b'#', "").parse(parser.rest) {
                Ok((rest, alias)) if !parser.aliases.contains_key(alias) => {
                    parser.advance(rest);
                    Ok(Place::Later(alias))
                }
                _ => parser.location().map(Place::Known),
            });
        place.map(Some)
    }

    /// The location that an op or argument has until [`Parser::fill_in_locations`].
    #[inline]
    pub(super) fn provisional_location(&self, place: Place<'a>) -> AttrId {
        if let Place::Known(location) = place { location } else { self.file }
    }

    /// Gives a location to each op and argument that is waiting for one.
    pub(super) fn fill_in_locations(&mut self, body: &mut Body) -> Result<()> {
        for &(op, at) in &self.waiting.positions {
            body.ops[op].location =
                self.tables.distinct_location(Location::Point { file: self.file, at });
        }
        for (op, alias) in &self.waiting.ops {
            body.ops[*op].location = self.location_alias(&self.text[alias.clone()])?;
        }
        let arguments = &self.waiting.arguments;
        for block in body.blocks.iter_mut() {
            for (argument, location) in block.arguments.iter().zip(&mut block.locations) {
                if let Ok(index) = arguments.binary_search_by_key(&argument, |waiting| waiting.0) {
                    *location = self.location_alias(&self.text[arguments[index].1.clone()])?;
                }
            }
        }
        Ok(())
    }

    fn location_alias(&self, alias: &[u8]) -> Result<AttrId> {
        let attr = self.attribute_alias(alias)?;
        match self.tables.as_location(attr) {
            Some(_) => Ok(attr),
            None => Err(self.error_about(alias, "the alias {} is not a location")),
        }
    }

    /// What lies inside `loc(…)`.
    pub(super) fn location(&mut self) -> Result<AttrId> {
        let mut open = Vec::new();
        loop {
            let mut whole = self.start_location(&mut open)?;
            while let Some(part) = whole {
                let Some(outer) = open.pop() else { return Ok(part) };
                whole = self.continue_location(outer, part, &mut open)?;
            }
        }
    }

    /// Reads a location that has no other inside it. Of any other, it reads only the start, pushes
    /// that onto `open`, and returns `None`.
    fn start_location(&mut self, open: &mut Vec<Open>) -> Result<Option<AttrId>> {
        if self.at("#") {
            let alias = self.read(token::prefixed(b'#', "a location"))?;
            return self.location_alias(alias).map(Some);
        } else if self.at("\"") {
            let name = self.string()?;
            if !self.eat("(") {
                return self.file_or_name(name).map(Some);
            }
            open.push(Open::Name(name));
        } else if self.eat("callsite") {
            self.expect("(")?;
            open.push(Open::Callee);
        } else if self.eat("fused") {
            let metadata =
                self.at("<").then(|| self.between(ANGLE, Self::attribute)).transpose()?;
            self.expect("[")?;
            if self.eat("]") {
                return self.fuse(metadata, &[]).map(Some);
            }
            open.push(Open::Fused { metadata, parts: Vec::new() });
        } else if self.eat("unknown") {
            return Ok(Some(self.tables.location(Location::Unknown)));
        } else {
            return Err(self.expected("a location"));
        }
        Ok(None)
    }

    fn file_or_name(&mut self, string: AttrId) -> Result<AttrId> {
        let location = match self.at(":").then(|| self.read(token::file_range)).transpose()? {
            Some((at, _, 2)) => Location::Point { file: string, at },
            Some((start, end, stored)) => Location::Range { file: string, start, end, stored },
            None => Location::Name { name: string, child: self.tables.location(Location::Unknown) },
        };
        Ok(self.tables.location(location))
    }

    /// Adds `part` to `outer`. Returns `outer` if that completes it, and otherwise pushes it back
    /// onto `open`.
    fn continue_location(
        &mut self,
        outer: Open,
        part: AttrId,
        open: &mut Vec<Open>,
    ) -> Result<Option<AttrId>> {
        let location = match outer {
            Open::Name(name) => Location::Name { name, child: part },
            Open::Caller { callee } => Location::CallSite { callee, caller: part },
            Open::Callee => {
                open.push(Open::Caller { callee: part });
                return self.expect("at").map(|()| None);
            }
            Open::Fused { metadata, mut parts } => {
                parts.push(part);
                if self.eat("]") {
                    return self.fuse(metadata, &parts).map(Some);
                }
                open.push(Open::Fused { metadata, parts });
                return self.expect(",").map(|()| None);
            }
        };
        self.expect(")")?;
        Ok(Some(self.tables.location(location)))
    }

    /// Like MLIR's `FusedLoc::get`, flattens nested fusions and drops unknown and repeated parts.
    fn fuse(&mut self, metadata: Option<AttrId>, parts: &[AttrId]) -> Result<AttrId> {
        let (mut kept, mut seen) = (Vec::new(), HashSet::default());
        for part in parts {
            let flat = match self.tables.as_location(*part) {
                Some(Location::Fused { locations, metadata: own }) if *own == metadata => locations,
                Some(Location::Unknown) => continue,
                _ => std::slice::from_ref(part),
            };
            kept.extend(flat.iter().copied().filter(|&location| seen.insert(location)));
            self.count_expansion(flat.len())?;
        }
        if kept.is_empty() {
            kept.push(self.tables.location(Location::Unknown));
        }
        Ok(match (&kept[..], metadata) {
            (&[only], None) => only,
            _ => self.tables.location(Location::Fused { locations: kept.into(), metadata }),
        })
    }
}
