//! A module in memory: ops that are small records of ids, and tables that hold all else.
//!
//! A large module has few *distinct* types, attributes and op heads, so a pass does its work once
//! for each table entry and then sweeps the ops. Equal content always has equal ids.

mod attribute;
mod body;
mod builder;
mod call_graph;
mod elements;
mod entry;
mod extent;
mod float;
mod head;
mod import;
mod intern;
mod location;
mod program;
mod query;
mod references;
mod rewrite;
mod source_line;
mod spelled;
mod tables;
mod types;
mod unknown;
mod used;

pub(crate) use attribute::{Attr, Foreign, Param, Record};
pub(crate) use body::{Block, Body, Op};
pub(crate) use builder::Builder;
pub(crate) use call_graph::{CallGraph, Edge, FunctionId};
pub(crate) use elements::{Elements, count};
pub(crate) use entry::{Child, ChildMut, Entry};
pub(crate) use head::{ForeignOp, ForeignProperties, Head, Name};
pub(crate) use intern::HashIndex;
pub(crate) use location::{Location, Position};
pub(crate) use program::{Function, Program, Resource, ResourceGroup, ResourceValue, WRAPPED_MAIN};
pub(crate) use query::sign_extended;
pub(crate) use references::{LABELS, is_label};
pub(crate) use rewrite::{Pass, Rewriter};
pub(crate) use source_line::{SourceLine, SourceLines};
pub(crate) use tables::Tables;
pub(crate) use types::{DYNAMIC, Quantized, Type};
pub(crate) use unknown::{Referent, Unknown};

crate::base::ids! {
    /// A string, which need not be UTF-8.
    StrId,
    /// The data of a dense attribute, or other bytes that are kept as stored.
    BlobId,
    TypeId,
    /// An attribute. Locations are attributes too.
    AttrId,
    HeadId,
    /// An op's position in pre-order.
    OpId,
    /// A block argument or an op result.
    ValueId,
    /// A position in the pool of all operands.
    UseId,
    RegionId,
    BlockId,
}
