//! Parsing and printing MLIR's textual form. Printed text matches that of MLIR and StableHLO
//! character for character.

mod float;
mod parse;
mod print;
mod unknown;

pub(crate) use parse::{parse, parse_attr, parse_type};
pub(crate) use print::{
    LONGEST_INLINE_TUPLE, Next, Style, ValueNames, Visit, attr_text, brief_attr_text, print,
    print_each, print_parts, root_op, type_text,
};
