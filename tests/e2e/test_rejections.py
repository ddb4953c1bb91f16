"""explain calls a model rejected only if real TFLite does not run it."""

import copy
import unittest

import flatbuffers
import numpy as np
import tensorflow as tf
from support import KERNEL_SETS, ConversionTest, attempt, irscope
from tensorflow.lite.python import schema_py_generated as schema
from test_integer_ops import OPS, ROW, SHAPE

MORE_OPS = {
    **{
        op.__name__: op
        for op in (tf.negative, tf.square, tf.sqrt, tf.sin, tf.cos, tf.floor, tf.math.ceil)
        + (tf.round, tf.sign, tf.nn.elu, tf.cumsum)
    },
    "div": lambda x: ROW / x,
    "pow": lambda x: x**ROW,
    "floor_div": lambda x: x // ROW,
    "floor_mod": lambda x: x % ROW,
    "add_n": lambda x: tf.add_n([x, x * 2, x * 3]),
    "block": lambda x: tf.slice(x, [0, 1, 1, 0], [1, 2, 2, 4]),
    "greater_equal": lambda x: x >= ROW,
    "arg_min": lambda x: tf.argmin(x, 3),
    "reshape": lambda x: tf.reshape(x, [8, 8]),
    "cast": lambda x: tf.cast(x, tf.int32),
    "diagonal": tf.linalg.diag,
    "where": tf.where,
    "normalize": tf.nn.local_response_normalization,
}
TYPES = schema.TensorType
# Each with its zero point, if it is quantized.
STORAGES = {
    "QI8": (TYPES.INT8, np.int8, 0),
    "QUI8": (TYPES.UINT8, np.uint8, 0),
    "QI16": (TYPES.INT16, np.int16, 0),
    "i8": (TYPES.INT8, np.int8, None),
    "ui8": (TYPES.UINT8, np.uint8, None),
    "i16": (TYPES.INT16, np.int16, None),
    "i32": (TYPES.INT32, np.int32, None),
    "ui32": (TYPES.UINT32, np.uint32, None),
    "i64": (TYPES.INT64, np.int64, None),
    "f16": (TYPES.FLOAT16, np.float16, None),
    "f64": (TYPES.FLOAT64, np.float64, None),
    "i1": (TYPES.BOOL, np.bool_, None),
}
# The kernel copies these as if they were floats: it gives a wrong result, or overruns its output.
MISREAD = {("MATRIX_DIAG", storage) for storage in ("f16", "f64", "i1")}
KINDS = {code: name for name, code in vars(schema.BuiltinOperator).items()}


def every_op():
    ops = OPS | MORE_OPS
    function = tf.function(lambda **given: {name: ops[name](x) for name, x in given.items()})
    concrete = function.get_concrete_function(**{name: tf.TensorSpec(SHAPE) for name in ops})
    converted = tf.lite.TFLiteConverter.from_concrete_functions([concrete], tf.Module()).convert()
    return schema.ModelT.InitFromPackedBuf(converted)


def retyped(whole, operators, storage):
    """A model of unconnected ops, whose float tensors are inputs and outputs of another type."""
    stored, _, zero_point = STORAGES[storage]
    model, graph = schema.ModelT(), schema.SubGraphT()
    model.version, model.subgraphs, model.buffers = 3, [graph], [schema.BufferT()]
    model.operatorCodes = [whole.operatorCodes[op.opcodeIndex] for op in operators]
    graph.tensors, graph.inputs, graph.outputs = [], [], []
    graph.operators = [copy.copy(op) for op in operators]

    def add(index, is_operand):
        if index < 0:
            return index
        tensor = copy.copy(whole.subgraphs[0].tensors[index])
        buffer = whole.buffers[tensor.buffer]
        tensor.buffer, tensor.name = 0, f"t{len(graph.tensors)}"
        if tensor.type == TYPES.FLOAT32:
            tensor.type, tensor.quantization = stored, schema.QuantizationParametersT()
            if zero_point is not None:
                tensor.quantization.scale = [2.0**-15 if stored == TYPES.INT16 else 2.0**-7]
                tensor.quantization.zeroPoint = [zero_point]
        elif buffer.data is not None:
            tensor.buffer = len(model.buffers)
            model.buffers.append(buffer)
        if is_operand and not tensor.buffer:
            graph.inputs.append(len(graph.tensors))
        graph.tensors.append(tensor)
        return len(graph.tensors) - 1

    for place, op in enumerate(graph.operators):
        op.opcodeIndex, op.inputs = place, [add(index, True) for index in op.inputs]
        op.outputs = [add(index, False) for index in op.outputs]
        graph.outputs += op.outputs
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def runs(path):
    interpreter = tf.lite.Interpreter(
        str(path), experimental_op_resolver_type=KERNEL_SETS["optimized"]
    )
    interpreter.allocate_tensors()
    for tensor in interpreter.get_input_details():
        interpreter.set_tensor(tensor["index"], np.ones(tensor["shape"], tensor["dtype"]))
    interpreter.invoke()
    return True


def called_rejected(path):
    """The positions of those ops."""
    groups = irscope("explain", path, "--all", status=1)["findings"]
    return [
        each["op"]["index"]
        for group in groups
        if group["kind"] == "rejected"
        for each in (group, *group.get("repeats", []))
    ]


class RejectionsTest(ConversionTest):
    def test_each_op_in_each_type(self):
        whole = every_op()
        operators = {
            KINDS[whole.operatorCodes[op.opcodeIndex].builtinCode]: op
            for op in whole.subgraphs[0].operators
        }
        path = self.scratch / "op.tflite"
        accused, wrongly = set(), {}
        for storage in STORAGES:
            path.write_bytes(retyped(whole, operators.values(), storage))
            for place in called_rejected(path):
                kind = list(operators)[place]
                path.write_bytes(retyped(whole, [operators[kind]], storage))
                accused.add((kind, storage))
                if (kind, storage) not in MISREAD and attempt(runs, path):
                    wrongly.setdefault(kind, []).append(storage)
        print(f"{len(operators)} ops in {len(STORAGES)} types: {len(accused)} are called rejected")
        self.maxDiff = None
        self.assertEqual(wrongly, {})
        self.assertGreater(len(accused), len(operators))
        self.assertLessEqual(MISREAD, accused)


if __name__ == "__main__":
    unittest.main()
