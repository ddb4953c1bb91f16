"""Small files that ask for too much, in each format that can say so."""

import json
import lzma
import struct
import tarfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from textwrap import indent

MOST_OPS = 2_000_000
MIB = 1 << 20
BANNER = "// -----// IR Dump After {} //----- //\n"
SMALL = "tensor<4xf32>"
FLAG = "tensor<1xi1>"
WEIGHTS = 1 << 14
SPINS = "func.func @main() {\ncf.br ^again\n^again:\ncf.br ^again\n}\n"


def function(name: str, body: str, kind: str = SMALL, result: str = "") -> str:
    """From %x to %y."""
    result = result or kind
    private = "" if name == "main" else "private "
    return (
        f"func.func {private}@{name}(%x: {kind}) -> {result} {{\n"
        f"{body}\nreturn %y : {result}\n}}\n"
    )


def log_of(*states: str) -> str:
    return "".join(
        BANNER.format(f"Pass{index}") + "module {\n" + indent(state, "  ") + "}\n\n"
        for index, state in enumerate(states)
    )


def many_ops(count: int) -> str:
    uses = '"t.o"(%x) : (i1) -> ()\n' * (count - 1)
    return function("main", uses + '%y = "t.o"(%x) : (i1) -> i1', "i1")


def nested_regions(depth: int) -> str:
    return '"t.o"() ({\n' * depth + "}) : () -> ()\n" * depth


def chain(sigil: str, first: str, link: str, depth: int) -> str:
    links = (f"{sigil}a{n + 1} = {link.format(f'{sigil}a{n}')}\n" for n in range(depth - 1))
    return f"{sigil}a0 = {first}\n" + "".join(links)


def nested_types(depth: int) -> str:
    return chain("!", "i1", "tuple<{}>", depth) + f'%0 = "t.o"() : () -> !a{depth - 1}\n'


def nested_attributes(depth: int) -> str:
    return chain("#", "unit", "[{}]", depth) + f'"t.o"() {{a = #a{depth - 1}}} : () -> ()\n'


def nested_locations(depth: int) -> str:
    links = chain("#", 'loc("x")', 'loc("x"({}))', depth)
    return links + f'"t.o"() : () -> () loc(#a{depth - 1})\n'


def huge_tensor(side: int) -> str:
    """Adds its input to a square of ones, which takes no room in the file."""
    square, one = f"tensor<{side}x{side}xf32>", "tensor<1xf32>"
    body = f"""%shape = arith.constant dense<{side}> : tensor<2xi32>
%y = "tfl.broadcast_to"(%x, %shape) : ({one}, tensor<2xi32>) -> {square}"""
    return function("main", body, one, square)


def huge_constant(side: int) -> str:
    square = f"tensor<{side}x{side}xf32>"
    body = f"""%c = "tfl.pseudo_const"() {{value = dense<1.0> : {square}}} : () -> {square}
%y = "tfl.add"(%x, %c) {{fused_activation_function = "NONE"}} : ({SMALL}, {square}) -> {square}"""
    return function("main", body, SMALL, square).replace(SMALL, "tensor<1xf32>")


def sparse_sum(count: int) -> str:
    """MLIR folds it by spelling out every element."""
    kind = f"tensor<{count}xi8>"
    body = f"%c = arith.constant sparse<[[0]], [1]> : {kind}\n%y = arith.addi %c, %c : {kind}"
    return function("main", body, kind)


def weighted(value: int) -> str:
    """Adds weights that are many enough to be left in their file."""
    kind = f"tensor<{WEIGHTS}xf32>"
    data = struct.pack(f"<{WEIGHTS}f", *range(0, value * WEIGHTS, value)).hex()
    body = f"""%c = arith.constant dense<"0x{data}"> : {kind}
%y = "tfl.add"(%x, %c) {{fused_activation_function = "NONE"}} : ({kind}, {kind}) -> {kind}"""
    return function("main", body, kind)


def endless_loop(dialect: str, constant: bool = False, heavy: bool = False) -> str:
    """Goes on while its value is at least itself. Each turn spreads that over a large matrix,
    and then either squares the matrix, or only reshapes it, which is work that takes no time."""
    t, side = "tensor<1xf32>", 2048 if heavy else 256
    square, row = f"tensor<{side}x{side}xf32>", f"tensor<{side * side}xf32>"
    names = {
        "tf": ("GreaterEqual", "BroadcastTo", "BatchMatMulV2", "Reshape", "Slice"),
        "tfl": ("greater_equal", "broadcast_to", "batch_matmul", "reshape", "slice"),
    }[dialect]
    compare, spread, product, reshape, cut = (f'"{dialect}.{name}"' for name in names)
    test = f"%go = {compare}(%v, %v) : ({t}, {t}) -> {FLAG}"
    pair, one = "tensor<2xi32>", "tensor<1xi32>"
    squared = f"%m = {product}(%s, %s) {{adj_x = false, adj_y = false}} : ({square}, {square})"
    turn = f"""%sides = arith.constant dense<{side}> : {pair}
%all = arith.constant dense<{side * side}> : {one}
%first = arith.constant dense<0> : {one}
%count = arith.constant dense<1> : {one}
%s = {spread}(%v, %sides) : ({t}, {pair}) -> {square}
{f"{squared} -> {square}" if heavy else ""}
%r = {reshape}({"%m" if heavy else "%s"}, %all) : ({square}, {one}) -> {row}
%next = {cut}(%r, %first, %count) : ({row}, {one}, {one}) -> {t}"""
    start = f"%c = arith.constant dense<1.0> : {t}\n" if constant else ""
    first = "%c" if constant else "%x"
    if dialect == "tfl":
        loop = f"""%y = "tfl.while"({first}) ({{
^bb0(%v: {t}):\n{test}\n"tfl.yield"(%go) : ({FLAG}) -> ()
}}, {{
^bb0(%v: {t}):\n{turn}\n"tfl.yield"(%next) : ({t}) -> ()
}}) : ({t}) -> {t}"""
        return function("main", start + loop, t)
    loop = (
        f'%y = "tf.While"({first}) {{cond = @test, body = @turn, is_stateless = true}}'
        f" : ({t}) -> {t}"
    )
    return (
        function("main", start + loop, t)
        + function("test", test.replace("%v", "%x").replace("%go", "%y"), t, FLAG)
        + function("turn", turn.replace("%v", "%x").replace("%next", "%y"), t)
    )


def call(dialect: str, result: str, callee: str, operand: str, kind: str = SMALL) -> str:
    if dialect == "func":
        return f"{result} = func.call @{callee}({operand}) : ({kind}) -> {kind}\n"
    return (
        f'{result} = "tf.PartitionedCall"({operand}) '
        f'{{f = @{callee}, config = "", config_proto = "", executor_type = ""}}'
        f" : ({kind}) -> {kind}\n"
    )


def recursion(dialect: str) -> str:
    return "".join(
        function(caller, call(dialect, "%y", callee, "%x"))
        for caller, callee in [("main", "a"), ("a", "b"), ("b", "a")]
    )


def doubling_calls(dialect: str, depth: int, kind: str = SMALL) -> str:
    """Each function calls the next twice."""
    names = ["main", *(f"f{n}" for n in range(depth))]
    callers = (
        function(
            caller,
            call(dialect, "%h", callee, "%x", kind) + call(dialect, "%y", callee, "%h", kind),
            kind,
        )
        for caller, callee in zip(names, names[1:], strict=False)
    )
    last = f'%y = "tfl.squeeze"(%x) : ({kind}) -> {kind}'
    return "".join(callers) + function(names[-1], last, kind)


def field(number: int, content: bytes) -> bytes:
    """Of a protobuf message."""
    head, size = bytearray([number << 3 | 2]), len(content)
    while size >= 0x80:
        head.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes(head) + bytes([size]) + content


def graph_of_nodes(count: int) -> bytes:
    kind = field(2, b"NoOp")
    return b"".join(b"\x0a\x0e\x0a\x06%06x%s" % (index, kind) for index in range(count))


def saved_model_of(graph: bytes) -> bytes:
    return b"\x08\x01" + field(2, field(1, field(4, b"serve")) + field(2, graph))


def graph_of_nested_attributes(depth: int) -> bytes:
    value = b""
    for _ in range(depth):
        value = field(10, field(1, b"f") + field(2, field(1, b"a") + field(2, value)))
    attribute = field(5, field(1, b"a") + field(2, value))
    return field(1, field(1, b"n") + field(2, b"NoOp") + attribute)


def graph_of_huge_constant(side: int) -> str:
    """Its last value fills the rest."""
    dim = f"dim {{ size: {side} }}"
    return f"""node {{ name: "c" op: "Const" attr {{ key: "dtype" value {{ type: DT_FLOAT }} }}
attr {{ key: "value" value {{ tensor {{
  dtype: DT_FLOAT tensor_shape {{ {dim} {dim} }} float_val: 1 float_val: 2 }} }} }} }}
node {{ name: "y" op: "Relu" input: "c" attr {{ key: "T" value {{ type: DT_FLOAT }} }} }}"""


def json_model(subgraphs: list[dict[str, object]], operator: str) -> str:
    codes = [{"builtin_code": operator}]
    return json.dumps(
        {"version": 3, "operator_codes": codes, "subgraphs": subgraphs, "buffers": [{}]}
    )


def json_of_ops(count: int) -> str:
    return json_model([{"operators": "OPS"}], "ABS").replace(
        '"OPS"', "[" + "{}," * (count - 1) + "{}]"
    )


def json_of_loops(bodies: Iterable[int]) -> str:
    """Subgraph N is one WHILE whose body is `bodies[N]`; the last two pass a flag on."""
    flags = [{"type": "BOOL", "shape": [1], "name": name} for name in ("x", "y")]
    targets = list(bodies)
    loops: list[dict[str, object]] = [
        {
            "tensors": flags,
            "inputs": [0],
            "outputs": [1],
            "operators": [
                {
                    "inputs": [0],
                    "outputs": [1],
                    "builtin_options_type": "WhileOptions",
                    "builtin_options": {
                        "cond_subgraph_index": len(targets) + 1,
                        "body_subgraph_index": body,
                    },
                }
            ],
        }
        for body in targets
    ]
    same: dict[str, object] = {"tensors": flags[:1], "inputs": [0], "outputs": [0]}
    return json_model([*loops, same, same], "WHILE")


def tflite_of_ops(count: int) -> bytes:
    """One subgraph, whose list of ops names one empty table again and again."""
    head = struct.pack("<I4s", 20, b"TFL3")
    head += struct.pack("<5H2x", 10, 8, 0, 0, 4)  # Model's fields: only subgraphs.
    head += struct.pack("<iI", 12, 4) + struct.pack("<II", 1, 16)
    head += struct.pack("<6H", 12, 8, 0, 0, 0, 4)  # SubGraph's: only operators.
    head += struct.pack("<iI", 12, 4) + struct.pack("<I", count)
    offsets = struct.pack(f"<{count}I", *range(4 * count + 4, 4, -4))
    return head + offsets + struct.pack("<HHi", 4, 4, 4)


def npy_header(shape: tuple[int, ...], kind: str = "<f4") -> bytes:
    text = f"{{'descr': '{kind}', 'fortran_order': False, 'shape': {shape}}}".ljust(117) + "\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text.encode()


def write_hollow_npy(path: Path, shape: tuple[int, int]) -> Path:
    """Zeros that take no room on the disk."""
    with path.open("wb") as file:
        file.write(npy_header(shape))
        file.truncate(file.tell() + 4 * shape[0] * shape[1])
    return path


def write_swelling_npz(path: Path, samples: int) -> Path:
    """Says that it holds this many samples of four numbers, in a few hundred bytes."""
    header = npy_header((samples, 4))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("x.npy", header + bytes(MIB))
        archive.getinfo("x.npy").file_size = len(header) + 16 * samples
    return path


def repeated_xz(start: bytes, piece: bytes, times: int) -> bytes:
    """Streams may follow each other, so the piece is compressed only once."""
    return lzma.compress(start, preset=0) + lzma.compress(piece, preset=1) * times


def tar_header(name: str, size: int) -> bytes:
    member = tarfile.TarInfo(name)
    member.size = size
    return member.tobuf(tarfile.GNU_FORMAT)
