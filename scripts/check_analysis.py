"""Check `diff`, `calls`, `constants`, `reencode --inline` and the JSON dump against the reference.

    python scripts/check_analysis.py BINARY FOLDER... [--sample N] [--runnable FOLDER]

Every portable artifact in the folders that the reference reads is checked. Needs jax, numpy and
safetensors.
"""

from __future__ import annotations

import base64
import itertools
import json
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import jax
import ml_dtypes
import numpy as np
import safetensors.numpy
from checking import Case, NotApplicable, Tally, argument_parser, expect, load, reference, shuffled_files, walk
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

Array: TypeAlias = np.typing.NDArray[Any]

# MLIR's element types by the name of the NumPy or ml_dtypes type that reads their data.
DTYPES = {
    "i1": "bool",
    "index": "int64",
    "bf16": "bfloat16",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
    **{f"f{width}": f"float{width}" for width in (16, 32, 64)},
    **{f"i{width}": f"int{width}" for width in (2, 4, 8, 16, 32, 64)},
    **{f"ui{width}": f"uint{width}" for width in (2, 4, 8, 16, 32, 64)},
}


def module_of(case: Case) -> ir.Module:
    return load(case.path.read_bytes())


def digest(case: Case, path: Path) -> str:
    info = json.loads(case.vhlo("info", path, "--json", "--digest"))
    return str(info["modules"][0]["digest"])


def diff(case: Case, module: ir.Module, *, differs: bool) -> str:
    """Compares the file with the reference's artifact of `module`, by report and by digest."""
    other = case.scratch / "other.mlirbc"
    version = stablehlo.get_current_version()
    other.write_bytes(stablehlo.serialize_portable_artifact(module, version, True))
    report = case.vhlo("diff", case.path, other, status=int(differs)).decode()
    expect((digest(case, case.path) != digest(case, other)) == differs, "the digests disagree")
    return report


def one_change(case: Case, module: ir.Module, summary: str, detail: str) -> None:
    report = diff(case, module, differs=True)
    expect(report.splitlines()[-1] == summary and detail in report, report)


def pick(module: ir.Module, wanted: Callable[[ir.Operation], object]) -> ir.Operation:
    ops = [op for op in walk(module.operation) if op.name.startswith("stablehlo.") and wanted(op)]
    if not ops:
        raise NotApplicable
    return random.Random(len(ops)).choice(ops)


def dtype_of(element: str) -> np.dtype[Any]:
    name = DTYPES.get(element) or f"float{element[1]}_{element[2:].lower()}"
    if not hasattr(np, name) and not hasattr(ml_dtypes, name):
        raise NotApplicable
    return np.dtype(getattr(ml_dtypes, name, name))


def array_of(constant: ir.Operation) -> Array:
    """The values of a constant op, from its text, since most types have no buffer."""
    found = re.search(r"\bdense<([^>]*)> : tensor<((?:\d+x)*)(\w+(?:<\w+>)?)>", str(constant))
    if not found:
        raise NotApplicable
    literal, shape, dtype = found[1], [int(n) for n in found[2].split("x")[:-1]], dtype_of(found[3])
    if literal.startswith('"0x'):
        return np.frombuffer(bytes.fromhex(literal[3:-1]), dtype).reshape(shape)
    words = literal.translate(str.maketrans("[](),", "     ")).split()
    part = np.empty(0, dtype).real.dtype
    elements = np.array([number(word, part) for word in words], part).view(dtype)
    return np.resize(elements, shape)


def number(word: str, dtype: np.dtype[Any]) -> object:
    if word.startswith("0x"):
        return np.array(int(word, 16), f"u{dtype.itemsize}").view(dtype)
    return json.loads(word) if word.lstrip("-").isalnum() else float(word)


def same_values(ours: Array, theirs: Array) -> bool:
    if theirs.dtype.kind == "c" and ours.dtype.kind != "c":
        theirs = np.stack([theirs.real, theirs.imag], -1)
    wide = ours.dtype if ours.dtype.kind in "biuc" else np.dtype(np.float64)
    exact = np.array_equal(ours.astype(wide), theirs.astype(wide), equal_nan=True)
    return bool(exact and np.array_equal(ours.astype(theirs.dtype), theirs, equal_nan=True))


def check_upgrade(case: Case) -> None:
    diff(case, module_of(case), differs=False)
    case.vhlo("upgrade", case.path, "-o", case.scratch / "upgraded")
    case.vhlo("diff", case.path, case.scratch / "upgraded", "--locations")


def check_attribute(case: Case) -> None:
    module = module_of(case)
    pick(module, lambda op: op.results).attributes["a.mark"] = ir.StringAttr.get("x")
    one_change(case, module, "0 added, 0 removed, 1 changed", 'a.mark: added "x"')


def check_operand(case: Case) -> None:
    module = module_of(case)
    binary = {f"stablehlo.{name}" for name in ("add", "subtract", "multiply", "divide", "maximum")}

    def can_rewire(op: ir.Operation) -> bool:
        values = list(op.operands)
        return op.name in binary and values[0] != values[1] and values[0].type == values[1].type

    op = pick(module, can_rewire)
    op.operands[1] = op.operands[0]
    one_change(case, module, "0 added, 0 removed, 1 changed", "operand 1: ")


def check_insertion(case: Case) -> None:
    module = module_of(case)
    op = pick(module, lambda op: op.name == "stablehlo.multiply" and "f32>" in str(op.result.type))
    with ir.InsertionPoint(op):
        op.operands[0] = stablehlo.negate(op.operands[0])
    one_change(case, module, "1 added, 0 removed, 0 changed", "stablehlo.negate")


def check_element(case: Case) -> None:
    module = module_of(case)

    def is_weight(op: ir.Operation) -> bool:
        is_float = op.name == "stablehlo.constant" and str(op.result.type).endswith("xf32>")
        return is_float and np.prod(op.result.type.shape) > 1

    op = pick(module, is_weight)
    values = array_of(op).copy()
    values.flat[-1] = 77 if values.flat[-1] != 77 else 78
    op.attributes["value"] = ir.DenseElementsAttr.get(values)
    one_change(case, module, "0 added, 0 removed, 1 changed", f"1 of {values.size} elements")


def check_calls(case: Case) -> None:
    theirs: Counter[tuple[str, str]] = Counter()
    for function in module_of(case).body:
        for op in walk(function.operation):
            if op.name == "func.call":
                theirs[function.attributes["sym_name"].value, op.attributes["callee"].value] += 1
    graph = json.loads(case.vhlo("calls", case.path, "--format", "json"))["modules"][0]
    ours = {
        (function["name"], call["callee"]): call["count"]
        for function in graph["functions"]
        for call in function["calls"]
        if call["via"] == "call"
    }
    expect(ours == theirs, f"{ours} != {theirs}")


def check_inline(case: Case) -> None:
    done = subprocess.run([case.binary, "reencode", case.path, "--inline"], capture_output=True)
    expect(done.returncode == 0, done.stderr)
    module = load(done.stdout)
    expect(module.operation.verify(), "the result is invalid")
    private = {
        op.attributes["sym_name"].value
        for op in module.body
        if "sym_visibility" in op.attributes and op.attributes["sym_visibility"].value == "private"
    }
    for op in walk(module.operation):
        if op.name == "func.call" and op.attributes["callee"].value in private:
            expect(done.stderr, f"{op} stays, and nothing says why")


def check_constants(case: Case) -> None:
    module = module_of(case)
    constants = [op for op in walk(module.operation) if op.name.endswith(".constant")]
    listed = json.loads(case.vhlo("constants", case.path, "--json"))["modules"][0]["constants"]
    expect(len(listed) == len(constants), f"{len(listed)} of {len(constants)} are listed")
    loaders = {"saved.npz": np.load, "saved.safetensors": safetensors.numpy.load_file}
    for file, read in loaders.items():
        case.vhlo("constants", case.path, "-o", case.scratch / file)
        saved = read(case.scratch / file)
        for entry, op in zip(listed, constants, strict=True):
            try:
                values = array_of(op)
            except NotApplicable:
                expect(entry["name"] in saved, f"{file} lacks {entry['name']}")
            else:
                expect(same_values(saved[entry["name"]], values), f"{file}: {entry}")


def check_json(case: Case) -> None:
    dump = json.loads(case.vhlo("dump", case.path, "--format", "json", "--locations"))
    values: dict[int, ir.Value] = {}
    uses: list[tuple[int, ir.Value]] = []

    def define(ours: list[Any], theirs: Any) -> None:
        for entry, value in zip(ours, theirs, strict=True):
            expect(entry["type"] == str(value.type) and entry["id"] not in values, entry)
            values[entry["id"]] = value

    def compare(ours: Any, op: ir.Operation) -> None:
        expect(ours["name"] == op.name, f"{ours['name']} != {op.name}")
        expect(ours["location"] < len(dump["modules"][0]["locations"]), "no such location")
        define(ours["results"], op.results)
        uses.extend(zip(ours["operands"], op.operands, strict=True))
        if op.name == "stablehlo.constant" and str(op.result.type).endswith("f32>"):
            data = np.frombuffer(base64.b64decode(ours["attributes"]["value"]["data"]), "<f4")
            theirs = array_of(op).ravel()
            expect(same_values(np.broadcast_to(data, theirs.shape), theirs), "other elements")
        for region, their_region in zip(ours["regions"], op.regions, strict=True):
            for block, their_block in zip(region["blocks"], their_region, strict=True):
                define(block["arguments"], their_block.arguments)
                for child, their_child in zip(block["ops"], their_block, strict=True):
                    compare(child, their_child.operation)

    module = module_of(case)
    compare(dump["modules"][0]["op"], module.operation)
    expect(all(values[number] == value for number, value in uses), "an operand is another value")


def check_runs(case: Case) -> None:
    """A `jax.export` file gives the results that are saved beside it, once it is inlined."""
    try:
        jax.export.deserialize(bytearray(case.path.read_bytes()))
    except ValueError:
        raise NotApplicable from None  # Too old for this JAX.
    inlined = case.vhlo("reencode", case.path, "--inline", "--strip-locations")
    exported = jax.export.deserialize(bytearray(inlined))
    inputs, expected = (np.load(case.path.with_name(f"{n}.npz")) for n in ("inputs", "expected"))
    arguments, keywords = exported.in_tree.unflatten(inputs.values())
    results = jax.tree.leaves(exported.call(*arguments, **keywords))
    for result, wanted in zip(results, expected.values(), strict=True):
        expect(np.allclose(result, wanted, rtol=1e-4, atol=1e-5), f"{result} != {wanted}")


CHECKS = [
    check_upgrade,
    check_attribute,
    check_operand,
    check_insertion,
    check_element,
    check_calls,
    check_inline,
    check_constants,
    check_json,
]


def is_artifact(path: Path) -> bool:
    data = path.read_bytes()
    if not data.startswith(b"ML\xefR") or b"vhlo\0" not in data:
        return False
    try:
        load(data)
    except (ir.MLIRError, ValueError):
        return False
    return True


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--runnable", type=Path, help="holds */{model.jaxexport,*.npz} to run")
    options = parser.parse_args()
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_export_deserialize_expired_versions", True)
    np.seterr(invalid="ignore")  # Widening a signalling NaN.

    tally = Tally(options.binary)
    with reference():
        for path in itertools.islice(filter(is_artifact, shuffled_files(options.folders)), options.sample):
            for check in CHECKS:
                tally.attempt(check, path)
    for path in sorted(options.runnable.glob("*/model.jaxexport")) if options.runnable else []:
        tally.attempt(check_runs, path)
    return tally.report(check_upgrade)


if __name__ == "__main__":
    sys.exit(main())
