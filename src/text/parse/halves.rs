//! Parsing the second half of a large module on a second core.
//!
//! The split is a guess: the first line after the middle that looks like the start of a function.
//! The second half is parsed into tables of its own. Its result is used only if the first half ends
//! exactly at the split, and neither half refers to the other. Otherwise, or on an error, it is
//! thrown away, and the first thread parses on alone.

use memchr::memmem;

use super::Parser;
use super::location::Waiting;
use crate::base::{Bytes, Id, Result, threads};
use crate::dialect::Dialect;
use crate::ir::{Body, Tables};

/// About how many bytes of text an op takes.
const OP_SIZE: usize = 100;

/// How the printer starts a function that lies directly in the module.
const FUNCTION: &[u8] = b"\n  func.func ";

/// The ops from the middle of a block to its end.
struct Half {
    tables: Tables,
    body: Body,
    waiting: Waiting,
    expansion: usize,
    /// Where its last token ends.
    end: usize,
}

impl Parser<'_> {
    /// Parses some or all ops of the root's first block, which has just been opened.
    pub(super) fn in_halves(&mut self) -> Result<()> {
        let ops = self.rest.len() / OP_SIZE;
        let Some(middle) = threads::pay_for(ops).then(|| self.middle()).flatten() else {
            return Ok(());
        };
        let file_name = self.tables.as_str(self.file).unwrap_or_default().to_vec();
        let (input, dialect) = (self.input, self.default_dialect);
        let (second, first) = threads::join(
            ops,
            || second_half(input, &file_name, dialect, middle),
            || self.ops_before(middle),
        );
        first?;
        match second {
            Some(half) if self.offset() == middle && self.is_self_contained() => self.append(half),
            _ => Ok(()),
        }
    }

    fn middle(&self) -> Option<usize> {
        let from = self.offset() + self.rest.len() / 2;
        Some(from + memmem::find(&self.text[from..], FUNCTION)? + b"\n  ".len())
    }

    /// Parses the ops that start before `offset`, as far as the block goes.
    fn ops_before(&mut self, offset: usize) -> Result<()> {
        while self.offset() < offset && !self.at("}") && !self.at("^") {
            self.op()?;
        }
        Ok(())
    }

    /// Whether the ops so far share no value, branch or resource with any others.
    fn is_self_contained(&self) -> bool {
        self.values.is_empty() && self.region.branches.is_empty() && self.resources.named.is_empty()
    }

    fn append(&mut self, half: Half) -> Result<()> {
        let (imported, size) = (self.tables.import(&half.tables), half.body.ops.len());
        threads::discard(size, half.tables);
        let (ops, values) = self.builder.append(
            half.body,
            |head| imported.heads[head],
            |attr| imported.attrs[attr],
            |ty| imported.types[ty],
        );
        let Waiting { positions, ops: waiting, arguments } = half.waiting;
        self.waiting.positions.extend(positions.into_iter().map(|(op, at)| (op.shifted(ops), at)));
        self.waiting.ops.extend(waiting.into_iter().map(|(op, alias)| (op.shifted(ops), alias)));
        let arguments = arguments.into_iter().map(|(value, alias)| (value.shifted(values), alias));
        self.waiting.arguments.extend(arguments);
        self.advance(&self.text[half.end..]);
        self.skip_lines();
        self.count_expansion(half.expansion)?;
        self.check_limits(half.end - 1)
    }
}

fn second_half(
    input: &Bytes,
    file_name: &[u8],
    dialect: Option<Dialect>,
    middle: usize,
) -> Option<Half> {
    let mut tables = Tables::default();
    let mut parser = Parser::for_program(&mut tables, input, file_name);
    while parser.at("#") || parser.at("!") {
        parser.alias_definition().ok()?;
    }
    // If anything but the module follows, such as resources, more aliases may come after it.
    if !parser.at_module() {
        return None;
    }
    let expansion_before = parser.expansion;
    (parser.rest, parser.default_dialect) = (&parser.text[middle..], dialect);
    parser.skip_lines();
    parser.open_implied_module().ok()?;
    parser.ops_before(usize::MAX).ok()?;
    if !parser.is_self_contained() {
        return None;
    }
    parser.close_implied_module();
    let Parser { builder, waiting, expansion, end, .. } = parser;
    let (body, expansion) = (builder.finish().ok()?, expansion - expansion_before);
    Some(Half { body, waiting, expansion, end, tables })
}
