//! What the commands share: reading input, writing output, and talking to the user.

pub(super) mod advice;
mod file;
pub(super) mod folder;
mod input;
pub(super) mod json;
pub(super) mod map;
mod output;
mod place;
pub(super) mod report;
pub(super) mod rewrite;
pub(super) mod terminal;

pub(super) use advice::failed;
pub(super) use file::{FileNames, make_folder, write_file};
pub(super) use input::{Input, InputArgs};
pub(super) use output::{OutputArgs, STATUS_IS_AN_ANSWER};
pub(super) use rewrite::RewriteArgs;
