//! Makes a [`Body`], in pre-order. The decoder, the parser and every pass that adds or removes
//! ops go through it.
//!
//! ```text
//! op     = open_op region* close_op
//! region = open_region (open_block op*)* close_region
//! ```

use foldhash::HashMap;

use super::{AttrId, Block, BlockId, Body, HeadId, Op, OpId, TypeId, ValueId};
use crate::base::{Error, Id, IdRange, Result, limits, threads};

#[derive(Default)]
pub(crate) struct Builder {
    body: Body,
    /// The ops that are open, each with the length that `regions` had then.
    ops: Vec<(OpId, usize)>,
    /// For each open region, the length that `blocks` had then.
    open_regions: Vec<usize>,
    /// Regions and blocks wait here until their parent closes, so that siblings get adjacent ids.
    regions: Vec<IdRange<BlockId>>,
    blocks: Vec<Block>,
    /// What each placeholder stands for, once that is known.
    placeholders: HashMap<ValueId, Option<ValueId>>,
}

/// How much had been built at some point between two ops of a block.
#[derive(Clone, Copy)]
pub(crate) struct Mark([usize; 5]);

impl Builder {
    /// Opens the root of a finished body again, with its region and its block. It has one of each.
    pub(crate) fn reopen(mut body: Body) -> Builder {
        // They were the last to close.
        body.regions.pop();
        let (ops, blocks) = (vec![(body.root(), 0)], Vec::from_iter(body.blocks.pop()));
        Builder { body, ops, open_regions: vec![0], blocks, ..Builder::default() }
    }

    /// Makes room for about this many more ops.
    pub(crate) fn reserve(&mut self, ops: usize) {
        self.body.ops.reserve(ops);
        self.body.types.reserve(ops);
        self.body.uses.reserve(2 * ops);
    }

    /// What has been built so far. Ops that are still open are incomplete.
    #[inline]
    pub(crate) fn body(&self) -> &Body {
        &self.body
    }

    /// Whether nothing has been opened but the root, its first region and a block.
    pub(crate) fn is_at_start(&self) -> bool {
        self.body.ops.len() == 1 && self.regions.is_empty()
    }

    /// Adds an op without regions, and gives its results.
    #[inline]
    pub(crate) fn op(
        &mut self,
        head: HeadId,
        location: AttrId,
        offset: u32,
        operands: impl IntoIterator<Item = ValueId>,
        results: impl IntoIterator<Item = TypeId>,
    ) -> IdRange<ValueId> {
        let (operands, results) =
            (self.body.uses.add_all(operands), self.body.types.add_all(results));
        let (regions, end) = (IdRange::default(), OpId::new(self.body.ops.len() + 1));
        self.body.ops.push(Op { head, location, operands, results, regions, end, offset });
        results
    }

    /// Starts an op whose regions follow. Text names its types and attributes only after those.
    pub(crate) fn open_op(
        &mut self,
        offset: u32,
        operands: impl IntoIterator<Item = ValueId>,
    ) -> OpId {
        let op = OpId::new(self.body.ops.len());
        self.op(HeadId::new(0), AttrId::new(0), offset, operands, []);
        self.ops.push((op, self.regions.len()));
        op
    }

    /// Ends the innermost open op, and gives its results.
    pub(crate) fn close_op(
        &mut self,
        head: HeadId,
        location: AttrId,
        results: impl IntoIterator<Item = TypeId>,
    ) -> IdRange<ValueId> {
        let (id, first_region) = self.ops.pop().expect("an op is open");
        let regions = self.body.regions.add_all(self.regions.drain(first_region..));
        let (results, end) = (self.body.types.add_all(results), OpId::new(self.body.ops.len()));
        let op = &mut self.body.ops[id];
        *op = Op { head, location, results, regions, end, ..*op };
        results
    }

    pub(crate) fn mark(&self) -> Mark {
        let Body { ops, types, uses, regions, blocks, .. } = &self.body;
        Mark([ops.len(), types.len(), uses.len(), regions.len(), blocks.len()])
    }

    /// Takes back the ops that were added to the open block since the mark. All are closed, and none
    /// has successors or placeholders.
    pub(crate) fn take_back(&mut self, Mark([ops, types, uses, regions, blocks]): Mark) {
        self.body.ops.truncate(ops);
        self.body.types.truncate(types);
        self.body.uses.truncate(uses);
        self.body.regions.truncate(regions);
        self.body.blocks.truncate(blocks);
    }

    /// Says which blocks of its region `op` branches to.
    pub(crate) fn set_successors(&mut self, op: OpId, blocks: Box<[u32]>) {
        if !blocks.is_empty() {
            self.body.successors.insert(op, blocks);
        }
    }

    /// Fails if no further region can be opened.
    pub(crate) fn check_depth(&self) -> Result<()> {
        if self.open_regions.len() >= limits::NESTING {
            let limit = limits::NESTING;
            return Err(Error::unsupported(format!("regions nest more than {limit} deep")));
        }
        Ok(())
    }

    /// Starts a region of the innermost open op.
    pub(crate) fn open_region(&mut self) -> Result<()> {
        self.check_depth()?;
        self.open_regions.push(self.blocks.len());
        Ok(())
    }

    /// Starts a block of the innermost open region, and gives its arguments.
    pub(crate) fn open_block(&mut self, arguments: &[(TypeId, AttrId)]) -> IdRange<ValueId> {
        self.end_block();
        let locations = arguments.iter().map(|argument| argument.1).collect();
        let arguments = self.body.types.add_all(arguments.iter().map(|argument| argument.0));
        let start = self.body.ops.len();
        self.blocks.push(Block { arguments, locations, span: IdRange::new(start..start) });
        arguments
    }

    pub(crate) fn close_region(&mut self) {
        self.end_block();
        let first_block = self.open_regions.pop().expect("a region is open");
        self.regions.push(self.body.blocks.add_all(self.blocks.drain(first_block..)));
    }

    fn end_block(&mut self) {
        let first_block = *self.open_regions.last().expect("a region is open");
        if let Some(block) = self.blocks[first_block..].last_mut() {
            block.span = IdRange::new(block.span.indices().start..self.body.ops.len());
        }
    }

    /// Adds to the open block all that is inside the root of `other`, which has just one block, with
    /// its ids translated. Gives how far the ids of its ops and values have moved.
    pub(crate) fn append(
        &mut self,
        mut other: Body,
        head: impl Fn(HeadId) -> HeadId,
        attr: impl Fn(AttrId) -> AttrId,
        ty: impl Fn(TypeId) -> TypeId,
    ) -> (usize, usize) {
        let body = &mut self.body;
        let (ops, values, uses) = (body.ops.len() - 1, body.types.len(), body.uses.len());
        let (regions, blocks) = (body.regions.len(), body.blocks.len());
        // The root was the last to close.
        other.regions.pop();
        other.blocks.pop();
        body.ops.extend(other.ops.iter().skip(1).map(|op| Op {
            head: head(op.head),
            location: attr(op.location),
            operands: op.operands.shifted(uses),
            results: op.results.shifted(values),
            regions: op.regions.shifted(regions),
            end: op.end.shifted(ops),
            offset: op.offset,
        }));
        body.types.extend(other.types.iter().copied().map(ty));
        body.uses.extend(other.uses.iter().map(|value| value.shifted(values)));
        body.regions.extend(other.regions.iter().map(|region| region.shifted(blocks)));
        body.blocks.extend(other.blocks.drain(..).map(
            |Block { arguments, mut locations, span }| {
                locations.iter_mut().for_each(|location| *location = attr(*location));
                Block { arguments: arguments.shifted(values), locations, span: span.shifted(ops) }
            },
        ));
        body.successors.extend(other.successors.drain().map(|(op, to)| (op.shifted(ops), to)));
        threads::discard(other.ops.len(), other);
        (ops, values)
    }

    /// A stand-in for a value that is used before it is defined.
    pub(crate) fn placeholder(&mut self, ty: TypeId) -> ValueId {
        let value = self.body.types.add(ty);
        self.placeholders.insert(value, None);
        value
    }

    pub(crate) fn is_placeholder(&self, value: ValueId) -> bool {
        !self.placeholders.is_empty() && self.placeholders.contains_key(&value)
    }

    /// Makes every use of `placeholder` a use of `value`.
    pub(crate) fn resolve(&mut self, placeholder: ValueId, value: ValueId) {
        self.placeholders.insert(placeholder, Some(value));
    }

    pub(crate) fn finish(mut self) -> Result<Body> {
        if self.placeholders.is_empty() {
            return Ok(self.body);
        }
        for value in self.body.uses.iter_mut() {
            // One placeholder can stand for another. Taking each as it is passed ends any cycle.
            let mut passed = Vec::new();
            while let Some(target) = self.placeholders.get_mut(value) {
                passed.push(*value);
                *value = target.take().ok_or_else(|| Error::invalid("a value is never defined"))?;
            }
            self.placeholders.extend(passed.into_iter().map(|passed| (passed, Some(*value))));
        }
        Ok(self.body)
    }
}
