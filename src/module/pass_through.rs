//! Converting an artifact whose call stacks only pass through, since nothing is rewritten.

use super::Module;
use crate::base::options::EncodeOptions;
use crate::base::{Bytes, Output, Version, threads};
use crate::bytecode::{self, Detail};
use crate::dialect::release;
use crate::versioning;

/// The artifact at the version `target`, or with none laid out afresh. Whatever stands in the way
/// gives `None`. The caller then reads the module whole, and has the source lines for a message.
///
/// The program never leaves this function, as most passes would look at its locations.
pub(crate) fn pass_through(input: &Bytes, target: Option<Version>) -> Option<Output> {
    bytecode::header(input).ok()?.version().filter(|own| *own <= release::NEWEST)?;
    target.map(release::check_target).transpose().ok()?;
    let narrows = target.is_some_and(|target| target < release::RANGE_LOCATIONS);
    let (program, header, layout) = bytecode::decode(input, Detail::Conversion { narrows }).ok()?;
    // Opaque bytes hold indices, so the old tables would have to stay.
    (program.is_stored() && !layout.has_opaque).then_some(())?;
    let (ops, may_repeat) = (program.body.ops.len(), narrows || layout.repeats_locations);
    let mut module = Module::decoded(program, header, layout);
    let mut stacks = std::mem::take(&mut module.layout.call_stacks);
    let retarget = |target| {
        let fits = versioning::requirements(&module.program, target).is_empty();
        fits.then(|| module.store_as(target).ok())?
    };
    threads::join(ops, || may_repeat.then(|| stacks.merge()), || target.map_or(Some(()), retarget))
        .1?;
    module.layout.call_stacks = stacks;
    module.into_bytecode(&EncodeOptions { canonical: target.is_none() }).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TARGETS: [Option<Version>; 5] = [
        None,
        Some(release::OLDEST),
        Some(Version::new(1, 0, 0)),
        Some(release::RANGE_LOCATIONS),
        Some(release::NEWEST),
    ];

    fn read_whole(input: &Bytes, target: Option<Version>) -> Option<Vec<u8>> {
        let mut module = Module::read_named(input.clone(), "-", Detail::Everything).ok()?;
        target.map(|target| module.set_version(target)).transpose().ok()?;
        Some(module.into_bytecode(&EncodeOptions { canonical: target.is_none() }).ok()?.to_vec())
    }

    /// Compares the two ways, and gives for how many targets the call stacks passed through.
    fn compare(input: &Bytes, subject: &str) -> usize {
        let passed = TARGETS.iter().filter_map(|&it| Some((it, pass_through(input, it)?.to_vec())));
        let compare = |(target, bytes): &(_, Vec<u8>)| {
            assert!(read_whole(input, *target).as_ref() == Some(bytes), "{subject} for {target:?}");
        };
        passed.inspect(compare).count()
    }

    fn artifact(text: &str) -> Bytes {
        let module = Module::read_named(Bytes::new(text.to_owned()), "-", Detail::Everything);
        module.unwrap().into_bytecode(&Default::default()).unwrap().to_vec().into()
    }

    fn with_ops_at(locations: &[String]) -> String {
        let op = |location| format!("stablehlo.negate %x : tensor<f32> loc({location})\n");
        let ops = String::from_iter(locations.iter().map(op));
        let arguments = r#"%x: tensor<f32> loc("x"), %y: tensor<f32> loc(unknown)"#;
        format!("module @model {{ func.func @main({arguments}) {{ {ops} return }} }}")
    }

    /// An artifact with an op at each of these places in one file.
    fn at(places: [&str; 2]) -> Bytes {
        artifact(&with_ops_at(&places.map(|it| format!(r#""f"("a.py":{it})"#))))
    }

    #[test]
    fn the_bytes_are_those_of_a_module_that_was_read_whole() {
        let paths = glob::glob("testdata/**/*.mlirbc").unwrap().map(Result::unwrap);
        let read = |path| Bytes::from(std::fs::read(path).unwrap());
        let passed: usize = paths.map(|it| compare(&read(it.clone()), it.to_str().unwrap())).sum();
        assert!(passed > 100, "only {passed} conversions passed their call stacks through");
    }

    #[test]
    fn what_is_equal_to_a_piece_of_a_call_stack_shares_its_entry() {
        let stack = |end| format!(r#""f"(callsite("g"("a.py":1:2 to :{end}) at "h"("a.py":9:1)))"#);
        let [first, second, third] = [5, 6, 7].map(stack);
        let cases = [
            // Stacks that differ only in where a range ends, also below different names.
            [first.clone(), second.clone(), format!(r#""i"({first})"#), format!(r#""i"({third})"#)],
            // One of them is in the tables, as part of a fused location.
            [first.clone(), second, format!(r#"fused[{third}, "x"]"#), format!(r#""j"({third})"#)],
            // The names of the module, a function, an op, a dialect, and properties.
            ["model", "main", "negate_v1", "vhlo"].map(|name| format!(r#""{name}"({first})"#)),
            ["sym_name", "function_type", "sym_name", ""].map(|name| format!(r#""{name}""#)),
        ];
        for locations in cases {
            let text = with_ops_at(&locations);
            assert_eq!(compare(&artifact(&text), &text), TARGETS.len(), "{text}");
        }
    }

    /// Each step uses the locations in another order, and so puts the entries in another.
    #[test]
    fn names_merge_whenever_their_children_do() {
        let location = |choice: usize| {
            let place = format!(r#""a.py":1:{} to :{}"#, 1 + choice % 2, 5 + choice / 2 % 3);
            let stack = format!(r#"callsite("g"({place}) at "h"("a.py":9:1))"#);
            let names = ["", "f", "i"];
            let wrap = |inner, name: &str| match name {
                "" => inner,
                _ => format!(r#""{name}"({inner})"#),
            };
            wrap(wrap(stack, names[choice / 6 % 3]), names[choice / 18 % 3])
        };
        for step in 1..40 {
            let locations = Vec::from_iter((0..60).map(|op| location(op * op * step + op)));
            let text = with_ops_at(&locations);
            assert_eq!(compare(&artifact(&text), &text), TARGETS.len(), "{text}");
        }
    }

    #[test]
    fn a_repeated_range_is_merged_unless_the_file_is_written_as_it_was() {
        let with_ends = |ends: [u8; 2]| {
            let stack = |end| format!(r#""f"(callsite("g"("a.py":1:2 to :{end}) at "a.py":9:1))"#);
            artifact(&with_ops_at(&ends.map(stack)))
        };
        let (merged, mut repeated) = (with_ends([60, 60]), with_ends([60, 61]).to_vec());
        let end_column = memchr::memmem::find(&repeated, &[2 << 1 | 1, 61 << 1 | 1]).unwrap() + 1;
        repeated[end_column] = 60 << 1 | 1;
        let repeated = Bytes::from(repeated);

        assert_eq!(compare(&repeated, "a repeated range"), TARGETS.len());
        assert_eq!(read_whole(&repeated, None).unwrap(), &merged[..]);
        let module = Module::read_named(repeated.clone(), "-", Detail::Everything).unwrap();
        assert!(module.into_bytecode_as_read(&Default::default()).unwrap().same_as(&repeated));
    }

    #[test]
    fn a_range_of_no_width_is_a_point_but_old_runtimes_cannot_read_it() {
        let (spelled, points) = (at(["1:2", "1:2 to :2"]), at(["1:2", "1:2"]));
        assert_eq!(compare(&spelled, "a range of no width"), TARGETS.len());
        assert_eq!(read_whole(&spelled, Some(release::NEWEST)).unwrap(), &points[..]);
        let module = Module::read_named(spelled.clone(), "-", Detail::Everything).unwrap();
        assert!(module.into_bytecode_as_read(&Default::default()).unwrap().same_as(&spelled));
        let verdict =
            crate::Container::open(spelled).unwrap().check("jaxlib==0.4.35".parse().unwrap());
        assert_ne!(verdict.unwrap().fit(), crate::Fit::AsItIs);
    }

    /// jaxlib agrees with each case but the last, where it drops the end column.
    #[test]
    fn a_range_is_written_with_the_fewest_numbers_that_keep_it() {
        let cases = [
            (["1:2 to 1:5", "1:2 to :5"], 1),
            (["1:2 to 1:2", "1:2"], 1),
            (["1:0 to :0", "1"], 1),
            (["1:0", "1"], 2),
            (["1:2 to 2:5", "1:2 to :5"], 2),
            // These have no number left, and so never merge.
            (["0:0 to :0", "0"], 2),
            (["1:0 to :5", "1"], 2),
        ];
        for (places, distinct) in cases {
            let bytes = at(places);
            assert_eq!(compare(&bytes, places[0]), TARGETS.len());
            let program = Module::read_named(bytes, "-", Detail::Everything).unwrap().program;
            let ops = program.body.ops.iter().skip(2).take(2);
            let locations = foldhash::HashSet::from_iter(ops.map(|op| op.location));
            assert_eq!(locations.len(), distinct, "{places:?}");
        }
    }

    #[test]
    fn damage_never_passes_through() {
        let text =
            r#"func.func @main() { return loc("f"(callsite("g"("a.py":1:2 to :5) at "h"))) }"#;
        let whole = artifact(text);
        let mut passed = 0;
        for (position, bit) in (0..whole.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
            let mut damaged = whole.to_vec();
            damaged[position] ^= 1 << bit;
            let (damaged, target) = (damaged.into(), Some(release::OLDEST));
            if let Some(output) = pass_through(&damaged, target) {
                assert!(read_whole(&damaged, target).is_some(), "bit {bit} of byte {position}");
                assert!(read_whole(&output.to_vec().into(), None).is_some());
                passed += 1;
            }
        }
        assert!(passed > 0);
    }
}
