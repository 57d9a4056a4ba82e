use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::analysis::{digest, same_program};
use crate::base::Bytes;

fn parse(text: &str) -> Program {
    crate::text::parse(Bytes::new(text.to_owned()), "test.mlir").unwrap()
}

/// Also checks that the digests agree with the answer.
fn compare(old: &str, new: &str) -> Diff {
    let (old, new) = (parse(old), parse(new));
    let diff = diff(&old, &new, &DiffOptions::default());
    assert_eq!(diff.is_empty(), same_program(&old, &new), "{diff}");
    diff
}

fn main_with(body: &str) -> String {
    let body = body.replace('T', "tensor<2xf32>");
    format!("func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {{ {body} }}")
}

/// `expected` has no summary and no source lines.
#[track_caller]
fn check(old: &str, new: &str, expected: &[&str]) {
    let report = compare(old, new).to_string();
    let lines = report.lines().filter(|line| !line.ends_with(" changed")).map(|line| {
        let (op, comment) = line.split_once("  // test.mlir:1").unwrap_or((line, ""));
        format!("{op}{comment}").replace("tensor<2xf32>", "T")
    });
    assert_eq!(lines.collect::<Vec<_>>(), expected);
}

fn constant(value: &str) -> String {
    format!("func.func @main() {{ %0 = stablehlo.constant {value} return }}")
}

#[test]
fn names_of_values_and_the_order_of_functions_mean_nothing() {
    let (f, g) = ("func.func private @f() { return }", "func.func private @g() { return }");
    let old = main_with("%a = stablehlo.abs %x : T return %a : T");
    let new = main_with("%b = stablehlo.abs %x : T return %b : T");
    check(&format!("{old} {f} {g}"), &format!("{g} {new} {f}"), &[]);
}

#[test]
fn what_goes_without_saying_means_nothing() {
    let spelled = r#""func.func"() <{
        sym_name = "f", function_type = (i8) -> (), arg_attrs = [{}], sym_visibility = "public"
    }> ({ ^bb0(%x: i8): func.return }) : () -> ()"#;
    check(spelled, "func.func @f(%x: i8) { return }", &[]);
}

#[test]
fn storage_means_nothing() {
    let resource = |key: &str, data: &str| {
        let function = constant(&format!("dense_resource<{key}> : tensor<2xi4>"));
        format!(
            "{function}
             {{-# dialect_resources: {{ builtin: {{ {key}: \"0x01000000{data}\" }} }} #-}}"
        )
    };
    check(&resource("a", "0F0F"), &resource("b", "0FFF"), &[]);
    check(&resource("a", "0FFF"), &constant("dense<-1> : tensor<2xi4>"), &[]);
    assert!(!compare(&resource("a", "0F0F"), &resource("a", "0F0E")).is_empty());
}

#[test]
fn an_op_put_in_or_taken_out_is_one_line() {
    let short = main_with("%a = stablehlo.abs %x : T %c = stablehlo.add %a, %y : T return %c : T");
    let long = main_with(
        "%a = stablehlo.abs %x : T %b = stablehlo.abs %a : T %c = stablehlo.add %b, %y : T \
         return %c : T",
    );
    check(&short, &long, &["@@ @main @@", "+ %1 = stablehlo.abs %0 : T; feeds %2"]);
    check(&long, &short, &["@@ @main @@", "- %1 = stablehlo.abs %0 : T; fed %1"]);
}

#[test]
fn a_replaced_op_leaves_its_users_alone() {
    let with = |op| main_with(&format!("%a = stablehlo.{op} %x : T return %a : T"));
    let expected =
        ["@@ @main @@", "- %0 = stablehlo.abs %arg0 : T", "+ %0 = stablehlo.sine %arg0 : T"];
    check(&with("abs"), &with("sine"), &expected);
}

#[test]
fn a_rewired_operand_is_found() {
    let with = |value| main_with(&format!("%a = stablehlo.add %x, {value} : T return %a : T"));
    let op = "~ %0 = stablehlo.add %arg0, %arg1 : T";
    check(&with("%x"), &with("%y"), &["@@ @main @@", op, "    operand 1: %arg0 → %arg1"]);
}

#[test]
fn a_moved_op_is_one_change() {
    let (a, b) = ("%a = stablehlo.abs %x : T", "%b = stablehlo.sine %y : T");
    let end = "%c = stablehlo.add %a, %b : T return %c : T";
    let report = compare(&main_with(&[a, b, end].join(" ")), &main_with(&[b, a, end].join(" ")));
    assert!(report.to_string().ends_with("moved\n0 added, 0 removed, 1 changed\n"), "{report}");
}

#[test]
fn a_changed_tensor_says_how_many_elements_and_by_how_much() {
    let detail = |old: &str, new: &str| {
        let mut diff = compare(&constant(old), &constant(new));
        diff.sections.remove(0).changes.remove(0).details.join("\n")
    };
    assert_eq!(
        detail(
            "dense<1.0> : tensor<2x2xf32>",
            "dense<[[1.0, 1.25], [0.5, 1.0]]> : tensor<2x2xf32>"
        ),
        "value: 2 of 4 elements differ by up to 0.5\nvalue[1, 0]: 1.0 → 0.5"
    );
    let huge = |value| format!("dense<{value}> : tensor<1152921504606846976xi8>");
    assert_eq!(
        detail(&huge(1), &huge(-3)),
        "value: all 1152921504606846976 elements differ by 4: 1 → -3"
    );
    assert_eq!(
        detail("dense<0.0> : tensor<f32>", "dense<-0.0> : tensor<f32>"),
        "value: 0.0 → -0.0"
    );
}

#[test]
fn tensors_that_share_a_resource_keep_their_own_coordinates() {
    let with = |data| {
        format!(
            "%0 = stablehlo.constant dense_resource<a> : tensor<4xi8>
             %1 = stablehlo.constant dense_resource<a> : tensor<2x2xi8>
             {{-# dialect_resources: {{ builtin: {{ a: \"0x01000000{data}\" }} }} #-}}"
        )
    };
    let report = compare(&with("01020304"), &with("01020309")).to_string();
    assert!(
        report.contains("value[3]: 4 → 9") && report.contains("value[1, 1]: 4 → 9"),
        "{report}"
    );
}

#[test]
fn a_changed_attribute_is_named_by_its_path() {
    let with = |value| format!("module attributes {{a.b = {{c = [1, \"{value}\"]}}}} {{}}");
    let expected = ["@@ module @@", "~ builtin.module", r#"    a.b.c[1]: "x" → "\x1b""#];
    check(&with("x"), &with("\\1B"), &expected);
}

#[test]
fn a_renamed_function_is_not_listed_op_by_op() {
    let with = |name| main_with("%a = stablehlo.abs %x : T return %a : T").replace("main", name);
    check(&with("f"), &with("g"), &["@@ @g @@", "~ func.func @g", r#"    sym_name: "f" → "g""#]);
}

#[test]
fn an_added_argument_is_one_detail() {
    let with = |arguments| format!("func.func @f({arguments}) -> i8 {{ return %y : i8 }}");
    let expected = ["@@ @f @@", "~ func.func @f", "    argument 0: added i4"];
    check(&with("%y: i8"), &with("%x: i4, %y: i8"), &expected);
}

#[test]
fn locations_count_only_when_asked() {
    let at = |line| parse(&format!("module {{}} loc(callsite(\"f\" at \"a.py\":{line}:1))"));
    assert!(diff(&at(1), &at(2), &DiffOptions::default()).is_empty());
    let report = diff(&at(1), &at(2), &DiffOptions { locations: true }).to_string();
    assert!(report.contains(r#"location: loc("a.py":1:1) → loc("a.py":2:1)"#), "{report}");
}

#[test]
fn data_that_was_left_out_gets_a_warning() {
    let elided = constant("dense_resource<__elided__> : tensor<4xf32>");
    let diff = compare(&elided, &elided);
    assert!(diff.is_empty() && diff.warnings()[0].contains("`__elided__`"));
}

/// Users store digests. If this fails, the change breaks them.
#[test]
fn the_digest_is_frozen() {
    let program = parse(&main_with(
        "%c = stablehlo.constant dense<[1.0, 2.0]> : T
         %d = stablehlo.dot_general %x, %c, batching_dims = [0] x [0], contracting_dims = [] x [],
            precision = [HIGH, HIGH] {a.b = [unit, @main, array<i64: 1>]} : (T, T) -> T
         return %d : T",
    ));
    assert_eq!(
        digest(&program).to_string(),
        "7d9ed787411978081145500a181f8cbb779c11063d6e0eddfd65f4df9ad7c94f"
    );
}

/// Each op is its kind and two operands, counted back from the newest value.
type Ops = Vec<(usize, usize, usize)>;

/// `extra` is an op put before the one at its position, whose result nothing uses.
fn program_of(ops: &Ops, extra: Option<(usize, (usize, usize, usize))>) -> String {
    let (mut values, mut body) = (vec!["%x".to_owned(), "%y".to_owned()], String::new());
    for (index, &op) in ops.iter().enumerate() {
        let extra =
            extra.filter(|(at, _)| at % ops.len() == index).map(|(_, op)| ("%e".into(), op));
        for (result, (kind, a, b)) in extra.into_iter().chain([(format!("%v{index}"), op)]) {
            let [a, b] = [a, b].map(|back| &values[values.len() - 1 - back % values.len()]);
            body += &match kind {
                0 => format!("{result} = stablehlo.abs {a} : T\n"),
                1 => format!("{result} = stablehlo.add {a}, {b} : T\n"),
                _ => format!("{result} = stablehlo.constant dense<{kind}.0> : T\n"),
            };
        }
        values.push(format!("%v{index}"));
    }
    let (all, types) = (values.join(", "), vec!["T"; values.len()].join(", "));
    main_with(&format!("{body} stablehlo.custom_call @use({all}) : ({types}) -> () return %x : T"))
}

fn op() -> impl Strategy<Value = (usize, usize, usize)> {
    (0..4usize, 0..3usize, 0..3usize)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn there_is_a_report_exactly_if_the_text_differs(
        old in prop::collection::vec(op(), 1..6),
        at in 0..6usize,
        edit in op(),
    ) {
        let mut new = old.clone();
        new[at % old.len()] = edit;
        let (old, new) = (program_of(&old, None), program_of(&new, None));
        prop_assert_eq!(compare(&old, &new).is_empty(), old == new);
    }

    #[test]
    fn an_op_put_among_its_likes_is_one_change(
        ops in prop::collection::vec(op(), 1..40),
        extra in (0..40usize, op()),
    ) {
        let report = compare(&program_of(&ops, None), &program_of(&ops, Some(extra))).to_string();
        prop_assert!(report.ends_with("1 added, 0 removed, 0 changed\n"), "{}", report);
    }
}
