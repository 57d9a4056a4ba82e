//! The IR section: ops, their regions and blocks, and the values that they number.

use std::sync::OnceLock;

use super::heads::Plans;
use super::records::Records;
use super::regions::Regions;
use super::writer::Writer;
use super::{Encoder, sections};
use crate::base::{Id, IdRange, Output, threads};
use crate::bytecode::Section;
use crate::bytecode::call_stacks::CallStacks;
use crate::bytecode::codes::{mask, since};
use crate::bytecode::layout::UseOrders;
use crate::ir::{BlockId, Body, Location, OpId, RegionId};

/// How many ops a thread writes at a time, at least.
const RUN: usize = if cfg!(any(test, fuzzing)) { 8 } else { 16 << 10 };

struct Ops<'a> {
    encoder: &'a Encoder<'a>,
    body: &'a Body,
    plans: &'a Plans,
    /// The indices that each plan is written as.
    heads: &'a [HeadIndices],
    use_orders: &'a UseOrders,
    regions: &'a Regions,
    /// For writing the root alone: the length of the ops in it, which have been written already.
    inner_len: Option<usize>,
    out: Vec<u8>,
}

#[derive(Clone, Copy)]
struct HeadIndices {
    name: u32,
    dictionary: Option<u32>,
    record: Option<u32>,
}

impl Encoder<'_> {
    /// The IR section and the properties section. Another thread starts on them while this one does
    /// its `first` job.
    pub(super) fn ops<T>(
        &self,
        body: &Body,
        plans: &Plans,
        regions: &Regions,
        use_orders: &UseOrders,
        first: impl FnOnce() -> T,
    ) -> ((Output, Vec<u8>), T) {
        let heads = OnceLock::new();
        let writer = |inner_len, out| {
            let heads = &heads.get_or_init(|| self.heads(plans)).0;
            Ops { encoder: self, body, plans, heads, use_orders, regions, inner_len, out }
        };
        let write_run = |run: &IdRange<OpId>| {
            let mut ops = writer(None, Vec::with_capacity(14 * run.len()));
            body.siblings(*run).for_each(|op| ops.op(op));
            ops.out
        };
        let (runs, first) = threads::share(body.ops.len(), &runs(body), write_run, first);

        let inner_len = (!runs.is_empty()).then(|| runs.iter().map(Vec::len).sum());
        let mut root = writer(inner_len, Vec::new());
        // The section is a block with one op and no arguments.
        root.out.flagged(1, false);
        root.op(body.root());
        let mut section = Output::from(root.out);
        runs.into_iter().for_each(|run| section.append(run.into()));
        ((section, heads.into_inner().expect("the root has been written").1), first)
    }

    /// The indices for each plan, and the properties section.
    fn heads(&self, plans: &Plans) -> (Vec<HeadIndices>, Vec<u8>) {
        let mut records = Records::with_capacity(plans.all.len());
        let named = plans.all.iter().zip(&self.numbering.plan_names);
        let heads = named.map(|(plan, &name)| HeadIndices {
            name,
            dictionary: plan.dictionary.map(|attr| self.numbering.attr_indices[attr]),
            record: plan.record.as_ref().map(|record| records.index(self, record)),
        });
        (heads.collect(), records.section())
    }
}

/// The ops in the root, in runs of whole functions. There are none unless it has a single block.
fn runs(body: &Body) -> Vec<IdRange<OpId>> {
    let root = body.root();
    if body[root].regions.len() != 1 || body.blocks_of(root).count() != 1 {
        return Vec::new();
    }
    let ends = body.children(root).map(|op| body[op].end.index());
    let bounds = Vec::from_iter(std::iter::once(root.index() + 1).chain(ends));
    let runs = threads::runs(&bounds, RUN).into_iter();
    runs.map(|run| IdRange::new(bounds[run.start]..bounds[run.end])).collect()
}

impl Ops<'_> {
    fn op(&mut self, id: OpId) {
        let (body, encoder) = (self.body, self.encoder);
        let (op, head) = (&body[id], self.heads[self.plans.position(body[id].head)]);
        let successors = if body.successors.is_empty() { &[] } else { body.successors_of(id) };
        let use_orders = self.use_orders.get(op.results);
        let part = |present: bool, part: u8| u8::from(present) * part;

        let out = &mut self.out;
        out.varint(head.name.into());
        out.push(
            part(head.dictionary.is_some(), mask::ATTRIBUTES)
                | part(head.record.is_some(), mask::PROPERTIES)
                | part(!op.results.is_empty(), mask::RESULTS)
                | part(!op.operands.is_empty(), mask::OPERANDS)
                | part(!successors.is_empty(), mask::SUCCESSORS)
                | part(use_orders.is_some(), mask::USE_ORDERS)
                | part(!op.regions.is_empty(), mask::REGIONS),
        );
        encoder.attr_ref(out, op.location);
        for index in [head.dictionary, head.record].into_iter().flatten() {
            out.varint(index.into());
        }
        if !op.results.is_empty() {
            out.list(&body.types[op.results], |out, &ty| encoder.type_ref(out, ty));
        }
        if !op.operands.is_empty() {
            out.list(&body.uses[op.operands], |out, &value| {
                out.varint(self.regions.numbers[value].into())
            });
        }
        if !successors.is_empty() {
            out.list(successors, |out, &block| out.varint(block.into()));
        }
        use_orders.into_iter().flatten().for_each(|&number| out.varint(number));
        if !op.regions.is_empty() {
            self.regions(op.regions);
        }
    }

    fn regions(&mut self, regions: IdRange<RegionId>) {
        let isolated = regions.iter().all(|region| self.regions.isolated[region]);
        self.out.flagged(regions.len() as u64, isolated);
        let start = self.out.len();
        regions.iter().for_each(|region| self.region(region));
        if isolated && self.encoder.has(since::NESTED_SECTIONS) {
            let len = self.out.len() - start + self.inner_len.unwrap_or(0);
            self.out.splice(start..start, sections::frame(Section::Ops, len));
        }
    }

    fn region(&mut self, region: RegionId) {
        let blocks = self.body.regions[region];
        self.out.size(blocks.len());
        if !blocks.is_empty() {
            self.out.varint(self.regions.value_counts[region].into());
            blocks.iter().for_each(|block| self.block(block));
        }
    }

    fn block(&mut self, id: BlockId) {
        let (body, encoder, out) = (self.body, self.encoder, &mut self.out);
        let block = &body.blocks[id];
        out.flagged(self.regions.op_counts[id].into(), !block.arguments.is_empty());
        if !block.arguments.is_empty() {
            out.size(block.arguments.len());
            for (&ty, &location) in body.argument_types(id).iter().zip(&block.locations) {
                let optional = encoder.has(since::OPTIONAL_LOCATIONS);
                let located = !optional
                    || CallStacks::position(location).is_some()
                    || encoder.tables.as_location(location) != Some(&Location::Unknown);
                let index = encoder.numbering.type_indices[ty].into();
                if optional {
                    out.flagged(index, located)
                } else {
                    out.varint(index)
                }
                if located {
                    encoder.attr_ref(out, location);
                }
            }
            if encoder.has(since::USE_ORDERS) {
                let use_orders = self.use_orders.get(block.arguments);
                out.push(use_orders.map_or(0, |_| mask::USE_ORDERS));
                use_orders.into_iter().flatten().for_each(|&number| out.varint(number));
            }
        }
        if self.inner_len.is_none() {
            body.ops_in(id).for_each(|op| self.op(op));
        }
    }
}
