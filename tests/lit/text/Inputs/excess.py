"""Writes IR that crashes or hangs mlir-opt, in foreign syntax, as files and as one log."""

import pathlib
import sys

MANY = 100_000


def chain(first: str, link: str, count: int) -> str:
    return "\n".join([first, *(link.format(i + 1, i) for i in range(count))]) + "\n"


def module(body: str) -> str:
    return "module {\n  func.func @f() {\n    " + body + "\n    return\n  }\n}\n"


CASES = {
    "regions": module("my.op {\n " * 5000 + " }\n" * 5000),
    "attributes": module("my.op {a = " + "[" * MANY + "]" * MANY + "}"),
    "types": module("%0 = my.op : " + "tuple<" * MANY + ">" * MANY),
    "negations": module("my.op {a = affine_map<(d) -> (" + "- " * MANY + "d)>}"),
    "aliases": chain("!t0 = i1", "!t{0} = tuple<!t{1}>", MANY) + module(f"%0 = my.op : !t{MANY}"),
    "locations": chain('#l0 = loc("x")', '#l{0} = loc(callsite(#l{1} at "y"))', MANY)
    + module(f"my.op loc(#l{MANY})"),
    # The parser would print the type in its complaint.
    "doubled": chain("!t0 = i1", "!t{0} = tuple<!t{1}, !t{1}>", 60)
    + module("%0 = my.op : i1\n    %1 = arith.addi %0, %0 : !t60\n    %2 = arith.addi %0, %0 : i1"),
    "results": module("%0:4000000000 = my.op : i1"),
}

folder = pathlib.Path(sys.argv[1])
folder.mkdir(exist_ok=True)
for name, text in CASES.items():
    (folder / f"{name}.mlir").write_text(text)
states = {"first": module("my.op"), **CASES, "last": module("my.other")}
(folder / "all.log").write_text(
    "".join(f"// -----// IR Dump After {name} //----- //\n{text}" for name, text in states.items())
)
