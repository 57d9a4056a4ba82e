//! The IR section: ops, their regions and blocks, and the values that they number.

use super::heads::Plans;
use super::records::Records;
use super::regions::Regions;
use super::writer::Writer;
use super::{Encoder, sections};
use crate::base::{IdRange, IdVec};
use crate::bytecode::Section;
use crate::bytecode::codes::{mask, since};
use crate::bytecode::layout::UseOrders;
use crate::ir::{BlockId, Body, HeadId, Location, OpId, RegionId};

struct Ops<'a> {
    encoder: &'a Encoder<'a>,
    body: &'a Body,
    plans: &'a Plans,
    /// The indices that each head is written as, once an op has had it.
    heads: IdVec<HeadId, Option<HeadIndices>>,
    records: Records,
    /// The flag of each op with regions that is yet to be written.
    isolated: std::slice::Iter<'a, bool>,
    use_orders: &'a UseOrders,
    regions: &'a Regions,
    out: Vec<u8>,
}

#[derive(Clone, Copy)]
struct HeadIndices {
    name: u32,
    dictionary: Option<u32>,
    record: Option<u32>,
}

impl Encoder<'_> {
    /// The IR section and the properties section.
    pub(super) fn ops(
        &self,
        body: &Body,
        plans: &Plans,
        regions: &Regions,
        use_orders: &UseOrders,
    ) -> (Vec<u8>, Vec<u8>) {
        let mut ops = Ops {
            encoder: self,
            body,
            plans,
            heads: IdVec::filled(None, plans.len()),
            records: Records::with_capacity(plans.iter().flatten().count()),
            isolated: regions.isolated.iter(),
            use_orders,
            regions,
            out: Vec::with_capacity(16 * body.ops.len()),
        };
        // The section is a block with one op and no arguments.
        ops.out.flagged(1, false);
        ops.op(body.root());
        (ops.out, ops.records.section())
    }
}

impl Ops<'_> {
    fn op(&mut self, id: OpId) {
        let (body, encoder) = (self.body, self.encoder);
        let (op, head) = (&body[id], self.head(body[id].head));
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

    #[inline]
    fn head(&mut self, head: HeadId) -> HeadIndices {
        let numbering = self.encoder.numbering;
        *self.heads[head].get_or_insert_with(|| {
            let plan = self.plans[head].as_ref().expect("each op's head has a plan");
            HeadIndices {
                name: numbering.head_names[head],
                dictionary: plan.dictionary.map(|attr| numbering.attr_indices[attr]),
                record: plan.record.as_ref().map(|record| self.records.index(self.encoder, record)),
            }
        })
    }

    fn regions(&mut self, regions: IdRange<RegionId>) {
        let isolated = self.isolated.next() == Some(&true);
        self.out.flagged(regions.len() as u64, isolated);
        let start = self.out.len();
        regions.iter().for_each(|region| self.region(region));
        if isolated && self.encoder.has(since::NESTED_SECTIONS) {
            let frame = sections::frame(Section::Ops, self.out.len() - start);
            self.out.splice(start..start, frame);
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
                let located =
                    !optional || encoder.tables.as_location(location) != Some(&Location::Unknown);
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
        body.ops_in(id).for_each(|op| self.op(op));
    }
}
