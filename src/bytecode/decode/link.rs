//! Turns the indices that the ops were read with into ids.

use super::Detail;
use super::entries::{Entries, Kind, State};
use super::ops::{RawHead, RawOps};
use super::reader::Reader;
use super::unlisted::Unlisted;
use crate::base::{Error, Id, IdVec, Result};
use crate::dialect::OpKind;
use crate::ir::{AttrId, Body, HeadId, Location, Name};

impl Entries<'_, '_> {
    pub(super) fn link(
        &mut self,
        raw: RawOps,
        records: &[Reader<'_>],
        base: usize,
    ) -> Result<Body> {
        let RawOps { mut body, heads, isolated, use_orders, left_out } = raw;
        let layout = &mut self.decoder.layout;
        (layout.isolated, layout.use_orders, layout.left_out) = (isolated, use_orders, left_out);
        if !self.detail.is_sample() {
            self.decoder.tables.reserve_heads(heads.len());
        }
        // A function without a body has its types nowhere but in its head.
        let has_bodies = || body.regions.iter().all(|blocks| !blocks.is_empty());
        let mut unlisted = match self.detail {
            Detail::Sample { listed } if has_bodies() => Some(Unlisted::after(listed)),
            _ => None,
        };
        let heads = heads.iter().map(|&(head, start)| {
            let head = match &mut unlisted {
                Some(unlisted) => self.sampled_head(head, start - base, records, unlisted),
                None => self.own_head(head, records),
            };
            head.map_err(|error| if error.span().is_some() { error } else { error.at(start) })
        });
        let heads = heads.collect::<Result<IdVec<HeadId, _>>>()?;

        if self.detail.is_sample() {
            self.link_sample(&mut body, &heads, unlisted.and_then(|it| it.start))?;
            return Ok(body);
        }
        let mut unknown = None;
        for op in body.ops.iter_mut() {
            let location = self.location_at(op.location.index(), &mut unknown);
            op.location = location.map_err(|error| error.at(base + op.offset as usize))?;
            op.head = heads[op.head];
        }
        for argument in body.blocks.iter_mut().flat_map(|block| &mut block.locations) {
            *argument =
                self.argument_location(argument.index(), &mut unknown).map_err(|it| it.at(base))?;
        }
        for ty in body.types.iter_mut() {
            *ty = self.type_at(ty.index())?;
        }
        Ok(body)
    }

    fn own_head(&mut self, head: RawHead, records: &[Reader<'_>]) -> Result<HeadId> {
        let dictionary = head.dictionary.map(|index| index as usize);
        self.head(head.name as usize, dictionary, head.record.map(|index| records[index as usize]))
    }

    /// The head of the op at `offset` in the section, or one that is like it.
    fn sampled_head(
        &mut self,
        head: RawHead,
        offset: usize,
        records: &[Reader<'_>],
        unlisted: &mut Unlisted,
    ) -> Result<HeadId> {
        let layout = &self.decoder.layout;
        let is_in_module = || layout.left_out.by_function.contains_key(&(offset as u32));
        let (op, record) = match (layout.op_names[head.name as usize].name, head.record) {
            (Name::Known(op), Some(record))
                if op.revision.is_some()
                    && (op.kind == OpKind::Call || op.kind == OpKind::Func && is_in_module()) =>
            {
                (op, records[record as usize].rest)
            }
            _ => return self.own_head(head, records),
        };
        let likeness = unlisted.likeness(op, head, record, offset as u32);
        if let Some(&shared) = likeness.as_ref().and_then(|it| unlisted.heads.get(it)) {
            return Ok(shared);
        }
        let own = self.own_head(head, records)?;
        unlisted.note(&self.decoder.tables, own);
        unlisted.heads.extend(likeness.map(|it| (it, own)));
        Ok(own)
    }

    /// The name of an argument is read even where call stacks are not.
    pub(super) fn argument_location(
        &mut self,
        index: usize,
        unknown: &mut Option<AttrId>,
    ) -> Result<AttrId> {
        if !self.detail.is_thorough() && self.is_bare_name(index) {
            self.attr_at(index)?;
        }
        self.location_at(index, unknown)
    }

    /// A location that was omitted or skipped becomes `unknown`, which is made when first needed.
    #[inline]
    fn location_at(&mut self, index: usize, unknown: &mut Option<AttrId>) -> Result<AttrId> {
        match self.states[..self.attrs.len()].get(index) {
            Some(State::Done(Kind::Location)) => Ok(self.attrs[index]),
            Some(State::Done(_)) => Err(not_a_location(index)),
            _ => {
                Ok(*unknown.get_or_insert_with(|| self.decoder.tables.location(Location::Unknown)))
            }
        }
    }
}

#[cold]
fn not_a_location(index: usize) -> Error {
    Error::malformed(format!("attribute {index} is not a location"))
}
