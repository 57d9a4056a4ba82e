//! The symbolic dimensions of a module, and their constraints. JAX stores no list of either, but the
//! messages of its shape assertions spell them out.

use foldhash::HashSet;
use serde::Serialize;

use super::brief::excerpt;
use crate::ir::{AttrId, Function, Head, Tables};

/// What a module with symbolic shapes asks of its arguments. Where it was exported without shape
/// assertions, only the names of its dimensions are known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Symbolic {
    /// The dimension variables, such as `batch`. Each is at least 1.
    pub dimensions: Vec<String>,
    /// The shapes of the arguments that have any, such as `args[0].shape = (2*batch, 8)`.
    pub shapes: Vec<String>,
    /// The constraints that the author gave, such as `mod(length, 8) == 0`.
    pub constraints: Vec<String>,
}

impl Symbolic {
    /// Reads the facts from a raised program. `heads` are those that its ops have.
    pub(super) fn of<'a>(
        tables: &'a Tables,
        functions: &[Function<'a>],
        heads: impl Iterator<Item = &'a Head>,
    ) -> Symbolic {
        let mut seen = HashSet::default();
        let messages = heads.filter_map(|head| assertion_message(tables, head));
        let messages: Vec<_> = messages.filter(|it| seen.insert(it.as_ptr())).collect();
        // The text between two phrases, in each message that has both.
        let found = |before, after| {
            let messages = messages.iter().filter_map(|it| str::from_utf8(it).ok());
            messages.filter_map(move |it| {
                Some(it.split_once(before)?.1.split_once(after)?.0.as_bytes())
            })
        };

        let attrs = functions.iter().flat_map(|function| function.input_attrs);
        let passed = attrs.filter_map(|&it| dimension_variable(tables, it));
        let dimensions = found(">= 1 for dimension variable '", "'").chain(passed);
        let listed = found("shapes specifications: ", ").").take(1).flat_map(split_shapes);
        Symbolic {
            dimensions: distinct(dimensions),
            shapes: listed.map(|it| format!("{})", excerpt(it.as_bytes()))).collect(),
            constraints: distinct(found("the symbolic shape constraint ", ". Expected '")),
        }
    }

    /// Whether nothing says that it has symbolic shapes.
    pub fn is_empty(&self) -> bool {
        *self == Symbolic::default()
    }
}

/// The name of the dimension variable that an argument with these attributes stands for.
pub(super) fn dimension_variable(tables: &Tables, argument_attrs: AttrId) -> Option<&[u8]> {
    let name = tables.as_str(tables.lookup(argument_attrs, "jax.global_constant")?)?;
    (!matches!(name, b"" | b"_platform_index")).then_some(name)
}

fn assertion_message<'a>(tables: &'a Tables, head: &Head) -> Option<&'a [u8]> {
    tables.as_str(head.get("call_target_name")?).filter(|it| *it == b"shape_assertion")?;
    tables.as_str(tables.lookup(head.attributes?, "error_message")?)
}

/// Splits a list such as `args[0].shape = (b, 4),kwargs['x'].shape = (b,` into its items, each
/// without its closing bracket. The list itself comes without its last bracket.
fn split_shapes(list: &[u8]) -> Vec<String> {
    let list = String::from_utf8_lossy(list).replace("),args[", "\nargs[");
    list.replace("),kwargs[", "\nkwargs[").lines().map(String::from).collect()
}

fn distinct<'a>(texts: impl Iterator<Item = &'a [u8]>) -> Vec<String> {
    let mut seen = HashSet::default();
    texts.map(excerpt).filter(|text| seen.insert(text.clone())).map(String::from).collect()
}
