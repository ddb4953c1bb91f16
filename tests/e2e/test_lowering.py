"""Small TensorFlow functions give the same results once they are converted."""

import unittest

import numpy as np
import tensorflow as tf
from support import ConversionTest
from tensorflow.compiler.tf2xla.python import xla
from tensorflow.compiler.xla import xla_data_pb2

RANDOM = np.random.default_rng(5)
SHAPE = (2, 3, 4, 5)
EQUATIONS = [
    "abcd->db",
    "abcd,aecd->acbe",
    "abcd,ebfd->fcea",
    "abcd,abcd->",
    "abcd,abcd->dcba",
    "abcd,efgh->ah",
    "...cd,...ed->...ec",
    "a...d,e...d->...ae",
]


def weights(*shape):
    return RANDOM.normal(size=shape).astype(np.float32)


def running_sums(x):
    rows = tf.TensorArray(tf.float32, size=3).unstack(tf.transpose(x, [1, 0, 2, 3]))

    def turn(i, total, sums):
        total = tf.cond(i > 0, lambda: total + rows.read(i), lambda: -rows.read(i))
        return i + 1, total, sums.write(i, total)

    start = (0, x[:, 0], tf.TensorArray(tf.float32, size=3))
    return tf.while_loop(lambda i, *_: i < 3, turn, start)[2].stack()


def nested_loops(x):
    def outer(i, y):
        return i + 1, tf.while_loop(lambda j, _: j < i, lambda j, z: (j + 1, z * x), (0, y))[1]

    return tf.while_loop(lambda i, _: i < 3, outer, (0, x))[1]


def xla_conv(x):
    numbers = xla_data_pb2.ConvolutionDimensionNumbers(
        input_feature_dimension=1,
        input_spatial_dimensions=[2, 3],
        kernel_output_feature_dimension=0,
        kernel_input_feature_dimension=1,
        kernel_spatial_dimensions=[2, 3],
        output_feature_dimension=3,
        output_spatial_dimensions=[1, 2],
    )
    kernel = np.arange(36, dtype=np.float32).reshape(6, 1, 2, 3) / 36
    return xla.conv(x, kernel, [1, 1], [[1, 0], [0, 2]], [1, 1], [1, 2], numbers, 3, use_v2=True)


def einsum_of(equation):
    return lambda x: tf.einsum(equation, *[x, tf.sin(x)][: 1 + equation.count(",")])


def functions():
    dense, kernel, volume = weights(5, 2, 3), weights(2, 5, 2), weights(2, 2, 2, 1, 3)
    for equation in EQUATIONS:
        yield equation, einsum_of(equation)
    yield "dense", lambda x: tf.einsum("...d,def->...fe", x, dense)
    yield "weights first", lambda x: tf.einsum("def,abcd->aecbf", dense, x)
    yield "slice", lambda x: x[:, None, ..., -1, ::-2]
    yield "list", running_sums
    yield "loops", nested_loops
    yield "dilated", lambda x: tf.nn.convolution(x[:, 0], kernel, padding="SAME", dilations=2)
    yield "volume", lambda x: tf.nn.conv3d(x[..., None], volume, [1, 1, 2, 1, 1], "SAME")
    yield "xla", xla_conv
    yield "repeated sums", lambda x: tf.tensor_scatter_nd_add(x, [[0, 1], [0, 1]], x[0, :2])
    yield "update", lambda x: tf.tensor_scatter_nd_update(x, [[0, 2], [0, 0]], x[0, :2])
    yield "many axes", lambda x: tf.maximum(tf.reshape(x, [-1, 3, 2, 2, 1, 5]), x[0, 0])
    yield "top", lambda x: tf.one_hot(tf.math.top_k(tf.cumsum(x, 2), 2).indices, 5, axis=1)
    yield "spectrum", lambda x: tf.abs(tf.signal.rfft(x, [4]))
    yield "formulas", lambda x: tf.math.divide_no_nan(tf.math.expm1(x), tf.round(x) * 4)
    yield "size", lambda x: tf.math.log1p(x * x) * tf.cast(tf.size(x), tf.float32)
    yield "six axes", lambda x: x[None, :, 1:, None, -1, ::-2]
    yield "reversal", lambda x: tf.reverse(x, [1, -1])
    yield "selu", tf.nn.selu
    yield from compounds()


def compounds():
    math, raw = tf.math, tf.raw_ops
    yield "log of sums", lambda x: tf.reduce_logsumexp(x, 1)
    yield (
        "not finite",
        lambda x: tf.stack(
            [
                tf.cast(test(math.log(tf.round(x))), tf.int32)
                for test in (math.is_nan, math.is_inf, math.is_finite)
            ]
        ),
    )
    yield "roll", lambda x: tf.roll(x, [1, -7, 4], [1, -1, 2])
    yield (
        "bands",
        lambda x: tf.stack(
            [tf.linalg.band_part(x, *band) for band in ((-1, 0), (0, -1), (1, 2), (-1, -1))]
        ),
    )
    yield (
        "zeros win",
        lambda x: tf.stack(
            [f(math.rint(x), x * x) for f in (math.xdivy, math.xlogy, math.xlog1py)]
            + [math.multiply_no_nan(raw.Inv(x=math.rint(x)), math.rint(x))]
        ),
    )
    yield (
        "gradients",
        lambda x: tf.stack([f(y=x, dy=x + 1) for f in (raw.TanhGrad, raw.SqrtGrad, raw.RsqrtGrad)]),
    )
    yield "bias", lambda x: raw.BiasAddV1(value=x, bias=raw.BiasAddGrad(out_backprop=x))
    yield (
        "losses",
        lambda x: (
            tf.nn.l2_loss(x)
            + tf.nn.softmax_cross_entropy_with_logits(x[0] * x[0], x[1])
            + tf.nn.sparse_softmax_cross_entropy_with_logits(tf.argmin(x[0], -1), x[1])
        ),
    )
    yield "stitch", lambda x: tf.dynamic_stitch([[2, 0, 1], [0]], [x[0], x[1, :1]])
    yield "ranks", lambda x: math.invert_permutation(tf.argsort(x[0, 0, 0]))
    yield (
        "old forms",
        lambda x: raw.Concat(
            concat_dim=0, values=[raw.SparseMatMul(a=x[0, 0], b=x[1, 0], transpose_a=True), x[0, 1]]
        ),
    )
    yield "truncation", lambda x: tf.truncatediv(tf.cast(x * 9, tf.int32), 4)
    yield "unsigned", lambda x: tf.cast(tf.cast(x * x * 9, tf.uint32) + 3, tf.int32)


class LoweringTest(ConversionTest):
    def check(self, function, declared):
        signature = [tf.TensorSpec(declared, name="x")]
        traced = tf.function(function, input_signature=signature, jit_compile=function is xla_conv)
        graph = self.scratch / "graph.pb"
        graph.write_bytes(traced.get_concrete_function().graph.as_graph_def().SerializeToString())
        model = self.convert(graph, "--outputs", "Identity", "--pipeline", "float")

        x = weights(*SHAPE)
        interpreter = tf.lite.Interpreter(str(model))
        interpreter.resize_tensor_input(interpreter.get_input_details()[0]["index"], SHAPE)
        interpreter.allocate_tensors()
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], x)
        interpreter.invoke()
        result = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
        np.testing.assert_allclose(result, traced(x).numpy(), atol=1e-4, rtol=1e-4)

    def test_fixed_and_open_batches(self):
        for name, function in functions():
            for batch in (SHAPE[0], None):
                with self.subTest(name, batch=batch):
                    self.check(function, (batch, *SHAPE[1:]))

    def test_einsum_with_every_size_open(self):
        for name, function in functions():
            if name in EQUATIONS:
                with self.subTest(name):
                    self.check(function, [None] * len(SHAPE))


if __name__ == "__main__":
    unittest.main()
