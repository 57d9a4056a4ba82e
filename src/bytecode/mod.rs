//! MLIR bytecode, versions 0 to 6. `decode/` and `encode/` mirror each other file for file, and
//! `docs/bytecode.md` describes the format.

mod call_stacks;
mod codes;
mod decode;
mod encode;
mod layout;
mod purge;
mod record;
mod recover;
#[cfg(test)]
mod tests;

pub(crate) use codes::{Section, mask};
pub(crate) use decode::{
    Detail, Field, Owner, Parts, Salvaged, Table, Tag, Value, decode, decode_observed,
    decode_with_repeats, header, salvage, strings,
};
pub(crate) use encode::{Keep, encode};
pub(crate) use layout::{Header, Layout, LeftOut};
pub(crate) use purge::purge;
pub(crate) use recover::recover_strings;
