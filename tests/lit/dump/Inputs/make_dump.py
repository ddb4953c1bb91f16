"""Writes a small dump in the form of TensorFlow's ir_dump_dir: make_dump.py FOLDER."""

import struct
import sys
from pathlib import Path

TYPE = "tensor<1024xf32>"
ADD = f'"tfl.add"(%x, %w) <{{fused_activation_function = "@"}}> : ({TYPE}, {TYPE}) -> {TYPE}'
PLAIN = [f"%0 = {ADD.replace('@', 'NONE')}", f'%y = "tfl.relu"(%0) : ({TYPE}) -> {TYPE}']
FUSED = [f"%y = {ADD.replace('@', 'RELU')}"]
GRAPH = [
    "%y = tf_executor.graph {",
    f'  %0, %c0 = tf_executor.island wraps "tf.AddV2"(%x, %w) : ({TYPE}, {TYPE}) -> {TYPE}',
    f'  %1, %c1 = tf_executor.island(%c0) wraps "tf.Relu"(%0) : ({TYPE}) -> {TYPE}',
    f"  tf_executor.fetch %1 : {TYPE}",
    "}",
]


def function(ops, first_weight=2.0):
    digits = struct.pack("1024f", first_weight, *range(1023)).hex().upper()
    body = [
        f'%x = "tf.Const"() <{{value = dense<-1.0> : {TYPE}}}> : () -> {TYPE}',
        f'%w = arith.constant dense<"0x{digits}"> : {TYPE}',
        *ops,
        f"return %y : {TYPE}",
    ]
    return [f"func.func @main(%a: tensor<1xf32>) -> {TYPE} {{", *(f"  {op}" for op in body), "}"]


def module(*arguments):
    return ["module {", *(f"  {line}" for line in function(*arguments)), "}"]


ADAPTOR = "mlir_detail_OpToOpPassAdaptor"
FILES = {
    "1/main.before_all": module(GRAPH),
    "1/00000009.main.Lower_before": module(GRAPH),
    "1/00000009.main.Lower_after": module(PLAIN),
    f"1/0000000a.main.{ADAPTOR}_before": module(PLAIN),
    "1/0000000a.main.Fuse_before": function(PLAIN),
    "1/0000000a.main.Fuse_after": function(FUSED),
    "1/0000000b.main.CSE_before": function(FUSED),
    "1/0000000b.main.CSE_after": function(FUSED),
    "1/0000000c.main.Reweigh_before": function(FUSED),
    "1/0000000c.main.Reweigh_after": function(FUSED, 5.0),
    f"1/00000010.main.{ADAPTOR}_after": module(FUSED, 5.0),
    "2/main.before_all": module(FUSED, 5.0),
    f"2/00000000.main.{ADAPTOR}_before": module(FUSED, 5.0),
    "2/00000000.main.Quantize_before": function(FUSED, 5.0),
}

for name, lines in FILES.items():
    path = Path(sys.argv[1], name + ".mlir")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines))
