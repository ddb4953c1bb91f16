"""Fills a folder with seeds from the project's own files: KIND IRSCOPE_OPT FOLDER."""

import io
import re
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
MODELS = PROJECT / "tests/unit/graphdef/data"
LIT = PROJECT / "tests/lit"
LARGEST_TEXT = 6000


def files_in(folder: Path) -> dict[str, bytes]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def bundle(files: dict[str, bytes]) -> bytes:
    """See Bundle.h."""
    return b"".join(b"\n=== " + name.encode() + b"\n" + data for name, data in files.items())


def archive(files: dict[str, bytes], *, compressed: bool) -> bytes:
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:xz" if compressed else "w") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return out.getvalue()


def graphs() -> Iterator[bytes]:
    for folder in (MODELS, PROJECT / "resources/lessons/models", Path(__file__).parent):
        for path in sorted(folder.glob("*.pb*")):
            yield path.read_bytes()


def saved_models() -> Iterator[bytes]:
    for model in sorted(MODELS.glob("*/saved_model.pb")):
        files = files_in(model.parent)
        yield bundle(files)
        for signature in (b"repeat", b"count"):
            if signature in files[model.name]:
                yield bundle(files | {"signature.txt": signature})


def programs_in(path: Path) -> Iterator[bytes]:
    """Each function alone, with the aliases and the functions that it names."""
    for chunk in path.read_text().split("// -----\n"):
        text = re.sub(r"^\s*//.*\n", "", chunk, flags=re.MULTILINE)
        parts = re.split(r"^(?=[^\s}^)])", text, flags=re.MULTILINE)
        names = [re.match(r"func\.func (?:private )?(@\w+)|([!#]\w+) =", part) for part in parts]
        named = {name[1] or name[2]: index for index, name in enumerate(names) if name}
        others = [index for index, name in enumerate(names) if not name]
        for root in [[index] for name, index in named.items() if name[0] == "@"] or [[]]:
            needed = root + others
            for index in needed:
                mentioned = {
                    named.get(name, index) for name in re.findall(r"[@!#]\w+", parts[index])
                }
                needed.extend(sorted(mentioned - set(needed)))
            program = "".join(parts[index] for index in sorted(needed))
            if 0 < len(program) <= LARGEST_TEXT:
                yield program.encode()


def programs(*folders: str) -> Iterator[bytes]:
    for folder in folders:
        for path in sorted((PROJECT / folder).rglob("*.mlir")):
            yield from programs_in(path)


def ops() -> Iterator[bytes]:
    return programs(*(f"tests/lit/{name}" for name in ("lower", "freeze", "composite", "formats")))


def texts() -> Iterator[bytes]:
    yield from programs("tests/lit/dialect", "tests/lit/freeze", "tests/data")
    for text in programs("tests/lit/text", "tests/unit/text"):
        yield text
        # Under other names, the dialects that irscope links are read by general rules too.
        for dialects in (rb"arith|scf|linalg|affine", rb"func|memref|tensor|vector|cf|llvm|gpu"):
            yield re.sub(rb"\b(" + dialects + rb")\.", rb"my\1.", text)
        yield re.sub(rb"(?<![!#\w])([a-z]+)\.(?=[a-z])", rb"my\1.", text)


def dumps() -> Iterator[bytes]:
    passes = "--pass-pipeline=builtin.module(symbol-dce,func.func(cse,canonicalize),symbol-dce)"
    opt = [sys.argv[2], str(LIT / "dump/Inputs/calls.mlir"), "--mlir-disable-threading", passes]
    for flags in ("after-all", "before-all", "before-all after-all", "after-all module-scope"):
        command = opt + [f"--mlir-print-ir-{flag}" for flag in flags.split()]
        run = subprocess.run(command, capture_output=True, check=True)
        yield run.stderr + run.stdout
        yield run.stderr[:-60] + b"\nerror: it failed\nStack dump:\n"
    yield from (path.read_bytes() for path in sorted(LIT.rglob("*.log")))
    with tempfile.TemporaryDirectory() as tree, tempfile.TemporaryDirectory() as numbered:
        flags_of_tree = ["--mlir-print-ir-after-all", f"--mlir-print-ir-tree-dir={tree}"]
        subprocess.run(opt + flags_of_tree, capture_output=True, check=True)
        subprocess.run([sys.executable, LIT / "dump/Inputs/make_dump.py", numbered], check=True)
        heavy = files_in(Path(numbered))
        light = {name: re.sub(rb'"0x\w+"', b"1.5", text) for name, text in heavy.items()}
        for files in (files_in(Path(tree)), light, dict(list(heavy.items())[:2])):
            yield bundle(files)
            yield archive(files, compressed=False)
            yield archive(files, compressed=True)


def workspaces() -> Iterator[bytes]:
    for folder in ("tests/data/workspaces", "resources/lessons", "tests/fuzz"):
        yield from (path.read_bytes() for path in sorted((PROJECT / folder).glob("*.irscope")))


def main() -> None:
    kinds = {kind.__name__: kind for kind in (graphs, saved_models, ops, texts, dumps, workspaces)}
    for number, seed in enumerate(kinds[sys.argv[1]]()):
        Path(sys.argv[3], f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main()
