//! Parsing the second half of a large module on a second core.
//!
//! Where a function starts is only guessed, and the second half is parsed into tables of its own.
//! It counts if the first half ends just there and neither depends on the other. In any other case,
//! errors too, it is thrown away, and parsing goes on as if nothing had been tried.

use memchr::memmem;

use super::Parser;
use super::location::Waiting;
use crate::base::{Bytes, Id, Result, threads};
use crate::dialect::Dialect;
use crate::ir::{Body, Tables};

/// About how many bytes of text an op takes.
const OP_SIZE: usize = 100;

/// A function as the printer starts it in a module.
const FUNCTION: &[u8] = b"\n  func.func ";

/// The ops from the middle of a block to its end.
struct Half {
    tables: Tables,
    body: Body,
    waiting: Waiting,
    spelled_out: usize,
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
            Some(half) if self.offset() == middle && self.stands_alone() => self.append(half),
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
    fn stands_alone(&self) -> bool {
        self.values.is_empty() && self.region.branches.is_empty() && self.resources.named.is_empty()
    }

    fn append(&mut self, half: Half) -> Result<()> {
        let (imported, size) = (self.tables.import(&half.tables), half.body.ops.len());
        threads::discard(size, half.tables);
        let (ops, values) = self.builder.append(half.body, &imported);
        let Waiting { ops: waiting, arguments } = half.waiting;
        self.waiting.ops.extend(waiting.into_iter().map(|(op, alias)| (op.shifted(ops), alias)));
        let arguments = arguments.into_iter().map(|(value, alias)| (value.shifted(values), alias));
        self.waiting.arguments.extend(arguments);
        self.advance(&self.text[half.end..]);
        self.spell_out(half.spelled_out)?;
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
    // An alias after the resources would be missed.
    parser.at_module().then_some(())?;
    let spelled_before = parser.spelled_out;
    (parser.rest, parser.default_dialect) = (&parser.text[middle..], dialect);
    parser.open_implied_module().ok()?;
    parser.ops_before(usize::MAX).ok().filter(|()| parser.stands_alone())?;
    parser.close_implied_module();
    let Parser { builder, waiting, spelled_out, end, .. } = parser;
    let (body, spelled_out) = (builder.finish().ok()?, spelled_out - spelled_before);
    Some(Half { body, waiting, spelled_out, end, tables })
}
