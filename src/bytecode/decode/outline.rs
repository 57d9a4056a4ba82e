//! The ops directly in a module, found by skipping their bodies. Any run of them can be read alone.

use std::ops::Range;

use super::ops::{self, Choice, RawOps, Sizes};
use super::reader::Reader;
use super::sample::Sampler;
use crate::base::{Id, Result};
use crate::bytecode::codes::since;
use crate::ir::{Body, Builder};

pub(super) struct Outline {
    pub(super) ops: RawOps,
    /// The offset of each op in the IR section. A last one marks its end.
    pub(super) starts: Vec<usize>,
}

impl Outline {
    /// Gives `None` for a section that is damaged, or that cannot be read in runs.
    pub(super) fn read(section: Reader<'_>, sizes: Sizes) -> Option<Outline> {
        let len = u32::try_from(section.rest.len()).ok()?;
        (sizes.bytecode_version >= since::NESTED_SECTIONS).then_some(())?;
        let ops = ops::read(section, sizes, Choice::Outline, None).ok()?;
        let body = Some(&ops.body).filter(|body| is_flat(body))?;
        let starts = body.children(body.root()).map(|op| body[op].offset).chain([len]);
        Some(Outline { starts: starts.map(|start| start as usize).collect(), ops })
    }

    /// The bytes of the ops that start at `offset` or later.
    pub(super) fn bytes_from(&self, offset: usize) -> Range<usize> {
        let end = self.starts[self.starts.len() - 1];
        *self.starts.iter().find(|&&start| start >= offset).unwrap_or(&end)..end
    }
}

/// Whether the root has one block, whose ops share no value.
fn is_flat(body: &Body) -> bool {
    let root = body.root();
    body[root].regions.len() == 1
        && body.successors.is_empty()
        && body.blocks_of(root).map(|block| body.blocks[block].arguments.len()).eq([0])
        && body.children(root).all(|op| body[op].results.is_empty())
}

/// A sample of the ops from `offset` on, or `None` if they cannot be read apart from the others.
pub(super) fn sample_from(
    section: Reader<'_>,
    sizes: Sizes,
    offset: usize,
    sampler: &Sampler,
) -> Option<Result<RawOps>> {
    let bytes = Outline::read(section, sizes)?.bytes_from(offset);
    Some(ops::read(section, sizes, Choice::Run { bytes }, Some(sampler.clone())))
}

impl RawOps {
    /// Joins the samples of two runs.
    pub(super) fn followed_by(mut self, later: RawOps) -> Result<RawOps> {
        let (root, heads) = (self.body[self.body.root()], self.heads.len());
        let mut builder = Builder::reopen(self.body);
        builder.append(later.body, |head| head.shifted(heads), |attr| attr, |ty| ty);
        builder.close_region();
        builder.close_op(root.head, root.location, []);
        self.heads.extend(later.heads.iter());
        self.left_out.by_kind.extend(later.left_out.by_kind);
        self.left_out.by_function.extend(later.left_out.by_function);
        Ok(RawOps { body: builder.finish()?, ..self })
    }
}
