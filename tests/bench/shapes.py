#!/usr/bin/env python3
"""Writes models of awkward shapes, of any size, as MLIR text.

shapes.py unet|wide|functions|regions|irregular|loops OPS > model.mlir
"""

import math
import random
import struct
import sys
from collections.abc import Callable
from pathlib import Path

WIDTH = 8
TENSOR = f"tensor<1x{WIDTH}xf32>"
PLAIN = 'fused_activation_function = "NONE"'
# Fills the weights of `heavy`, so that they can be found in its .tflite file.
PLACEHOLDER = 0.123046875


class Writer:
    """Appends named tfl ops whose results all have one type."""

    def __init__(self) -> None:
        self.random = random.Random(0)
        self.lines: list[str] = []
        self.functions: list[str] = []
        self.ops = 0
        self._values = 0

    def fresh(self) -> str:
        self._values += 1
        return f"%v{self._values}"

    def constant(self, *shape: int) -> tuple[str, str]:
        count = math.prod(shape)
        values = struct.pack(f"<{count}f", *(self.random.gauss(0, 0.35) for _ in range(count)))
        name, kind = self.fresh(), f"tensor<{'x'.join(map(str, shape))}xf32>"
        self.lines.append(
            f'{name} = "tfl.pseudo_const"() {{value = dense<"0x{values.hex()}"> : {kind}}}'
            f' : () -> {kind} loc("weights_{name[2:]}")'
        )
        return name, kind

    def op(self, kind: str, inputs: list[str | tuple[str, str]], options: str = "") -> str:
        typed = [each if isinstance(each, tuple) else (each, TENSOR) for each in inputs]
        operands, types = (", ".join(column) for column in zip(*typed, strict=True))
        name = self.fresh()
        self.lines.append(
            f'{name} = "{kind}"({operands}) {{{options}}} : ({types}) -> {TENSOR}'
            f' loc("block_{self.ops // 20}/{kind.partition(".")[2]}_{self.ops}")'
        )
        self.ops += 1
        return name

    def add(self, a: str, b: str) -> str:
        return self.op("tfl.add", [a, b], PLAIN)

    def layer(self, x: str) -> str:
        """Three ops, which the float preset fuses into one."""
        options = f'{PLAIN}, keep_num_dims = false, weights_format = "DEFAULT"'
        inputs = [self.constant(WIDTH, WIDTH), self.constant(WIDTH)]
        x = self.op("tfl.fully_connected", [x, *inputs], options)
        return self.op("tfl.relu6", [self.op("tfl.add", [x, self.constant(WIDTH)], PLAIN)])

    def function(self, head: str, body: Callable[[str], str]) -> None:
        outer, self.lines = self.lines, []
        result = body("%x")
        self.functions += [
            f'func.func {head}(%x: {TENSOR} loc("input")) -> {TENSOR} {{',
            *self.lines,
            f"return {result} : {TENSOR}\n}}",
        ]
        self.lines = outer


def unet(w: Writer, x: str, ops: int) -> str:
    """Each skip spans all the later ones."""
    skips = []
    for _ in range(ops // 13):
        skips.append(x := w.layer(w.layer(x)))
    for skip in reversed(skips):
        x = w.layer(w.layer(w.add(x, skip)))
    return x


def wide(w: Writer, x: str, ops: int) -> str:
    """One tensor feeds every branch, and one op joins them."""
    return w.op("tfl.add_n", [w.layer(x) for _ in range(ops // 3)])


def functions(w: Writer, x: str, ops: int) -> str:
    """Half as many functions as ops: the branches of a chain of Ifs."""
    flag = w.fresh(), "tensor<i1>"
    w.lines.append(f"{flag[0]} = arith.constant dense<true> : tensor<i1>")
    for index in range(ops // 4):
        w.function(f"private @then_{index}", w.layer)
        w.function(f"private @else_{index}", lambda x: x)
        branches = f"then_branch = @then_{index}, else_branch = @else_{index}"
        x = w.op("tf.If", [flag, x], f"{branches}, is_stateless = true")
    return x


def regions(w: Writer, x: str, ops: int) -> str:
    """Loops nested 50 deep, each of which runs once."""

    def loop(x: str, depth: int) -> str:
        start, result, types = w.fresh(), w.fresh(), f"(tensor<i1>, {TENSOR})"
        w.ops += 2
        w.lines.append(f"{start} = arith.constant dense<true> : tensor<i1>")
        w.lines.append(f'{result}:2 = "tfl.while"({start}, {x}) ({{')
        flag, x = w.fresh(), w.fresh()
        header = f"^bb0({flag}: tensor<i1>, {x}: {TENSOR}):"
        w.lines += [header, f'"tfl.yield"({flag}) : (tensor<i1>) -> ()', "}, {", header]
        x, done = w.layer(w.layer(x)), w.fresh()
        x = loop(x, depth - 1) if depth > 1 else x
        w.lines += [
            f'{done} = "tfl.logical_not"({flag}) : (tensor<i1>) -> tensor<i1>',
            f'"tfl.yield"({done}, {x}) : {types} -> ()',
            f'}}) : {types} -> {types} loc("loop_{result[2:]}")',
        ]
        return f"{result}#1"

    while w.ops < ops:
        x = loop(w.layer(x), 50)
    return x


def irregular(w: Writer, x: str, ops: int) -> str:
    """No two blocks are alike, so no layout can be used twice."""
    while w.ops < ops:
        values, unread = [x := w.layer(x)], [x]
        for _ in range(w.random.randint(8, 40)):
            a, b = w.random.choices(values[-8:], k=2)
            roll = w.random.random()
            if roll < 0.3:
                x, b = w.layer(a), a
            elif roll < 0.6:
                x, b = w.op(w.random.choice(["tfl.tanh", "tfl.logistic", "tfl.abs"]), [a]), a
            else:
                x = w.op(w.random.choice(["tfl.add", "tfl.sub"]), [a, b], PLAIN)
            unread = [each for each in unread if each not in (a, b)] + [x]
            values.append(x)
        for other in unread[:-1]:
            x = w.add(x, other)
    return x


SHAPES = {each.__name__: each for each in (unet, wide, functions, regions, irregular)}


def model(shape: str, ops: int) -> str:
    writer = Writer()
    writer.function("@main", lambda x: SHAPES[shape](writer, x, ops))
    return "\n".join(writer.functions) + "\n"


def heavy(elements: int) -> str:
    """One dense layer, whose weights are called `kernel`."""
    x, y = "tensor<1x10000xf32>", f"tensor<1x{elements // 10000}xf32>"
    kernel = f"tensor<{elements // 10000}x10000xf32>"
    return f"""func.func @main(%x: {x} loc("input")) -> {y} {{
%w = "tfl.pseudo_const"() {{value = dense<{PLACEHOLDER}> : {kernel}}} : () -> {kernel} loc("kernel")
%b = "tfl.no_value"() {{value}} : () -> none
%y = "tfl.fully_connected"(%x, %w, %b) {{{PLAIN}, keep_num_dims = false,
  weights_format = "DEFAULT"}} : ({x}, {kernel}, none) -> {y} loc("dense")
return %y : {y}
}}
"""


def write_noise(path: Path, offset: int, count: int) -> None:
    """Overwrites part of a file with floats from -1 to 1."""
    period = 100_003  # A prime, so that no two rows or samples are equal.
    generator = random.Random(0)
    noise = struct.pack(f"<{period}f", *(generator.uniform(-1, 1) for _ in range(period)))
    with path.open("r+b") as file:
        file.seek(offset)
        for start in range(0, count, period):
            file.write(noise[: 4 * (count - start)])


def loops(count: int) -> str:
    """Functions in upstream's dialects, for upstream's passes."""
    matrix = "tensor<16x16xf32>"
    return "".join(
        f"""func.func @f{index}(%a: {matrix}, %b: {matrix}) -> {matrix} {{
%c = arith.constant dense<{index}.0> : {matrix}
%p = linalg.matmul ins(%a, %b : {matrix}, {matrix}) outs(%c : {matrix}) -> {matrix}
%s = arith.addf %p, %a : {matrix}
%t = math.tanh %s : {matrix}
return %t : {matrix}
}}
"""
        for index in range(count)
    )


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in (*SHAPES, "loops") or not sys.argv[2].isdigit():
        sys.exit(__doc__)
    name, size = sys.argv[1], int(sys.argv[2])
    sys.stdout.write(loops(size // 4) if name == "loops" else model(name, size))
