"""Each op that irscope quantizes, in each mode and on awkward data, judged by real TFLite."""

import unittest

import numpy as np
import tensorflow as tf
from support import KERNEL_SETS, ConversionTest, attempt, sqnr_db
from tensorflow.lite.python import schema_py_generated as schema

SHAPE = (1, 4, 4, 4)
WEIGHTS = np.random.default_rng(0).normal(size=(3, 3, 4, 4)).astype(np.float32) / 4
ROW = np.float32([0.5, -1, 2, 0.25])
PADS = [[0, 0], [1, 1], [1, 1], [0, 0]]


def layers(weights, bias):
    return {
        "conv": lambda x: tf.nn.conv2d(x, weights, 1, "SAME") + bias,
        "depthwise": lambda x: tf.nn.depthwise_conv2d(x, weights[..., :1], [1] * 4, "SAME") + bias,
        "transposed": lambda x: tf.nn.conv2d_transpose(x, weights, SHAPE, 1) + bias,
        "dense": lambda x: tf.reshape(x, [16, 4]) @ weights[0, 0] + bias,
    }


OPS = {
    **layers(WEIGHTS, ROW),
    **{f"zero_{name}": op for name, op in layers(WEIGHTS * 0, ROW).items()},
    **{f"dead_{name}": op for name, op in layers(WEIGHTS * 0, ROW * 0).items()},
    "matmul": lambda x: x @ x,
    "add": lambda x: x + ROW,
    "sub": lambda x: ROW - x,
    "mul": lambda x: x * x,
    "gate": lambda x: tf.sigmoid(x) * tf.tanh(x),
    "after_logistic": lambda x: tf.nn.conv2d(tf.sigmoid(x), WEIGHTS, 1, "SAME") + ROW,
    "squared_difference": lambda x: tf.math.squared_difference(x, ROW),
    "maximum": lambda x: tf.maximum(x, ROW),
    "minimum": lambda x: tf.minimum(x, ROW),
    "abs": tf.abs,
    "exp": lambda x: tf.exp(tf.tanh(x)),
    "log": lambda x: tf.math.log(tf.abs(x) + 1),
    "rsqrt": lambda x: tf.math.rsqrt(tf.abs(x) + 1),
    "relu": tf.nn.relu,
    "relu6": tf.nn.relu6,
    "relu1": lambda x: tf.maximum(tf.minimum(x, 1.0), -1.0),
    "leaky_relu": tf.nn.leaky_relu,
    "prelu": lambda x: tf.nn.relu(x) + -ROW * tf.nn.relu(-x),
    "gelu": tf.nn.gelu,
    "hard_swish": lambda x: x * tf.nn.relu6(x + 3) * (1 / 6),
    "softmax": tf.nn.softmax,
    "log_softmax": tf.nn.log_softmax,
    "l2_normalize": lambda x: tf.nn.l2_normalize(x, -1),
    "mean": lambda x: tf.reduce_mean(x, [1, 2]),
    "sum": lambda x: tf.reduce_sum(x, 3),
    "product": lambda x: tf.reduce_prod(tf.tanh(x), 3),
    "max": lambda x: tf.reduce_max(x, 3),
    "min": lambda x: tf.reduce_min(x, 3),
    "max_pool": lambda x: tf.nn.max_pool2d(x, 2, 2, "VALID"),
    "average_pool": lambda x: tf.nn.avg_pool2d(x, 2, 2, "VALID"),
    "bilinear": lambda x: tf.image.resize(x, [8, 8]),
    "nearest": lambda x: tf.image.resize(x, [8, 8], "nearest"),
    "concatenation": lambda x: tf.concat([x, tf.sigmoid(x)], 3),
    "pack": lambda x: tf.stack([x, tf.tanh(x)]),
    "unpack": lambda x: tf.unstack(x, axis=3)[1],
    "split": lambda x: tf.split(x, 2, 3)[1],
    "split_v": lambda x: tf.split(x, [1, 3], 3)[1],
    "slice": lambda x: x[:, 1::2],
    "empty": lambda x: tf.concat([x, tf.tanh(x[:, 4:])], 1),
    "pad": lambda x: tf.pad(x, PADS),
    "pad_with": lambda x: tf.pad(x, PADS, constant_values=0.5),
    "mirror_pad": lambda x: tf.pad(x, PADS, "REFLECT"),
    "transpose": lambda x: tf.transpose(x, [0, 3, 1, 2]),
    "reverse": lambda x: tf.reverse(x, [1]),
    "tile": lambda x: tf.tile(x, [1, 2, 1, 1]),
    "gather": lambda x: tf.gather(x, [3, 0], axis=1),
    "gather_nd": lambda x: tf.gather_nd(x, [[0, 1], [0, 3]]),
    "depth_to_space": lambda x: tf.nn.depth_to_space(x, 2),
    "space_to_depth": lambda x: tf.nn.space_to_depth(x, 2),
    "space_to_batch": lambda x: tf.space_to_batch(x, [2, 2], [[0, 0], [0, 0]]),
    "select": lambda x: tf.where(x > 0, x, x * 0.5),
    "equal": lambda x: tf.where(x == 100, x * 0.5, x),
    "not_equal": lambda x: tf.where(x != 100, x * 0.5, x),
    "less": lambda x: tf.where(x < 0, x * 0.5, x),
    "less_equal": lambda x: tf.where(x <= 0, x * 0.5, x),
    "broadcast": lambda x: tf.broadcast_to(x, [3, 4, 4, 4]),
    "batch_to_space": lambda x: tf.batch_to_space(
        tf.reshape(x, [4, 2, 2, 4]), [2, 2], [[0, 0]] * 2
    ),
    "top_k": lambda x: tf.math.top_k(x, 2).values,
    "arg_max": lambda x: tf.gather(x, tf.argmax(tf.reduce_sum(x * 0 + ROW, [0, 1, 2])), axis=3),
}
PIPELINES = ["int8", "int8{per-tensor=true}", "int16x8", "uint8"]


def run_signature(path, kernels, sample):
    interpreter = tf.lite.Interpreter(str(path), experimental_op_resolver_type=kernels)
    return interpreter.get_signature_runner()(**dict.fromkeys(OPS, sample))


class IntegerOpsTest(ConversionTest):
    @classmethod
    def setUpClass(cls):
        """One model, in which each op has an input and an output of its own."""
        function = tf.function(lambda **given: {name: OPS[name](x) for name, x in given.items()})
        concrete = function.get_concrete_function(
            **{name: tf.TensorSpec(SHAPE, name=name) for name in OPS}
        )
        cls.float = tf.lite.TFLiteConverter.from_concrete_functions(
            [concrete], tf.Module()
        ).convert()

    def check(self, samples, is_close):
        source, data = self.scratch / "float.tflite", self.scratch / "data.npz"
        source.write_bytes(self.float)
        np.savez(data, **dict.fromkeys(OPS, samples))
        exact = run_signature(source, KERNEL_SETS["reference"], samples[0])
        for pipeline in PIPELINES:
            model = self.convert(source, "--pipeline", pipeline, "--data", data)
            for tensor in schema.ModelT.InitFromPackedBuf(model.read_bytes()).subgraphs[0].tensors:
                if tensor.quantization and tensor.quantization.scale is not None:
                    steps = tensor.quantization.scale
                    self.assertTrue(np.all(np.isfinite(steps) & (steps > 0)), tensor.name)
            # The reference kernels lack some versions, and get an int8 Sum wrong.
            for name in ("optimized", "default"):
                with self.subTest(pipeline=pipeline, kernels=name):
                    given = attempt(run_signature, model, KERNEL_SETS[name], samples[0])
                    self.assertIsNotNone(given, "TFLite does not run it")
                    self.assertEqual([op for op in OPS if not is_close(exact[op], given[op])], [])

    def test_ordinary_data(self):
        samples = np.random.default_rng(1).normal(size=(8, *SHAPE)).astype(np.float32)
        self.check(samples, lambda a, b: np.allclose(a, b, atol=1e-4) or sqnr_db(a, b) > 20)

    def test_constant_data(self):
        for value in (0, 1.5, -1e-12):
            with self.subTest(value=value):
                self.check(
                    np.full((2, *SHAPE), value, np.float32),
                    lambda a, b: np.allclose(a, b, atol=0.05 * (1 + np.abs(a).max())),
                )


if __name__ == "__main__":
    unittest.main()
