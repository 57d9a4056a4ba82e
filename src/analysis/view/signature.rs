//! How to call a module.

use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;

use crate::analysis::brief::excerpt;
use crate::analysis::layers::shapes::Shapes;
use crate::analysis::layers::structure::Structure;
use crate::analysis::symbolic::Symbolic;
use crate::container::facts::{Aval, Export, Facts};
use crate::ir::{AttrId, FunctionId, LABELS, Location, Program, WRAPPED_MAIN};

#[derive(Debug, Default, Serialize)]
pub(super) struct Signature {
    /// The function that a runtime calls.
    function: Option<String>,
    /// The name and the type of each argument.
    arguments: Vec<(String, Arc<str>)>,
    results: Vec<(String, Arc<str>)>,
    platforms: Vec<String>,
    devices: Option<u32>,
    /// For a `jax.export` file, how many times `vjp()` leads to the module.
    vjp_order: Option<usize>,
    /// What a call of its Python function passes.
    parameters: Vec<String>,
    /// What the symbolic dimensions have to satisfy.
    constraints: Vec<String>,
    /// The signatures of a SavedModel that run the module, each with the names of its inputs.
    signatures: Vec<(String, Vec<String>)>,
}

impl Signature {
    pub(super) fn of(
        structure: &Structure<'_>,
        facts: &Facts,
        shapes: &mut Shapes<'_>,
    ) -> Signature {
        let tables = &structure.program.tables;
        let mut signature = Signature::of_entry(structure, shapes).unwrap_or_default();
        signature.constraints =
            Symbolic::of(tables, &[], tables.head_ids().iter().map(|it| &tables[it])).constraints;
        match facts {
            Facts::Export(export) => signature.take_from_export(export, structure),
            Facts::Call(call) => {
                signature.platforms = call.platforms.iter().map(|it| it.to_lowercase()).collect();
                signature.signatures =
                    call.signatures.iter().map(|it| (it.name.clone(), it.inputs.clone())).collect();
            }
            Facts::None => {}
        }
        signature
    }

    fn of_entry(structure: &Structure<'_>, shapes: &mut Shapes<'_>) -> Option<Signature> {
        let (program, id) = (structure.program, structure.graph.entry?);
        let entry = &structure.graph.nodes[id].function;
        let mut describe = |noun, index, name: Option<String>, value| {
            (name.unwrap_or_else(|| format!("{noun} {index}")), shapes.name(value))
        };
        let arguments =
            argument_names(structure, id).into_iter().zip(structure.arguments(entry.op));
        let arguments = arguments
            .enumerate()
            .map(|(at, (name, it))| describe("argument", at, name, it))
            .collect();
        let result_name =
            |at| label(program, entry.result_attrs.get(at), None).map(|it| excerpt(it).into());
        let results =
            structure.returned(program.body.blocks_of(entry.op).next()?).iter().enumerate();
        let results =
            results.map(|(at, &it)| describe("result", at, result_name(at), it)).collect();
        Some(Signature {
            function: Some(excerpt(entry.name).into()),
            arguments,
            results,
            ..Signature::default()
        })
    }

    /// Describes the call as Python makes it, with the arguments and results of the exported
    /// function. The module's own differ: it lacks the unused arguments, and may take tokens and a
    /// platform index before the others.
    fn take_from_export(&mut self, export: &Export, structure: &Structure<'_>) {
        self.platforms.clone_from(&export.platforms);
        (self.devices, self.vjp_order) = (Some(export.devices), Some(export.vjp_order));
        let inner = structure.graph.find(WRAPPED_MAIN).or(structure.graph.entry);
        let names = inner.map(|it| argument_names(structure, it)).unwrap_or_default();
        let kept = export.kept_arguments.iter().rev().zip(names.into_iter().rev());
        let mut names: HashMap<_, _> =
            kept.filter_map(|(&at, name)| Some((at as usize, name?))).collect();
        let typed = |avals: &[Aval], (at, name): (usize, String)| {
            Some((name, avals.get(at)?.to_string().into()))
        };

        self.arguments.clear();
        for (path, tree) in export.parameters() {
            // JAX names a leaf after its parameter, as in `params['w']`.
            let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
            let named = tree.leaves(&path).iter().find_map(|(at, _)| names.get(at).cloned());
            let word = named.as_deref().and_then(|it| it.split(|c| !is_in_word(c)).next());
            let keyword = path.strip_prefix("kwargs['").and_then(|it| it.strip_suffix("']"));
            let root =
                keyword.or(word.filter(|it| !["", "args", "kwargs"].contains(it))).unwrap_or(&path);
            self.parameters.push(keyword.map_or(root.into(), |it| format!("{it}={it}")));
            let leaves = tree
                .leaves(root)
                .into_iter()
                .map(|(at, path)| (at, names.remove(&at).unwrap_or(path)));
            self.arguments.extend(leaves.filter_map(|it| typed(&export.in_avals, it)));
        }
        let results = export.out_tree.leaves("result").into_iter();
        self.results = results.filter_map(|it| typed(&export.out_avals, it)).collect();
    }
}

/// What the Python program calls each argument of a function.
pub(super) fn argument_names(
    structure: &Structure<'_>,
    function: FunctionId,
) -> Vec<Option<String>> {
    let (program, function) = (structure.program, &structure.graph.nodes[function].function);
    let locations = program
        .body
        .blocks_of(function.op)
        .take(1)
        .flat_map(|it| &program.body.blocks[it].locations);
    let name = |(at, location)| label(program, function.input_attrs.get(at), Some(location));
    locations.enumerate().map(|it| name(it).map(|name| excerpt(name).into())).collect()
}

/// What the Python program calls an argument or a result.
fn label<'a>(
    Program { tables, .. }: &'a Program,
    attrs: Option<&AttrId>,
    location: Option<&AttrId>,
) -> Option<&'a [u8]> {
    let stated = LABELS.iter().filter_map(|key| tables.lookup(*attrs?, key));
    let located = location.and_then(|it| match *tables.as_location(*it)? {
        Location::Name { name, child } if tables.as_location(child) == Some(&Location::Unknown) => {
            Some(name)
        }
        _ => None,
    });
    stated.chain(located).filter_map(|it| tables.as_str(it)).find(|it| !it.is_empty())
}
