//! What the IR section says of regions and values. It needs no table, so it is worked out while
//! the tables are numbered.

use std::slice::Iter;

use crate::base::IdVec;
use crate::ir::{BlockId, Body, OpId, RegionId, ValueId};

pub(super) struct Regions {
    /// Whether the op that has each region is flagged as isolated from above.
    pub(super) isolated: IdVec<RegionId, bool>,
    /// The number that operands have for each value.
    pub(super) numbers: IdVec<ValueId, u32>,
    /// How many values each region defines itself.
    pub(super) value_counts: IdVec<RegionId, u32>,
    pub(super) op_counts: IdVec<BlockId, u32>,
}

impl Regions {
    /// The flags are those of the ops that have regions, in pre-order. Without any, they are those
    /// that the reference would write.
    pub(super) fn of(body: &Body, isolated: Option<&[bool]>) -> Regions {
        let mut regions = Regions {
            isolated: IdVec::filled(false, body.regions.len()),
            numbers: IdVec::filled(0, body.types.len()),
            value_counts: IdVec::filled(0, body.regions.len()),
            op_counts: IdVec::filled(0, body.blocks.len()),
        };
        let mut found = Vec::new();
        if isolated.is_none() {
            // `numbers` is filled in below, so until then it can hold the depth of each value.
            find_isolated(body, body.root(), 0, &mut regions.numbers, &mut found);
        }
        regions.number(body, body.root(), 0, &mut isolated.unwrap_or(&found).iter());
        regions
    }

    /// `first` is the first number that the regions around `op` leave free, and `flags` starts with
    /// its flag.
    fn number(&mut self, body: &Body, op: OpId, first: u32, flags: &mut Iter<'_, bool>) {
        let is_isolated = flags.next() == Some(&true);
        let first = if is_isolated { 0 } else { first };
        for region in body[op].regions {
            self.isolated[region] = is_isolated;
            let (mut next, mut parents) = (first, Vec::new());
            let mut define = |value| (self.numbers[value], next) = (next, next + 1);
            for block in body.regions[region] {
                body.blocks[block].arguments.iter().for_each(&mut define);
                for op in body.ops_in(block) {
                    body[op].results.iter().for_each(&mut define);
                    self.op_counts[block] += 1;
                    if !body[op].regions.is_empty() {
                        parents.push(op);
                    }
                }
            }
            self.value_counts[region] = next - first;
            parents.into_iter().for_each(|parent| self.number(body, parent, next, flags));
        }
    }
}

/// Flags each op whose regions use no value from outside, in pre-order. It gives the least depth at
/// which a value is defined that any op inside `op` uses.
fn find_isolated(
    body: &Body,
    op: OpId,
    depth: u32,
    depths: &mut IdVec<ValueId, u32>,
    flags: &mut Vec<bool>,
) -> u32 {
    let (position, mut least) = (flags.len(), u32::MAX);
    flags.push(false);
    for block in body.blocks_of(op) {
        body.blocks[block].arguments.iter().for_each(|value| depths[value] = depth + 1);
        for op in body.ops_in(block) {
            body[op].results.iter().for_each(|value| depths[value] = depth + 1);
        }
    }
    for block in body.blocks_of(op) {
        for child in body.ops_in(block) {
            least = body.operands(child).iter().fold(least, |least, &it| least.min(depths[it]));
            if !body[child].regions.is_empty() {
                least = least.min(find_isolated(body, child, depth + 1, depths, flags));
            }
        }
    }
    flags[position] = least > depth;
    least
}
