"""Small models that each show one fault once TensorFlow has converted them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import tensorflow as tf
from tensorflow.lite.tools import flatbuffer_utils

IMAGE = (1, 12, 12, 3)
ROW = (1, 24)
random = np.random.default_rng(0)


def normal(*shape):
    return random.normal(size=shape).astype("float32")


def stretched(channels, channel, factor):
    factors = np.ones(channels, "float32")
    factors[channel] = factor
    return factors


def conv(x, name, channels=8, size=3, stride=1, padding="SAME", dilation=1, ins=1, outs=1):
    """`ins` and `outs` scale the weights of each input and output channel."""
    depth = x.shape[-1]
    weights = normal(size, size, depth, channels) / np.float32(size * depth**0.5)
    weights *= np.reshape(ins, (-1, 1)) * outs
    with tf.name_scope(name):
        y = tf.nn.convolution(x, weights, stride, padding, dilations=dilation)
        return tf.nn.bias_add(y, 0.1 * normal(channels) * outs)


def depthwise(x, name, dilation=1, outs=1):
    weights = normal(3, 3, x.shape[-1], 1) / 3 * np.reshape(outs, (-1, 1)).astype("float32")
    with tf.name_scope(name):
        return tf.nn.depthwise_conv2d(x, weights, [1] * 4, "SAME", dilations=[dilation] * 2)


def dense(x, name, units=16, ins=1, outs=1):
    weights = normal(x.shape[-1], units) / np.float32(x.shape[-1] ** 0.5)
    weights *= np.reshape(ins, (-1, 1)) * outs
    with tf.name_scope(name):
        return tf.nn.bias_add(tf.matmul(x, weights), 0.1 * normal(units) * outs)


def norm(x, name="bn", signs=1):
    with tf.name_scope(name):
        return x * (np.exp(0.2 * normal(x.shape[-1])) * signs) + 0.3 * normal(x.shape[-1])


def stem(x):
    return tf.nn.relu(conv(x, "stem"))


def pool(x):
    return tf.nn.max_pool2d(x, 2, 2, "VALID")


def outlier(x, factor=100):
    return tf.nn.relu(conv(stem(x), "wide", 12, outs=stretched(12, 7, factor)))


def head(x, factor=100):
    """Undoes the outlier, so that all channels matter."""
    layer = conv if len(x.shape) == 4 else dense
    return layer(x, "head", ins=stretched(12, 7, 1 / factor))


def shared_relu(x):
    y = depthwise(stem(x), "second")
    return conv(tf.nn.relu6(y), "third") * y


def shared_norm(x):
    y = conv(stem(x), "second")
    return tf.nn.relu(norm(y)) + y


def dilated_rows(x):
    y = tf.nn.convolution(x, normal(3, 4, 6), padding="SAME", dilations=4)
    return tf.nn.relu(y + normal(6))


def masked_softmax(x):
    mask = np.where(np.arange(16) < 12, 0, -1e4).astype("float32")
    return tf.nn.softmax(tf.tanh(dense(x, "scores")) * 3 + mask)


def two_heads(x, large, small):
    y = stem(x)
    return tf.concat([small(conv(y, "small", 3)), large(conv(y, "large", 4, outs=300))], -1)


def recurrence(x):
    into, back = normal(4, 8), normal(8, 8) / 3
    state = tf.zeros((1, 8))
    for row in tf.unstack(x, axis=1):
        state = tf.tanh(row @ into + state @ back)
    return state


def iteration(x):
    y = x
    for _ in range(12):
        y = tf.sin(y) * 0.7 + x
    return y


def there_and_back(x):
    y = tf.transpose(conv(x, "first"), [0, 3, 1, 2])
    y = tf.pad(tf.nn.leaky_relu(y), [[0, 0], [0, 0], [2, 2], [2, 2]], "REFLECT")
    return conv(tf.transpose(y, [0, 2, 3, 1]), "head")


def trained_tiny_weights(x):
    """Ranges from training keep the converter from making room for the bias."""
    weights = tf.quantization.fake_quant_with_min_max_args(
        normal(24, 8) * 1e-8, -3e-8, 3e-8, narrow_range=True
    )
    y = tf.quantization.fake_quant_with_min_max_args(x, -3, 3) @ weights + (2 + normal(8))
    return tf.quantization.fake_quant_with_min_max_args(y, -6, 6)


def raise_bias(model):
    """The converter keeps biases in range; other tools do not."""
    graph = model.subgraphs[0]
    buffer = model.buffers[graph.tensors[graph.operators[1].inputs[2]].buffer]
    bias = np.frombuffer(bytes(buffer.data), "int32").copy()
    bias[3] = 2**31 - 1000
    buffer.data = bias.view("uint8")


@dataclass
class Case:
    function: Callable
    shape: tuple = IMAGE
    # Of "float", "int8", "per-tensor", "flex" and "custom".
    modes: tuple = ("int8",)
    edit: Callable | None = None


BOTH = ("float", "int8")
FLOAT = ("float",)
CASES = {
    "norm-after-relu6": Case(
        lambda x: tf.tanh(norm(tf.nn.relu6(depthwise(stem(x), "second")))), modes=BOTH
    ),
    "norm-after-leaky-relu": Case(
        lambda x: conv(norm(tf.nn.leaky_relu(conv(x, "first"))), "head"), modes=BOTH
    ),
    "norm-after-pool": Case(lambda x: tf.nn.relu(norm(pool(conv(x, "first")))), modes=BOTH),
    "negative-norm-after-pool": Case(
        lambda x: norm(pool(conv(x, "first")), signs=stretched(8, 2, -1)), modes=FLOAT
    ),
    "norm-after-sum": Case(lambda x: tf.nn.relu(norm(stem(x) + conv(x, "side"))), modes=FLOAT),
    "shared-norm": Case(shared_norm, modes=BOTH),
    "shared-relu": Case(shared_relu, modes=BOTH),
    "uneven-pad": Case(
        lambda x: conv(
            tf.pad(stem(x), [[0, 0], [1, 1], [1, 1], [0, 0]]), "head", stride=2, padding="VALID"
        ),
        modes=BOTH,
    ),
    "bias-for-each-pixel": Case(lambda x: conv(x, "first") + normal(12, 12, 8), modes=BOTH),
    "dilated-depthwise": Case(
        lambda x: tf.nn.relu6(norm(depthwise(stem(x), "atrous", 3))), (1, None, None, 3), BOTH
    ),
    "dilated-open-batch": Case(
        lambda x: tf.nn.relu(conv(x, "atrous", dilation=2)), (None, 12, 12, 3), FLOAT
    ),
    "dilated-rows": Case(dilated_rows, (1, None, 4), FLOAT),
    "input-factors": Case(lambda x: stem(x * stretched(3, 1, 2)), modes=BOTH),
    "relu-after-concat": Case(
        lambda x: tf.nn.relu(tf.concat([conv(x, "left"), conv(x, "right")], -1)), modes=BOTH
    ),
    "sine-island": Case(lambda x: conv(tf.sin(pool(stem(x))), "head")),
    "long-island": Case(lambda x: dense(tf.cos(tf.nn.elu(dense(x, "first"))), "head"), ROW),
    "mild-requantize": Case(
        lambda x: tf.concat([tf.tanh(dense(x, "a")), tf.sigmoid(dense(x, "b"))], -1), ROW
    ),
    "concat-with-softmax": Case(lambda x: two_heads(x, tf.nn.relu, tf.nn.softmax)),
    "concat-after-reshapes": Case(
        lambda x: two_heads(
            x, lambda y: tf.reshape(y, (1, -1)), lambda y: tf.reshape(tf.sigmoid(y), (1, -1))
        )
    ),
    "concat-of-layers": Case(lambda x: two_heads(x, tf.identity, tf.identity)),
    "outlier-into-conv": Case(lambda x: head(outlier(x, 60), 60)),
    "outlier-through-pool": Case(lambda x: head(pool(outlier(x)))),
    "outlier-through-mean": Case(lambda x: head(tf.reduce_mean(outlier(x), [1, 2]))),
    "outlier-through-add": Case(lambda x: head(outlier(x) + conv(x, "side", 12))),
    "outlier-into-mul": Case(lambda x: tf.tanh(pool(outlier(x)) * stretched(12, 7, 0.01))),
    "mild-outlier": Case(lambda x: head(outlier(x, 25), 25)),
    "outlier-in-rows": Case(
        lambda x: head(tf.nn.relu(dense(x, "wide", 12, outs=stretched(12, 7, 100)))), ROW
    ),
    "outlier-into-sum": Case(lambda x: tf.tanh(outlier(x, 300) + conv(x, "side", 12))),
    "mul-makes-outlier": Case(
        lambda x: head(tf.tanh(conv(x, "first", 12)) * stretched(12, 7, 100))
    ),
    "large-input-weights": Case(
        lambda x: dense(tf.tanh(dense(x, "first")), "second", ins=stretched(16, 3, 1000)), ROW
    ),
    "outlier-at-output": Case(lambda x: tf.reduce_mean(outlier(x, 200), [1, 2])),
    "masked-softmax": Case(masked_softmax, ROW),
    "large-offset": Case(lambda x: tf.tanh(dense(x, "first")) + np.float32(500), ROW),
    "per-tensor-conv": Case(
        lambda x: conv(stem(x), "second", outs=stretched(8, 2, 80)), modes=("per-tensor",)
    ),
    "overflowing-bias": Case(lambda x: conv(stem(x), "second"), edit=raise_bias),
    "cut-off-bias": Case(trained_tiny_weights, ROW),
    "roomy-bias": Case(lambda x: tf.nn.bias_add(x @ (normal(24, 8) * 1e-9), normal(8)), ROW),
    "long-sum": Case(lambda x: dense(tf.nn.relu(x), "first", 2), (1, 2**20)),
    "dead-channel": Case(
        lambda x: conv(tf.nn.relu(conv(x, "first", outs=stretched(8, 1, 0)) + 0.5), "head")
    ),
    "there-and-back": Case(there_and_back, modes=BOTH),
    "recurrence": Case(recurrence, (1, 10, 4), BOTH),
    "iteration": Case(iteration, ROW, FLOAT),
    "flex": Case(lambda x: tf.math.erf(dense(x, "first")), ROW, ("flex",)),
    "custom": Case(lambda x: tf.math.bessel_i0e(dense(x, "first")), ROW, ("custom",)),
}


def convert(case, mode):
    global random
    random = np.random.default_rng(0)
    function = tf.function(case.function, autograph=False)
    concrete = function.get_concrete_function(tf.TensorSpec(case.shape))
    converter = tf.lite.TFLiteConverter.from_concrete_functions([concrete])
    if mode in ("int8", "per-tensor"):
        shape = [size or 12 for size in case.shape]
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = lambda: ([normal(*shape)] for _ in range(16))
        converter.inference_input_type = converter.inference_output_type = tf.int8
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
        converter._experimental_disable_per_channel = mode == "per-tensor"
    if mode == "flex":
        converter.target_spec.supported_ops.add(tf.lite.OpsSet.SELECT_TF_OPS)
    converter.allow_custom_ops = mode == "custom"
    content = converter.convert()
    if case.edit:
        model = flatbuffer_utils.convert_bytearray_to_object(content)
        case.edit(model)
        content = flatbuffer_utils.convert_object_to_bytearray(model)
    return content
