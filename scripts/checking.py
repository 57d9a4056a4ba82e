"""What the scripts that check the binary against the reference share."""

from __future__ import annotations

import argparse
import os
import random
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Concatenate, ParamSpec

os.environ.setdefault("JAX_PLATFORMS", "cpu")

from jax._src.interpreters import mlir  # noqa: E402
from jaxlib.mlir import ir  # noqa: E402
from jaxlib.mlir.dialects import stablehlo  # noqa: E402

P = ParamSpec("P")


class Failure(Exception):
    """The binary did something else than it should."""


class NotApplicable(Exception):
    """The file has nothing that this check is about."""


def expect(condition: object, message: object) -> None:
    if not condition:
        raise Failure(str(message)[:600])


@dataclass
class Case:
    binary: Path
    path: Path
    scratch: Path

    def vhlo(self, *arguments: str | Path, status: int = 0) -> bytes:
        done = subprocess.run([self.binary, *arguments], capture_output=True, timeout=120)
        expect(done.returncode == status, f"{arguments[0]}: {done.returncode} {done.stderr!r}")
        return done.stdout


@dataclass
class Tally:
    """Runs checks, each in a scratch folder of its own, and counts what comes of them."""

    binary: Path
    outcomes: Counter[tuple[str, str]] = field(default_factory=Counter)

    def attempt(
        self, check: Callable[Concatenate[Case, P], None], path: Path, *args: P.args, **kwargs: P.kwargs
    ) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                check(Case(self.binary, path, Path(scratch)), *args, **kwargs)
                self.outcomes[check.__name__, "passed"] += 1
            except NotApplicable:
                pass
            except (Failure, ir.MLIRError, ValueError) as failure:
                self.outcomes[check.__name__, "FAILED"] += 1
                print(f"{check.__name__} {path}: {failure}", flush=True)

    def report(self, needed: Callable[..., None]) -> int:
        """Prints the counts, and gives the exit status. If `needed` never passed, no file was found."""
        for (name, outcome), count in sorted(self.outcomes.items()):
            print(f"{name:18} {count:5} {outcome}")
        failed = any(outcome == "FAILED" for _, outcome in self.outcomes)
        return int(failed or not self.outcomes[needed.__name__, "passed"])


def argument_parser(doc: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=doc.splitlines()[0])
    parser.add_argument("binary", type=Path)
    parser.add_argument("folders", type=Path, nargs="*", default=[Path("testdata")])
    parser.add_argument("--sample", type=int, help="check only this many files")
    return parser


def shuffled_files(folders: list[Path]) -> Iterator[Path]:
    paths = sorted(path for folder in folders for path in folder.rglob("*"))
    random.Random(0).shuffle(paths)
    return filter(Path.is_file, paths)


@contextmanager
def reference() -> Iterator[None]:
    """A context in which the reference reads every dialect that it has."""
    with mlir.make_ir_context(), ir.Location.unknown():
        load(b"module {}")  # Loads the quant dialect, which no reader finds alone.
        yield


def load(data: bytes) -> ir.Module:
    return stablehlo.deserialize_portable_artifact(ir.Context.current, data)


def walk(op: ir.Operation) -> Iterator[ir.Operation]:
    yield op
    for region in op.regions:
        for block in region:
            for child in block:
                yield from walk(child.operation)
