//! `diff`, `info --digest`, `calls`, `constants`, `reencode --inline` and the JSON dump.

use std::fs;

use serde_json::{Value, json};

use crate::support::{output, read, vhlo};

const WEIGHTS: &[u8] = br#"func.func @"../w"() {
    %0 = stablehlo.constant dense<[true, false, true]> : tensor<3xi1>
    %1 = stablehlo.constant dense<[-8, 7]> : tensor<2xi4>
    %2 = stablehlo.constant dense<1.5> : tensor<2xbf16>
    return
}"#;

const CALLS: &[u8] = br#"
    func.func @main() { call @"a\22\1B"() : () -> () call @"a\22\1B"() : () -> () return }
    func.func private @"a\22\1B"() { call @"a\22\1B"() : () -> () return }
    func.func private @dead() { stablehlo.composite "a.b" {decomposition = @main} : () -> () return }
"#;

fn text(args: &[&str], stdin: &[u8]) -> String {
    String::from_utf8(output(args, stdin)).unwrap()
}

fn document(args: &[&str], stdin: &[u8]) -> Value {
    serde_json::from_slice(&output(args, stdin)).unwrap()
}

fn digest(input: &[u8]) -> String {
    let info = document(&["info", "-", "--digest", "--json"], input);
    info["modules"][0]["digest"].as_str().unwrap().to_owned()
}

fn saved(name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    output(&["constants", "-", "-o", path.to_str().unwrap()], WEIGHTS);
    fs::read(path).unwrap()
}

fn holds(file: &[u8], part: &[u8]) -> bool {
    file.windows(part.len()).any(|window| window == part)
}

#[test]
fn a_program_is_the_same_in_every_form() {
    let original = read("mlp.mlirbc");
    for args in [&["dump", "-"][..], &["convert", "-", "--to", "0.9"], &["upgrade", "-"]] {
        let other = output(args, &original);
        assert_eq!(text(&["diff", "mlp.mlirbc", "-"], &other), "");
        assert_eq!(digest(&other), digest(&original));
    }
}

#[test]
fn a_difference_is_status_1_except_for_git() {
    vhlo().args(["diff", "mlp.mlirbc", "-"]).stdin(WEIGHTS).assert().code(1);
    assert_ne!(digest(WEIGHTS), digest(&read("mlp.mlirbc")));
    let for_git = |old| text(&["diff", "m", old, "0", "100644", "-", "0", "100644"], WEIGHTS);
    assert!(for_git("mlp.mlirbc").starts_with("--- a/m\n+++ b/m\n"));
    assert_eq!(for_git("/dev/null"), "+ b/m\n");
}

#[test]
fn a_module_without_a_partner_is_a_difference() {
    let file = "containers/wave_vjp2.jaxexport";
    let primal = output(&["extract", file, "-m", "0"], b"");
    output(&["diff", file, "-", "-m", "0"], &primal);
    let run = vhlo().args(["diff", file, "-"]).stdin(primal).assert().code(1);
    let report = String::from_utf8_lossy(&run.get_output().stdout);
    assert_eq!(report.lines().map(|line| &line[..2]).collect::<Vec<_>>(), ["- ", "- "]);
}

#[test]
fn the_call_tree_marks_recursion_and_what_is_unreachable() {
    let expected = r#"@main  3 ops
└─ @a"\u{1b} ×2  2 ops, recursive
   └─ @a"\u{1b}  2 ops, see above, recursive
@dead  2 ops, unreachable
└─ @main (composite)  3 ops, see above
"#;
    assert_eq!(text(&["calls", "-"], CALLS), expected);
    assert!(text(&["calls", "-", "--format", "dot"], CALLS).contains(r#"label="a\"\\u{1b}\n"#));
    let graph = document(&["calls", "-", "--format", "json"], CALLS);
    let calls = json!([{"callee": "a\"\x1b", "via": "call", "count": 2}]);
    assert_eq!(graph["modules"][0]["functions"][0]["calls"], calls);
}

#[test]
fn inlining_an_artifact_keeps_its_version_and_says_what_stays() {
    let artifact = output(&["assemble", "-", "--to", "1.0"], CALLS);
    let run = vhlo().args(["reencode", "-", "--inline"]).stdin(artifact).assert().success();
    assert!(holds(&run.get_output().stderr, b"is still called, as it is recursive"));
    let info = document(&["info", "-", "--json"], &run.get_output().stdout);
    assert_eq!(info["modules"][0]["stablehlo_version"], "1.0.0");
    assert_eq!(info["modules"][0]["functions"].as_array().unwrap().len(), 2);
}

#[test]
fn constants_are_listed_with_safe_names_and_their_range() {
    let listed = document(&["constants", "-", "--json"], WEIGHTS);
    let second = &listed["modules"][0]["constants"][1];
    assert_eq!(json!([second["name"], second["min"], second["max"]]), json!(["___w.1", -8, 7]));
}

#[test]
fn splats_can_be_skipped_and_the_others_keep_their_names() {
    let listed = document(&["constants", "-", "--json", "--skip-splats"], WEIGHTS);
    let constants = listed["modules"][0]["constants"].as_array().unwrap();
    assert_eq!(constants.iter().map(|it| &it["name"]).collect::<Vec<_>>(), ["___w.0", "___w.1"]);
}

#[test]
fn saved_constants_are_unpacked_widened_and_spelled_out() {
    let file = saved("w.safetensors");
    let (len, rest) = file.split_first_chunk().unwrap();
    let (header, data) = rest.split_at(u64::from_le_bytes(*len) as usize);
    let header: Value = serde_json::from_slice(header).unwrap();
    assert_eq!(header["___w.1"], json!({"dtype": "I8", "shape": [2], "data_offsets": [7, 9]}));
    assert_eq!(data, [0xC0, 0x3F, 0xC0, 0x3F, 1, 0, 1, 0xF8, 7]);

    let file = saved("w.npz");
    assert!(holds(&file, b"___w.2.npy") && holds(&file, b"'descr':'<f4'"));
    assert!(holds(&file, &[1.5f32.to_le_bytes(); 2].concat()));
}

#[test]
fn a_vast_splat_is_listed_but_not_saved() {
    let vast = b"%0 = stablehlo.constant dense<1> : tensor<1152921504606846976xi8>";
    assert!(text(&["constants", "-"], vast).contains("1 constant, 1 B"));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w.npz");
    vhlo().args(["constants", "-", "-o"]).arg(&path).stdin(&vast[..]).assert().code(2);
    assert!(!path.exists());
}

#[test]
fn the_json_dump_follows_its_schema() {
    let dump = document(&["dump", "-", "--format", "json", "--locations"], WEIGHTS);
    let module = &dump["modules"][0];
    let ops = |op: &Value| op["regions"][0]["blocks"][0]["ops"].clone();
    let constant = &ops(&ops(&module["op"])[0])[1];
    assert_eq!(constant["results"], json!([{"id": 1, "type": "tensor<2xi4>"}]));
    let tensor = json!({
        "kind": "tensor", "type": "tensor<2xi4>", "shape": [2], "splat": false,
        "value": [-8, 7], "data": "CAc=",
    });
    assert_eq!(constant["attributes"]["value"], tensor);
    assert_eq!(module["locations"][constant["location"].as_u64().unwrap() as usize]["line"], 3);
}
