//! What a module needs and exposes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};

use super::{Symbolic, serialize};
use crate::base::{IdVec, Version};
use crate::bytecode::LeftOut;
use crate::dialect::{OpKind, OpName};
use crate::ir::{
    Attr, AttrId, DYNAMIC, Function, HeadId, LABELS, Location, Program, StrId, Tables, Type, TypeId,
};
use crate::text;
use crate::versioning;

/// A summary of a module. Types and attributes are in StableHLO's text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The module's own name, such as `jit_f`.
    pub name: Option<String>,
    /// The oldest StableHLO version that it can be written for without expansions. If anything in
    /// it is [unknown](Info::unknown), that cannot be told, and this is the version it declares.
    pub oldest_version: Version,
    /// What it holds from a later StableHLO that this release does not know, each in a few words.
    pub unknown: Vec<String>,
    /// Its functions, in order.
    pub functions: Vec<FunctionInfo>,
    /// How often each op occurs, the most frequent first.
    pub op_counts: Vec<(String, usize)>,
    /// How often each custom-call target occurs, the most frequent first.
    pub custom_calls: Vec<(String, usize)>,
    /// Whether any value has a dimension or rank that is not known.
    pub has_dynamic_shapes: bool,
    /// Its symbolic dimensions and their constraints.
    pub symbolic: Symbolic,
    /// The files that its locations name, sorted.
    pub source_paths: Vec<String>,
    /// How many functions were left out, because the caller asked for only some.
    pub unlisted_functions: usize,
}

impl Serialize for Info {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            oldest_version: Option<Version>,
            symbol: Option<&'a str>,
            functions: &'a [FunctionInfo],
            #[serde(serialize_with = "serialize::pairs")]
            op_counts: &'a [(String, usize)],
            #[serde(serialize_with = "serialize::pairs")]
            custom_calls: &'a [(String, usize)],
            dynamic_shapes: bool,
            #[serde(skip_serializing_if = "Symbolic::is_empty")]
            symbolic: &'a Symbolic,
            source_paths: &'a [String],
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            unknown: &'a [String],
        }
        let fields = Fields {
            oldest_version: self.unknown.is_empty().then_some(self.oldest_version),
            symbol: self.name.as_deref(),
            functions: &self.functions,
            op_counts: &self.op_counts,
            custom_calls: &self.custom_calls,
            dynamic_shapes: self.has_dynamic_shapes,
            symbolic: &self.symbolic,
            source_paths: &self.source_paths,
            unknown: &self.unknown,
        };
        fields.serialize(to)
    }
}

/// A function's signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FunctionInfo {
    /// Its name, without the `@`.
    pub name: String,
    /// `public`, `private` or `nested`.
    pub visibility: String,
    /// Whether it is the one that a runtime calls: `main`, or else the only public function.
    #[serde(rename = "entry")]
    pub is_entry: bool,
    /// Its arguments.
    pub arguments: Vec<ValueInfo>,
    /// Its results.
    pub results: Vec<ValueInfo>,
}

/// An argument or result of a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ValueInfo {
    /// Its type, such as `tensor<2xf32>`.
    #[serde(rename = "type")]
    pub ty: String,
    /// What the Python program calls it.
    pub name: Option<String>,
    /// How it is laid over the devices.
    pub sharding: Option<String>,
    /// Its attributes by name. A string is given without its quotes.
    #[serde(serialize_with = "serialize::pairs")]
    pub attributes: Vec<(String, String)>,
}

const SHARDING_KEYS: [&str; 2] = ["sdy.sharding", "mhlo.sharding"];

/// Summarizes a raised program, with its entry and the first `listed` functions.
pub(crate) fn info(program: &Program, left_out: &LeftOut, listed: usize) -> Info {
    let Program { tables, body, .. } = program;
    let mut head_counts: IdVec<HeadId, usize> = IdVec::filled(0, tables.head_ids().len());
    body.ops.iter().for_each(|op| head_counts[op.head] += 1);
    let (mut ops, mut targets) = (foldhash::HashMap::default(), BTreeMap::new());
    let heads = || head_counts.ids().iter().filter(|&head| head_counts[head] > 0);
    for id in heads() {
        let head = &tables[id];
        ops.entry(head.name).or_insert_with(|| (tables.name_of(head), 0)).1 += head_counts[id];
        if let Some(target) = tables.property_of(head, "call_target_name")
            && tables.family_of(head) == Some(OpKind::CustomCall)
        {
            *targets.entry(plain_text(tables, target)).or_default() += head_counts[id];
        }
    }
    let unseen = left_out.by_kind.iter().filter(|(_, count)| *count > 0);
    let unseen = unseen.map(|&(kind, count)| (OpName::plain(kind).to_string(), count));

    let dynamic: IdVec<TypeId, bool> =
        tables.type_ids().iter().map(|ty| is_dynamic(&tables[ty])).collect();
    let (entry, mut unlisted_functions) = (program.entry().map(|function| function.op), 0);
    // In a sample, the many functions that are only counted share a few heads.
    let (mut functions, mut by_head) = (Vec::new(), foldhash::HashMap::default());
    let mut distinct = Vec::new();
    for op in body.children(body.root()) {
        let first = || program.function(op).inspect(|&it| distinct.push(it));
        let Some(like) = *by_head.entry(body[op].head).or_insert_with(first) else { continue };
        match Some(op) == entry {
            false if functions.len() >= listed => unlisted_functions += 1,
            is_entry => functions.push(function(program, Function { op, ..like }, is_entry)),
        }
    }
    Info {
        name: program.head(body.root()).get("sym_name").map(|name| plain_text(tables, name)),
        oldest_version: (program.unknown.as_ref())
            .map_or_else(|| versioning::oldest_version(program), |it| it.version),
        unknown: program.unknown.as_ref().map_or(Vec::new(), |it| it.things.clone()),
        functions,
        unlisted_functions,
        op_counts: most_frequent_first(ops.into_values().chain(unseen)),
        custom_calls: most_frequent_first(targets),
        has_dynamic_shapes: body.types.iter().any(|&ty| dynamic[ty]),
        symbolic: Symbolic::of(tables, &distinct, heads().map(|head| &tables[head])),
        source_paths: source_paths(tables),
    }
}

fn function(program: &Program, function: Function<'_>, is_entry: bool) -> FunctionInfo {
    let values = |types: &[TypeId], attrs: &[AttrId], names: &[Option<&[u8]>]| {
        let value = |(index, &ty): (usize, &TypeId)| {
            value(
                &program.tables,
                ty,
                attrs.get(index).copied(),
                names.get(index).copied().flatten(),
            )
        };
        types.iter().enumerate().map(value).collect()
    };
    let own_names = (0..function.inputs.len()).map(|at| program.argument_name(&function, at));
    let names = if is_entry { program.argument_names(&function) } else { own_names.collect() };
    FunctionInfo {
        name: lossy(function.name),
        visibility: if function.is_public() { "public".into() } else { lossy(function.visibility) },
        is_entry,
        arguments: values(function.inputs, function.input_attrs, &names),
        results: values(function.results, function.result_attrs, &[]),
    }
}

fn value(tables: &Tables, ty: TypeId, attrs: Option<AttrId>, name: Option<&[u8]>) -> ValueInfo {
    let entries = attrs.and_then(|attrs| tables.as_dictionary(attrs)).unwrap_or(&[]);
    let attributes: Vec<_> = entries
        .iter()
        .map(|&(key, value)| (plain_text(tables, key), plain_text(tables, value)))
        .collect();
    let first_of = |keys: &[&str]| {
        let present = keys.iter().filter_map(|key| attributes.iter().find(|entry| entry.0 == *key));
        present.map(|entry| entry.1.clone()).find(|value| !value.is_empty())
    };
    let (name, sharding) =
        (name.map(lossy).or_else(|| first_of(&LABELS)), first_of(&SHARDING_KEYS));
    ValueInfo { ty: text::type_text(tables, ty), name, sharding, attributes }
}

fn is_dynamic(ty: &Type) -> bool {
    match ty {
        Type::Tensor { shape, .. } | Type::Buffer { shape, .. } => shape.contains(&DYNAMIC),
        other => matches!(other, Type::UnrankedTensor(_)),
    }
}

fn source_paths(tables: &Tables) -> Vec<String> {
    let mut is_path: IdVec<StrId, bool> = IdVec::filled(false, tables.strings().len());
    for attr in tables.attr_ids() {
        if let Some(Location::Point { file, .. } | Location::Range { file, .. }) =
            tables.as_location(attr)
            && let Attr::String(path) = tables[*file]
        {
            is_path[path] = true;
        }
    }
    let paths = is_path.ids().iter().filter(|&path| is_path[path]).map(|path| lossy(&tables[path]));
    paths.collect::<BTreeSet<_>>().into_iter().collect()
}

/// Adds up the counts of equal names.
fn most_frequent_first(tallies: impl IntoIterator<Item = (String, usize)>) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::<String, usize>::new();
    tallies.into_iter().for_each(|(name, count)| *counts.entry(name).or_default() += count);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|entry| std::cmp::Reverse(entry.1));
    counts
}

fn plain_text(tables: &Tables, attr: AttrId) -> String {
    tables.as_str(attr).map_or_else(|| text::attr_text(tables, attr), lossy)
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// In unit tests, even a small module is sampled.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Bytes;
    use crate::bytecode::{Detail, decode};
    use crate::module::Module;

    /// Compares the summaries, and gives how many ops and how many functions' names were left out.
    fn compare_with_sample(input: &Bytes, listed: usize, subject: &str) -> Option<(usize, usize)> {
        let summary = |detail| {
            let (mut program, _, layout) = decode(input, detail).ok()?;
            versioning::raise(&mut program).ok()?;
            let names = BTreeSet::from_iter(program.functions().map(|it| it.name)).len();
            Some((info(&program, &layout.left_out, listed), layout.left_out, names))
        };
        let (whole, _, all_names) = summary(Detail::Program)?;
        let (sampled, left_out, names) = summary(Detail::Sample { listed }).unwrap();
        assert_eq!(sampled, whole, "{subject}");
        Some((left_out.by_function.values().sum(), all_names - names))
    }

    #[test]
    fn a_sample_gives_the_summary_of_the_whole() {
        let mut left_out = 0;
        for path in glob::glob("testdata/**/*.mlirbc").unwrap().map(Result::unwrap) {
            let input = Bytes::from(std::fs::read(&path).unwrap());
            for listed in [0, 2, usize::MAX] {
                let counts = compare_with_sample(&input, listed, path.to_str().unwrap());
                left_out += counts.map_or(0, |(ops, _)| ops);
            }
        }
        assert!(left_out > 1000, "only {left_out} ops were left out");
    }

    #[test]
    fn unlisted_functions_lose_their_names_but_nothing_that_is_shown() {
        let function = |name: &str, argument: &str, body: &str| {
            format!("func.func private @{name}(%x: tensor<i32> {argument}) {{ {body} return }}")
        };
        let call = |name| format!("call @{name}(%x) : (tensor<i32>) -> ()");
        let plain = ["a", "b", "c", "d"].map(|name| function(name, "", &call("a"))).concat();
        let main = function("main", "", "");
        let wrapper = function("main", "", &call("_wrapped_jax_export_main"));
        let wrapped = function("_wrapped_jax_export_main", "loc(\"inner\")", "");
        let size = function("size", "{jax.global_constant = \"n\"}", "");
        let recent = function("recent", "{my.type = f8E8M0FNU}", "");
        let cases: [(&[&str], usize); 6] = [
            (&[&main, &plain], 3),
            (&[&plain, &main], 0),
            (&[&wrapper, &plain, &wrapped], 0),
            (&[&main, &plain, &size, &recent], 3),
            (&[&main, &plain, "func.func private @declared(tensor<f8E8M0FNU>)"], 0),
            (&[&format!("module @inner {{ {main} }}"), &plain, &main], 0),
        ];
        for (functions, unnamed) in cases {
            let text = functions.concat();
            let module = Module::read_named(Bytes::new(text.clone()), "-", Detail::Everything);
            let bytes = module.unwrap().into_bytecode(&Default::default()).unwrap().to_vec();
            assert_eq!(compare_with_sample(&bytes.into(), 1, &text).unwrap().1, unnamed, "{text}");
        }
    }
}
