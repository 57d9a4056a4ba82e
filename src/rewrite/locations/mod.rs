//! Edits to locations. Each is one pass over the attributes, children first, and one over the ops.

mod paths;

pub use self::paths::PathRule;
pub(crate) use self::paths::remap_path;
use self::paths::remap_within;
use crate::base::{Id, IdVec, Result};
use crate::ir::{Attr, AttrId, ChildMut, Head, Location, Program, Tables};
use crate::versioning::map_heads;

/// The new id of each attribute that existed before an edit.
type AttrMap = IdVec<AttrId, AttrId>;

/// Turns each range of lines and columns into its starting point.
pub(crate) fn narrow_ranges(program: &mut Program) -> Result<()> {
    let tables = &mut program.tables;
    let is_range = |id| matches!(tables.as_location(id), Some(Location::Range { .. }));
    if !tables.attr_ids().iter().any(is_range) {
        return Ok(());
    }
    let mapped = tables.edit_places(Location::narrow);
    apply(program, &mapped)
}

/// Makes every location unknown, as MLIR's `strip-debuginfo` does.
pub(crate) fn strip_locations(program: &mut Program) -> Result<AttrMap> {
    map_attrs(program, |_, attr| {
        matches!(attr, Attr::Location(_)).then_some(Attr::Location(Location::Unknown))
    })
}

/// Applies `rules` to the files that locations name, and to paths in their names and metadata.
pub(crate) fn remap_paths(program: &mut Program, rules: &[PathRule]) -> Result<AttrMap> {
    let tables = &mut program.tables;
    let files = map_strings(tables, |path| remap_path(rules, path));
    let mut texts = map_strings(tables, |text| remap_within(rules, text));
    let has_metadata =
        |id| matches!(tables.as_location(id), Some(Location::Fused { metadata: Some(_), .. }));
    if tables.attr_ids().iter().any(has_metadata) {
        texts = map_table(tables, |tables, attr| match *attr {
            Attr::String(old) => {
                remap_within(rules, &tables[old]).map(|new| Attr::String(tables.str(new)))
            }
            _ => None,
        });
    }
    map_attrs(program, |_, attr| {
        let Attr::Location(location) = attr else { return None };
        let mut location = location.clone();
        let (part, remapped) = match &mut location {
            Location::Point { file, .. } | Location::Range { file, .. } => (file, &files),
            Location::Name { name, .. } => (name, &texts),
            Location::Fused { metadata: Some(metadata), .. } => (metadata, &texts),
            _ => return None,
        };
        *part = *remapped.get(part.index())?;
        Some(Attr::Location(location))
    })
}

/// Replaces each attribute for which `edit` gives another, wherever an op or a block holds it.
pub(crate) fn map_attrs(
    program: &mut Program,
    edit: impl FnMut(&mut Tables, &Attr) -> Option<Attr>,
) -> Result<AttrMap> {
    let mapped = map_table(&mut program.tables, edit);
    apply(program, &mapped).map(|()| mapped)
}

/// Replaces the attributes of all ops and blocks as `mapped` says.
fn apply(program: &mut Program, mapped: &AttrMap) -> Result<()> {
    if mapped.ids().iter().all(|id| mapped[id] == id) {
        return Ok(());
    }
    let body = &mut program.body;
    let of_arguments = body.blocks.iter_mut().flat_map(|block| &mut block.locations);
    for location in body.ops.iter_mut().map(|op| &mut op.location).chain(of_arguments) {
        *location = mapped[*location];
    }
    let is_changed = |head: &Head| head.attrs().any(|attr| mapped.get(attr.index()) != Some(&attr));
    if !program.tables.head_ids().iter().any(|head| is_changed(&program.tables[head])) {
        return Ok(());
    }
    map_heads(program, |tables, head| Ok(tables.head(tables[head].map_attrs(|attr| mapped[attr]))))
}

/// Like [`map_table`], but only for strings. Attributes that contain a string stay as they are.
fn map_strings(tables: &mut Tables, edit: impl Fn(&[u8]) -> Option<Vec<u8>>) -> AttrMap {
    let ids = tables.attr_ids().iter();
    ids.map(|id| tables.as_str(id).and_then(&edit).map_or(id, |new| tables.string(new))).collect()
}

/// Maps every attribute in the tables. `edit` sees each as it was, and the children of the result
/// are then mapped in turn.
fn map_table(
    tables: &mut Tables,
    mut edit: impl FnMut(&mut Tables, &Attr) -> Option<Attr>,
) -> AttrMap {
    let mut mapped: AttrMap = tables.attr_ids().iter().collect();
    for id in mapped.ids() {
        let old = tables[id].clone();
        let edited = edit(tables, &old);
        let mut changed = edited.as_ref().is_some_and(|edited| *edited != old);
        let mut attr = edited.unwrap_or(old);
        attr.children_mut(|child| {
            if let ChildMut::Attr(child) = child
                && let Some(&new) = mapped.get(child.index())
            {
                changed |= std::mem::replace(child, new) != new;
            }
        });
        if changed {
            mapped[id] = tables.attr_in(tables.is_vhlo(id), attr);
        }
    }
    mapped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Bytes;

    #[test]
    fn call_stacks_merge_where_their_ranges_start_alike() {
        let text = r#"
            "x.a"() : () -> () loc("f"(callsite("g"("a.py":1:2 to :5) at "a.py":9:1)))
            "x.a"() : () -> () loc("f"(callsite("g"("a.py":1:2 to :7) at "a.py":9:1)))
            "x.a"() : () -> () loc("f"(callsite("g"("a.py":1:2) at "a.py":9:1 to 10:1)))
            "x.a"() : () -> () loc("f"(callsite("g"("a.py":1:3 to :5) at "a.py":9:1)))
            "x.a"() {at = [loc("a.py":1:2 to :5)]} : () -> ()
            "x.a"() {at = [loc("a.py":1:2 to :7)]} : () -> ()"#;
        let mut program = crate::text::parse(Bytes::new(text), "-").unwrap();
        narrow_ranges(&mut program).unwrap();
        let ops = &program.body.ops[program.body.descendants(program.body.root())];
        let is_like_first = ops[..4].iter().map(|op| op.location == ops[0].location);
        assert_eq!(Vec::from_iter(is_like_first), [true, true, true, false]);
        assert_eq!(ops[4].head, ops[5].head);
        let last = crate::text::attr_text(&program.tables, ops[3].location);
        assert_eq!(last, r#"loc("f"(callsite("g"("a.py":1:3) at "a.py":9:1)))"#);
    }
}
