//! The op that is being checked. Once `row::check` has passed it, it has the operands, results,
//! regions and fields that its row promises, and the accessors here rely on that.

use std::cell::Cell;

use super::Check;
use super::dimensions::{Dim, fit};
use super::entries::Facts;
use super::scope::Scope;
use super::ty::{Ty, is_scalar_of, join, sizes};
use crate::base::limits;
use crate::dialect::{OpKind, Scalar};
use crate::ir::{Attr, AttrId, BlockId, Elements, Head, OpId, Program, Record, Tables, TypeId};

pub(super) struct Subject<'a> {
    pub(super) program: &'a Program,
    pub(super) tables: &'a Tables,
    pub(super) facts: &'a Facts<'a>,
    pub(super) scope: &'a Scope<'a>,
    pub(super) id: OpId,
    pub(super) kind: OpKind,
    pub(super) head: &'a Head,
    pub(super) operands: Vec<Ty<'a>>,
    pub(super) results: Vec<Ty<'a>>,
    parent: Option<OpId>,
    looked_around: Cell<bool>,
}

/// What the one block of a region takes, and what its terminator gives back.
pub(super) struct Region<'a> {
    pub(super) arguments: Vec<Ty<'a>>,
    pub(super) returns: Vec<Ty<'a>>,
}

impl<'a> Region<'a> {
    /// The one value that it returns. `name` is what a fault calls the region.
    pub(super) fn only_return(&self, name: &str) -> Check<Ty<'a>> {
        match self.returns[..] {
            [ty] => Ok(ty),
            _ => {
                Err(format!("{name} must return one value, but returns ({})", join(&self.returns)))
            }
        }
    }

    /// Checks that it returns one boolean.
    pub(super) fn decides(&self, name: &str) -> Check {
        is_scalar_of(format_args!("what {name} returns"), self.only_return(name)?, Scalar::BOOL)
    }
}

impl<'a> Subject<'a> {
    pub(super) fn new(
        facts: &'a Facts<'a>,
        scope: &'a Scope<'a>,
        id: OpId,
        kind: OpKind,
        parent: Option<OpId>,
    ) -> Subject<'a> {
        let program = facts.program;
        Subject {
            program,
            tables: &program.tables,
            facts,
            scope,
            id,
            kind,
            head: program.head(id),
            operands: program.body.operand_types(id).map(|ty| facts.ty(ty)).collect(),
            results: program.body.result_types(id).iter().map(|&ty| facts.ty(ty)).collect(),
            parent,
            looked_around: Cell::new(false),
        }
    }

    /// Whether a check has used more than the op's scope, head and types, so that its verdict
    /// holds for no other op.
    pub(super) fn has_looked_around(&self) -> bool {
        self.looked_around.get()
    }

    pub(super) fn parent(&self) -> Option<OpId> {
        self.looked_around.set(true);
        self.parent
    }

    /// The elements of an operand, if it is a constant short enough to describe a shape.
    pub(super) fn constant(&self, operand: usize) -> Option<Vec<i64>> {
        self.looked_around.set(true);
        let value = self.facts.constant(self.program.body.operands(self.id)[operand])?;
        Elements::of(self.tables, value).filter(|value| value.len <= limits::RANK as u64)?.ints()
    }

    /// The first `N` operands.
    pub(super) fn leading<const N: usize>(&self) -> [Ty<'a>; N] {
        std::array::from_fn(|index| self.operands[index])
    }

    pub(super) fn operand(&self) -> Ty<'a> {
        self.operands[0]
    }

    pub(super) fn result(&self) -> Ty<'a> {
        self.results[0]
    }

    /// The operands, then the results.
    pub(super) fn values(&self) -> impl Iterator<Item = Ty<'a>> + Clone {
        self.operands.iter().chain(&self.results).copied()
    }

    pub(super) fn types(
        &self,
        types: &'a [TypeId],
    ) -> impl ExactSizeIterator<Item = Ty<'a>> + Clone + use<'a> {
        let facts = self.facts;
        types.iter().map(move |&ty| facts.ty(ty))
    }

    /// The first block of each region that has one.
    pub(super) fn entry_blocks(&self) -> impl Iterator<Item = BlockId> {
        let body = &self.program.body;
        body[self.id].regions.iter().filter_map(|region| body.regions[region].get(0))
    }

    pub(super) fn regions(&self) -> Vec<Region<'a>> {
        let body = &self.program.body;
        let region = |block| {
            let returned =
                body.ops_in(block).last().into_iter().flat_map(|op| body.operand_types(op));
            Region {
                arguments: self.types(body.argument_types(block)).collect(),
                returns: returned.map(|ty| self.facts.ty(ty)).collect(),
            }
        };
        self.entry_blocks().map(region).collect()
    }

    pub(super) fn has(&self, field: &str) -> bool {
        self.head.get(field).is_some()
    }

    /// Whether a boolean field is true.
    pub(super) fn is(&self, field: &str) -> bool {
        self.head.get(field).and_then(|attr| self.tables.as_bool(attr)).unwrap_or(false)
    }

    pub(super) fn int(&self, field: &str) -> i64 {
        self.head.get(field).and_then(|attr| self.tables.as_int(attr)).unwrap_or(0)
    }

    /// The numbers in a field, or none in its absence.
    pub(super) fn ints(&self, field: &str) -> Vec<i64> {
        self.head.get(field).and_then(|attr| self.tables.as_ints(attr)).unwrap_or_default()
    }

    /// A string or the name in a symbol.
    pub(super) fn name(&self, field: &str) -> &'a [u8] {
        self.head.get(field).and_then(|attr| self.tables.as_symbol(attr)).unwrap_or_default()
    }

    pub(super) fn array(&self, field: &str) -> Option<&'a [AttrId]> {
        self.tables.as_array(self.head.get(field)?)
    }

    /// The name of an enum's case.
    pub(super) fn case(&self, field: &str) -> &'static str {
        match self.head.get(field).map(|attr| &self.tables[attr]) {
            Some(&Attr::Enum(kind, value)) => kind.def().case(value.into()).unwrap_or_default(),
            _ => "",
        }
    }

    pub(super) fn record(&self, field: &str) -> Check<&'a Record> {
        match self.head.get(field).map(|attr| &self.tables[attr]) {
            Some(Attr::Record(record)) => Ok(record),
            _ => Err(format!("`{field}` is missing")),
        }
    }

    /// The rows and columns of a field, unless it is no tensor.
    pub(super) fn table(&self, field: &str) -> Check<Option<[usize; 2]>> {
        let Some(&Attr::Dense { ty, .. }) = self.head.get(field).map(|attr| &self.tables[attr])
        else {
            return Ok(None);
        };
        match self.facts.ty(ty).shape() {
            &[rows, columns] => Ok(Some([rows as usize, columns as usize])),
            _ => Err(format!("`{field}` must have rank 2, but is {}", self.facts.ty(ty))),
        }
    }

    pub(super) fn has_results(&self, count: usize) -> Check {
        let actual = self.results.len();
        ensure!(actual == count, "the number of results must be {count}, but is {actual}");
        Ok(())
    }

    /// Checks a result against the dimensions and the element type that follow from the operands.
    pub(super) fn yields(&self, index: usize, dims: &[Dim], element: Ty<'_>) -> Check {
        self.yields_shape(index, dims)?;
        self.yields_element(index, element)
    }

    pub(super) fn yields_shape(&self, index: usize, dims: &[Dim]) -> Check {
        let result = self.results[index];
        ensure!(
            result.is_tensor() && fit(dims.iter().copied(), result.each_dim()),
            "result {index} must have the shape {}, but is {result}",
            sizes(dims)
        );
        Ok(())
    }

    pub(super) fn yields_element(&self, index: usize, element: Ty<'_>) -> Check {
        let (result, element) = (self.results[index], element.element());
        ensure!(
            result.has_element_like(element),
            "result {index} must have elements of type {element}, but is {result}"
        );
        Ok(())
    }

    /// Checks that the results are compatible with `types`, one for one.
    pub(super) fn yields_types(&self, types: &[Ty<'_>]) -> Check {
        self.has_results(types.len())?;
        for (index, (result, ty)) in self.results.iter().zip(types).enumerate() {
            ensure!(result.is_like(*ty), "result {index} must be {ty}, but is {result}");
        }
        Ok(())
    }
}
