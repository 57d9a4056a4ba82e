"""Check `size`, `hexdump` and the location edits of `reencode` against the reference.

    python scripts/check_bytes.py BINARY FOLDER... [--sample N]

Every file in the folders whose modules the reference reads is checked, bare or in a container.
Then JAX exports one program from two checkouts, which must come out the same. Needs jax.
"""

from __future__ import annotations

import base64
import itertools
import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from checking import Case, Failure, NotApplicable, Tally, argument_parser, expect, load, reference, shuffled_files, walk
from jaxlib.mlir import ir

MAGIC = b"ML\xefR"
KERNEL = re.compile(r'TUzvU[A-Za-z0-9+/=]+|"ML\\EFR(?:[^"\\]|\\.)*"')
FILE = re.compile(r'loc\("([^"\\]{5,})":\d')

PROGRAM = """
import sys, jax, jax.numpy as jnp
from jax.experimental import pallas

def double(x, out):
    out[...] = 2 * x[...]

def plain(x):
    return jax.nn.softmax(jnp.tril(x) @ x.T)

def with_kernel(x):
    return pallas.pallas_call(double, out_shape=x)(jnp.sin(x))

x = jax.ShapeDtypeStruct((8, 128), jnp.float32)
for f, platform, order in [(plain, "cpu", 2), (with_kernel, "tpu", 0)]:
    exported = jax.export.export(jax.jit(f), platforms=[platform])(x)
    open(f.__name__ + ".mlirbc", "wb").write(exported.mlir_module_serialized)
    open(f.__name__ + ".jaxexport", "wb").write(exported.serialize(vjp_order=order))
"""


def modules(case: Case, path: Path) -> list[bytes]:
    count = len(json.loads(case.vhlo("info", path, "--json"))["modules"])
    return [case.vhlo("extract", path, "-m", str(index)) for index in range(count)]


def texts(module: bytes, *, locations: bool) -> list[str]:
    """The module as MLIR prints it, with each kernel taken out and printed after it."""
    text = load(module).operation.get_asm(binary=True, enable_debug_info=locations).decode("latin1")
    printed = [KERNEL.sub("kernel", text)]
    for found in KERNEL.findall(text):
        with ir.Context() as context:
            context.allow_unregistered_dialects = True
            is_raw = found.startswith('"')
            raw = ir.StringAttr(ir.Attribute.parse(found)).value_bytes if is_raw else None
            kernel = ir.Module.parse(raw or base64.b64decode(found))
            printed.append(kernel.operation.get_asm(enable_debug_info=locations))
    return printed


def check_size(case: Case, originals: list[bytes]) -> None:
    size = json.loads(case.vhlo("size", case.path, "--json"))
    total = sum(part["bytes"] for part in size["parts"])
    expect(total == size["total"] == case.path.stat().st_size, f"the parts add up to {total}")
    for module, key in itertools.product(size["modules"], ["sections", "contents"]):
        total = sum(share["bytes"] for share in module[key])
        expect(total == len(originals[module["index"]]), f"the {key} add up to {total}")


def check_flame(case: Case, originals: list[bytes]) -> None:
    picture = ElementTree.fromstring(case.vhlo("size", case.path, "-m", "0", "--flame", "ops"))
    title = picture.findtext("{*}text", "")
    stored = ir.Module.parse(originals[0])
    ops = sum(1 for _ in walk(stored.operation)) - 1
    expect(title.startswith(f"{ops:,} op"), f"{title}, but there are {ops}")


def check_hexdump(case: Case, originals: list[bytes]) -> None:
    for index, module in enumerate(originals):
        dump, spelled = case.vhlo("hexdump", case.path, "--full", "-m", str(index)), bytearray()
        for offset, digits in re.findall(rb"^([0-9a-f]+)  ((?:[0-9a-f]{2} )*)", dump, re.MULTILINE):
            expect(int(offset, 16) == len(spelled), f"a row is at {offset!r}")
            spelled += bytes.fromhex(digits.decode())
        expect(spelled == module, "the rows do not spell the module")
        expect(b"  not read, in " not in dump, "some bytes have no meaning")


def edited(case: Case, originals: list[bytes], *flags: str) -> Iterator[tuple[str, str]]:
    """The text of each module before and after an edit that may change only locations."""
    case.vhlo("reencode", case.path, *flags, "-o", case.scratch / "new")
    for old, new in zip(originals, modules(case, case.scratch / "new"), strict=True):
        expect(texts(old, locations=False) == texts(new, locations=False), "the program changed")
        before, after = ("".join(texts(module, locations=True)) for module in (old, new))
        kernels = [base64.b64decode(run) for run in re.findall(rb"TUzvU[\w+/=]+", new)]
        for path in set(FILE.findall(before)) - set(FILE.findall(after)):
            expect(path.encode("latin1") not in b"".join([new, *kernels]), f"{path} remains")
        yield before, after


def check_strip(case: Case, originals: list[bytes]) -> None:
    for _, after in edited(case, originals, "--strip-locations"):
        expect(not re.search(r"\bloc\((?!unknown|#)", after), "a location remains")


def check_remap(case: Case, originals: list[bytes]) -> None:
    paths = FILE.findall("".join(texts(originals[0], locations=True)))
    if not paths or not paths[0].isascii():
        raise NotApplicable
    for before, after in edited(case, originals, f"--remap-path={paths[0]}=moved.py"):
        expect(before.replace(f'"{paths[0]}"', '"moved.py"') == after, "other locations changed")


def check_checkouts(case: Case) -> None:
    outputs: list[dict[tuple[str, str], bytes]] = []
    for name in ["a", "another/checkout"]:
        folder = case.scratch.resolve() / name
        folder.mkdir(parents=True)
        (folder / "program.py").write_text(PROGRAM)
        subprocess.run([sys.executable, folder / "program.py"], cwd=folder, check=True)
        outputs.append({})
        files = [*folder.glob("*.mlirbc"), *folder.glob("*.jaxexport")]
        for file, flag in itertools.product(files, ["--strip-locations", f"--remap-path={folder}=."]):
            new = case.vhlo("reencode", file, flag)
            expect(bytes(folder) in file.read_bytes() and bytes(folder) not in new, f"{file} {flag}")
            outputs[-1][file.name, flag.split("=")[0]] = new
    differing = [key for key in outputs[0] if outputs[0][key] != outputs[1][key]]
    expect(len(outputs[0]) == 8 and not differing, f"the checkouts differ: {differing}")


def readable(binary: Path, paths: Iterable[Path]) -> Iterator[tuple[Path, list[bytes]]]:
    """The files that hold bytecode which the reference reads, each with its modules."""
    for path in paths:
        try:
            found = modules(Case(binary, path, Path()), path)
            if all(module.startswith(MAGIC) and load(module) for module in found):
                yield path, found
        except (Failure, ir.MLIRError, ValueError):
            pass


def main() -> int:
    options = argument_parser(__doc__).parse_args()
    tally = Tally(options.binary)
    with reference():
        files = readable(options.binary, shuffled_files(options.folders))
        for path, found in itertools.islice(files, options.sample):
            for check in [check_size, check_flame, check_hexdump, check_strip, check_remap]:
                tally.attempt(check, path, found)
    tally.attempt(check_checkouts, Path())
    return tally.report(check_size)


if __name__ == "__main__":
    sys.exit(main())
