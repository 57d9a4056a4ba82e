//! The IR section: ops, their regions and blocks, and the values that they number.
//!
//! It needs nothing of the tables but their sizes, so it can be read while they are. The body holds
//! the file's indices in place of ids until it is [linked](super::link).

use std::hash::{Hash, Hasher};
use std::ops::Range;

use foldhash::HashMap;

use super::field::{Table, Tag, Value};
use super::reader::Reader;
use super::sample::Sampler;
use super::sections;
use crate::base::{Error, Id, IdRange, IdVec, Result, limits};
use crate::bytecode::Section;
use crate::bytecode::codes::{mask, since};
use crate::bytecode::layout::{LeftOut, UseOrders};
use crate::ir::{AttrId, Body, Builder, HeadId, TypeId, ValueId};

/// About how many bytes an op takes.
pub(super) const OP_SIZE: usize = 12;

/// What the indices in the section are checked against.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub(super) bytecode_version: u8,
    pub(super) op_names: usize,
    /// Also the index that stands for a block argument's omitted location.
    pub(super) attrs: usize,
    pub(super) types: usize,
    pub(super) records: usize,
}

/// Which ops to build.
pub(super) enum Choice {
    All,
    /// Those directly in the root, without the regions that can be skipped by their length.
    Outline,
    /// Those directly in the root that start in these bytes of the section, and all inside them. An
    /// [outline](super::outline) tells where one starts, and whether they can be read alone.
    Run {
        bytes: Range<usize>,
    },
}

/// The section as it was read.
#[derive(Default)]
pub(super) struct RawOps {
    pub(super) body: Body,
    /// Each with the offset of the first op that has it.
    pub(super) heads: IdVec<HeadId, (RawHead, usize)>,
    pub(super) isolated: Vec<bool>,
    pub(super) use_orders: UseOrders,
    pub(super) left_out: LeftOut,
}

/// The indices of a name, a dictionary and a record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct RawHead {
    pub(super) name: u32,
    pub(super) dictionary: Option<u32>,
    pub(super) record: Option<u32>,
}

impl Hash for RawHead {
    /// A part hashes most of its ops, and one number is quicker than five.
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [dictionary, record] = [self.dictionary, self.record].map(|it| it.unwrap_or(u32::MAX));
        state.write_u128(
            u128::from(self.name) << 64 | u128::from(dictionary) << 32 | u128::from(record),
        );
    }
}

struct Ops {
    sizes: Sizes,
    choice: Choice,
    sampler: Option<Sampler>,
    /// How many regions are open.
    depth: usize,
    raw: RawOps,
    builder: Builder,
    /// The first head with each op name and no record, then the first with each record. Only the
    /// few other heads need hashing. For a part, the list ends before the records.
    first_heads: Vec<Option<(RawHead, HeadId)>>,
    other_heads: HashMap<RawHead, HeadId>,
    /// The values of all open regions, outermost first. A region has its slots from its start.
    values: Vec<Option<ValueId>>,
    /// How many more values the section has room for. It bounds `values`.
    room: usize,
    base: usize,
    /// Buffers for the op being read.
    operands: Vec<ValueId>,
    results: Vec<TypeId>,
    use_orders: Vec<u64>,
}

/// The region that is being read.
#[derive(Clone, Copy)]
struct Scope {
    /// The slot of value 0: the start of the nearest region that is isolated from above.
    first: usize,
    /// The slot of the next value to be defined.
    next: usize,
    blocks: usize,
}

/// With a `sampler`, it builds only a sample of the chosen ops.
pub(super) fn read(
    mut section: Reader<'_>,
    sizes: Sizes,
    choice: Choice,
    sampler: Option<Sampler>,
) -> Result<RawOps> {
    let (base, room) = (section.offset(), section.rest.len());
    limits::check_entries(room / 4)?;
    if section.flagged(Tag::TopOpCount)? != (1, false) {
        return Err(Error::unsupported("the file does not hold exactly one op at its top").at(base));
    }
    let (bytes, records) = match &choice {
        Choice::Run { bytes } if sampler.is_none() => (bytes.len(), 0),
        Choice::Outline => (0, sizes.records),
        _ => (room, sizes.records),
    };
    let mut ops = Ops {
        sizes,
        choice,
        sampler,
        depth: 0,
        raw: RawOps::default(),
        builder: Builder::default(),
        first_heads: vec![None; sizes.op_names + records],
        other_heads: HashMap::default(),
        values: Vec::new(),
        room,
        base,
        operands: Vec::new(),
        results: Vec::new(),
        use_orders: Vec::new(),
    };
    ops.builder.reserve(bytes / OP_SIZE + bytes / 64);
    ops.op(&mut section, &mut Scope { first: 0, next: 0, blocks: 1 })?;
    section.finish()?;
    if let Some(sampler) = ops.sampler {
        ops.raw.left_out = sampler.finish();
    }
    Ok(RawOps { body: ops.builder.finish()?, ..ops.raw })
}

impl Ops {
    fn has(&self, feature: u8) -> bool {
        self.sizes.bytecode_version >= feature
    }

    fn op(&mut self, r: &mut Reader<'_>, scope: &mut Scope) -> Result<()> {
        let start = r.offset();
        let offset = offset_in_section(start, self.base);
        let name = r.small_index(Tag::OpName, Table::OpNames, self.sizes.op_names)?;
        let parts = r.byte(Tag::OpParts)?;
        let has = |part: u8| parts & part != 0;
        let location = self.location(r)?;
        let is_routine = self.sampler.as_ref().is_some_and(|it| it.is_routine(name, parts));
        let mut head = self.raw_head(r, name, parts)?;
        head.record = head.record.filter(|_| !is_routine);
        let head = self.intern(head, start);

        let ty = |r: &mut Reader<'_>| r.index(Tag::ResultType, Table::Types, self.sizes.types);
        self.results.clear();
        for _ in 0..if has(mask::RESULTS) { r.count("the number of results")? } else { 0 } {
            self.results.push(Id::new(ty(r)?));
        }
        let visible = &mut self.values[scope.first..];
        self.operands.clear();
        for _ in 0..if has(mask::OPERANDS) { r.count("the number of operands")? } else { 0 } {
            let slot = r.index("an operand", Table::Values, visible.len())?;
            // A placeholder's type is never read: the decoder builds, and looks at nothing.
            let value = visible[slot].get_or_insert_with(|| self.builder.placeholder(Id::new(0)));
            self.operands.push(*value);
        }
        if has(mask::SUCCESSORS) {
            let blocks =
                r.list(|r| Ok(r.index("a successor", Table::Blocks, scope.blocks)? as u32))?;
            self.builder.set_successors(Id::new(self.builder.body().ops.len()), blocks);
        }
        self.use_orders.clear();
        if has(mask::USE_ORDERS) && self.has(since::USE_ORDERS) {
            self.read_use_orders(r, self.results.len())?;
        }

        let slot = self.claim(scope, self.results.len(), start)?;
        r.note(0, Value::Defined((slot - scope.first) as u32, self.results.len() as u32));
        let operands = self.operands.iter().copied();
        let results = if has(mask::REGIONS) {
            self.builder.open_op(offset, operands);
            let (types, use_orders) = (self.results.clone(), std::mem::take(&mut self.use_orders));
            self.regions(r, scope.first)?;
            self.use_orders = use_orders;
            if let (Some(sampler), 1) = (&mut self.sampler, self.depth) {
                sampler.end_function(offset);
            }
            self.builder.close_op(head, location, types)
        } else if is_routine {
            self.routine_op(head, location, start)
        } else {
            self.builder.op(head, location, offset, operands, self.results.iter().copied())
        };
        self.define(slot, results);
        Ok(())
    }

    /// Builds the op at hand if the sample needs it. Gives its results, or what stands in for them.
    #[inline]
    fn routine_op(&mut self, head: HeadId, location: AttrId, start: usize) -> IdRange<ValueId> {
        let Ops { sampler, builder, raw, operands, results, use_orders, base, .. } = self;
        let sampler = sampler.as_mut().expect("only a sample has such ops");
        use_orders.clear();
        let (RawHead { name, .. }, first_start) = raw.heads[head];
        let types = operands.iter().map(|&value| builder.body().types[value]);
        // A value that is used before its definition has no type yet.
        if start != first_start
            && !operands.iter().any(|&value| builder.is_placeholder(value))
            && let Some(stand_in) = sampler.leave_out(name as usize, types, results)
        {
            return stand_in;
        }
        let (offset, operands) = (offset_in_section(start, *base), operands.iter().copied());
        let values = builder.op(head, location, offset, operands, results.iter().copied());
        sampler.keep(results, values);
        values
    }

    #[inline(always)]
    fn location(&self, r: &mut Reader<'_>) -> Result<AttrId> {
        r.index("a location", Table::Attrs, self.sizes.attrs).map(Id::new)
    }

    #[inline]
    fn raw_head(&self, r: &mut Reader<'_>, name: usize, parts: u8) -> Result<RawHead> {
        let mut head = RawHead { name: name as u32, dictionary: None, record: None };
        if parts & mask::ATTRIBUTES != 0 {
            head.dictionary =
                Some(r.index(Tag::OpAttributes, Table::Attrs, self.sizes.attrs)? as u32);
        }
        if parts & mask::PROPERTIES != 0 {
            head.record =
                Some(r.index(Tag::OpProperties, Table::Records, self.sizes.records)? as u32);
        }
        Ok(head)
    }

    /// `start` is the offset of the op that has this head.
    #[inline]
    fn intern(&mut self, head: RawHead, start: usize) -> HeadId {
        let mut new = || self.raw.heads.add((head, start));
        let place = head.record.map_or(head.name as usize, |it| self.sizes.op_names + it as usize);
        let first = self.first_heads.get_mut(place);
        match first.map(|first| *first.get_or_insert_with(|| (head, new()))) {
            Some((first, id)) if first == head => id,
            _ => *self.other_heads.entry(head).or_insert_with(new),
        }
    }

    fn regions(&mut self, r: &mut Reader<'_>, first: usize) -> Result<()> {
        let (count, isolated) = r.flagged_count(Tag::RegionCount)?;
        if count == 0 {
            return Ok(());
        }
        self.raw.isolated.push(isolated);
        let first = if isolated { self.values.len() } else { first };
        if !isolated || !self.has(since::NESTED_SECTIONS) {
            return (0..count).try_for_each(|_| self.region(r, first));
        }
        let mut section = sections::nested(r, Section::Ops)?;
        if matches!(self.choice, Choice::Outline) && self.depth == 1 {
            return Ok(());
        }
        (0..count).try_for_each(|_| self.region(&mut section, first))?;
        section.finish()
    }

    fn region(&mut self, r: &mut Reader<'_>, first: usize) -> Result<()> {
        let (start, outer) = (r.offset(), self.values.len());
        self.builder
            .open_region()
            .map_err(|e| e.at(start).with_help("no real program comes near this limit"))?;
        let blocks = r.count(Tag::BlockCount)?;
        let values = if blocks == 0 { 0 } else { r.count("the number of values in a region")? };
        let miscounted = || {
            Error::malformed(format!(
                "a region does not define the {values} values that it declares"
            ))
            .at(start)
        };
        self.room = self.room.checked_sub(values).ok_or_else(miscounted)?;
        self.values.resize(outer + values, None);
        let mut scope = Scope { first, next: outer, blocks };
        self.depth += 1;
        for _ in 0..blocks {
            self.block(r, &mut scope)?;
        }
        self.depth -= 1;
        if scope.next != self.values.len() {
            return Err(miscounted());
        }
        self.values.truncate(outer);
        self.builder.close_region();
        Ok(())
    }

    fn block(&mut self, r: &mut Reader<'_>, scope: &mut Scope) -> Result<()> {
        let start = r.offset();
        let (ops, has_arguments) = r.flagged_count(Tag::BlockOpCount)?;
        let arguments = if has_arguments { r.list(|r| self.argument(r))? } else { [].into() };
        self.use_orders.clear();
        if has_arguments
            && self.has(since::USE_ORDERS)
            && r.byte("whether use-list orders follow")? != 0
        {
            self.read_use_orders(r, arguments.len())?;
        }
        let slot = self.claim(scope, arguments.len(), start)?;
        r.note(0, Value::Defined((slot - scope.first) as u32, arguments.len() as u32));
        let values = self.builder.open_block(&arguments);
        self.define(slot, values);
        let (Choice::Run { bytes }, 1) = (&self.choice, self.depth) else {
            return (0..ops).try_for_each(|_| self.op(r, scope));
        };
        let end = self.base + bytes.end;
        r.part((self.base + bytes.start).saturating_sub(r.offset()) as u64, r.owner)?;
        while r.offset() < end && !r.rest.is_empty() {
            self.op(r, scope)?;
        }
        r.part(r.rest.len() as u64, r.owner).map(drop)
    }

    fn argument(&self, r: &mut Reader<'_>) -> Result<(TypeId, AttrId)> {
        let (types, what) = (self.sizes.types, Tag::ArgumentType);
        let (ty, located) = match self.has(since::OPTIONAL_LOCATIONS) {
            true => r.flagged_index(what, Table::Types, types)?,
            false => (r.index(what, Table::Types, types)?, true),
        };
        Ok((Id::new(ty), if located { self.location(r)? } else { Id::new(self.sizes.attrs) }))
    }

    /// With several values come a count and an index for each; a single one needs neither.
    fn read_use_orders(&mut self, r: &mut Reader<'_>, values: usize) -> Result<()> {
        let count = if values > 1 { r.count("the number of use-list orders")? } else { 1 };
        self.use_orders.extend((values > 1).then_some(count as u64));
        for _ in 0..count {
            if values > 1 {
                self.use_orders
                    .push(r.at_most("the value of a use-list order", values as u32 - 1)?.into());
            }
            let (len, pairs) = r.flagged_count(Tag::UseOrderLength)?;
            self.use_orders.push((len as u64) << 1 | u64::from(pairs));
            for _ in 0..len {
                self.use_orders.push(r.varint("a position in a use list")?);
            }
        }
        Ok(())
    }

    /// Takes the slots of the region's next `count` values, and gives the first.
    #[inline]
    fn claim(&self, scope: &mut Scope, count: usize, start: usize) -> Result<usize> {
        scope.next += count;
        if scope.next > self.values.len() {
            return Err(Error::malformed("a region defines more values than it declares").at(start));
        }
        Ok(scope.next - count)
    }

    #[inline(always)]
    fn define(&mut self, first_slot: usize, values: IdRange<ValueId>) {
        for (slot, value) in self.values[first_slot..].iter_mut().zip(values) {
            if let Some(placeholder) = slot.replace(value) {
                self.builder.resolve(placeholder, value);
            }
        }
        if !self.use_orders.is_empty() {
            self.raw.use_orders.insert(values, &self.use_orders);
        }
    }
}

#[inline]
fn offset_in_section(start: usize, base: usize) -> u32 {
    u32::try_from(start - base).unwrap_or(u32::MAX)
}
