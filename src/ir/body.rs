//! The ops of a module, in one vector in pre-order. What lies inside an op follows it, so a
//! function is a range and a walk is a loop. There are no use lists and no links to parents.

use std::ops::Index;

use foldhash::HashMap;

use super::{AttrId, BlockId, HeadId, OpId, RegionId, TypeId, UseId, ValueId};
use crate::base::{Id, IdRange, IdVec};

/// Every operand names a value of its own region or of one around it, and regions nest no deeper
/// than [`limits::NESTING`](crate::base::limits::NESTING). Nothing else is checked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub(crate) ops: IdVec<OpId, Op>,
    /// The type of each value.
    pub(crate) types: IdVec<ValueId, TypeId>,
    pub(crate) uses: IdVec<UseId, ValueId>,
    pub(crate) regions: IdVec<RegionId, IdRange<BlockId>>,
    pub(crate) blocks: IdVec<BlockId, Block>,
    /// The blocks that an op branches to, by their position in its region.
    pub(crate) successors: HashMap<OpId, Box<[u32]>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Op {
    pub(crate) head: HeadId,
    pub(crate) location: AttrId,
    pub(crate) operands: IdRange<UseId>,
    pub(crate) results: IdRange<ValueId>,
    pub(crate) regions: IdRange<RegionId>,
    /// The first op that is not inside this one.
    pub(crate) end: OpId,
    /// Where it starts in the input, from [`Program::base`](super::Program).
    pub(crate) offset: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub(crate) arguments: IdRange<ValueId>,
    /// The location of each argument.
    pub(crate) locations: Box<[AttrId]>,
    /// Its ops and all that is inside them.
    pub(crate) span: IdRange<OpId>,
}

impl Body {
    /// The op that holds all others, usually a `builtin.module`.
    pub(crate) fn root(&self) -> OpId {
        OpId::new(0)
    }

    #[inline]
    pub(crate) fn operands(&self, op: OpId) -> &[ValueId] {
        &self.uses[self.ops[op].operands]
    }

    #[inline]
    pub(crate) fn operand_types(&self, op: OpId) -> impl ExactSizeIterator<Item = TypeId> + Clone {
        self.operands(op).iter().map(|&value| self.types[value])
    }

    #[inline]
    pub(crate) fn result_types(&self, op: OpId) -> &[TypeId] {
        &self.types[self.ops[op].results]
    }

    pub(crate) fn argument_types(&self, block: BlockId) -> &[TypeId] {
        &self.types[self.blocks[block].arguments]
    }

    /// The blocks of all of an op's regions, in order.
    pub(crate) fn blocks_of(&self, op: OpId) -> impl DoubleEndedIterator<Item = BlockId> {
        self.ops[op].regions.iter().flat_map(|region| self.regions[region])
    }

    /// The ops directly in a block.
    #[inline]
    pub(crate) fn ops_in(&self, block: BlockId) -> impl Iterator<Item = OpId> + Clone {
        self.siblings(self.blocks[block].span)
    }

    /// The ops in `span` that are not inside another one in it.
    #[inline]
    pub(crate) fn siblings(&self, span: IdRange<OpId>) -> impl Iterator<Item = OpId> + Clone {
        let next = move |op: &OpId| Some(self.ops[*op].end).filter(|next| span.contains(*next));
        std::iter::successors(span.get(0), next)
    }

    /// The ops directly in an op's regions.
    pub(crate) fn children(&self, op: OpId) -> impl Iterator<Item = OpId> {
        self.blocks_of(op).flat_map(|block| self.ops_in(block))
    }

    /// The ops inside an op, at any depth.
    #[inline]
    pub(crate) fn descendants(&self, op: OpId) -> IdRange<OpId> {
        IdRange::new(op.index() + 1..self.ops[op].end.index())
    }

    /// An op and those inside it.
    pub(crate) fn subtree(&self, op: OpId) -> IdRange<OpId> {
        IdRange::new(op.index()..self.ops[op].end.index())
    }

    pub(crate) fn successors_of(&self, op: OpId) -> &[u32] {
        self.successors.get(&op).map_or(&[], |blocks| blocks)
    }
}

impl Index<OpId> for Body {
    type Output = Op;

    #[inline]
    fn index(&self, op: OpId) -> &Op {
        &self.ops[op]
    }
}
