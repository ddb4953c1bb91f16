"""Models with branches, lists of open length, and variables, called several times in TFLite."""

import unittest

import keras
import numpy as np
import tensorflow as tf
from support import ConversionTest, irscope

RANDOM = np.random.default_rng(7)
FIXED, OPEN_TIME, OPEN_BATCH, OPEN = (2, 3, 4), (2, None, 4), (None, 3, 4), (None, None, 4)


def switch(x):
    index = tf.cast(tf.round(x[0, 0, 0] * 3), tf.int32)
    return tf.switch_case(index, [lambda: x + 1, lambda: tf.sin(x), lambda: x * x])


def growing(x):
    def turn(i, rows):
        return i + 1, rows.write(2 * i, x[:, i] * 2)

    start = (0, tf.TensorArray(tf.float32, size=0, dynamic_size=True, element_shape=(2, 4)))
    return tf.while_loop(lambda i, _: i < tf.shape(x)[1], turn, start)[1].stack()


def pushed(x):
    rows = tf.raw_ops.EmptyTensorList(
        element_shape=(2, 4), max_num_elements=-1, element_dtype=tf.float32
    )

    def turn(i, rows):
        return i + 1, tf.raw_ops.TensorListPushBack(input_handle=rows, tensor=x[:, i] + 1)

    rows = tf.while_loop(lambda i, _: i < tf.shape(x)[1], turn, (0, rows))[1]
    return tf.raw_ops.TensorListStack(
        input_handle=rows, element_shape=(2, 4), element_dtype=tf.float32
    )


def rows_of(x):
    return tf.TensorArray(tf.float32, size=2).unstack(x)


class Model(tf.Module):
    def __init__(self, function, shape):
        self.weights = [each.value for each in getattr(function, "weights", [])]
        self.total = tf.Variable(RANDOM.normal(size=FIXED).astype(np.float32))
        self.scale = tf.Variable(0.5)
        self.calls = tf.Variable(0)
        self.shape = shape
        call = function.__get__(self) if function in vars(Model).values() else function
        self.serve = tf.function(lambda x: call(x), input_signature=[tf.TensorSpec(shape)])

    def accumulate(self, x):
        before = self.total.read_value()
        self.total.assign_add(x * self.scale)
        return self.total * 2 - before

    def delay(self, x):
        before = self.total + 0
        self.total.assign(x)
        self.calls.assign_sub(1)
        return before * tf.cast(self.calls, tf.float32)

    def write_in_loop(self, x):
        for _ in tf.range(tf.shape(x)[1] + self.calls):
            if x[0, 0, 0] > 0:
                self.total.assign(self.total * self.scale + x)
        self.calls.assign_add(1)
        return self.total + x


def models():
    yield "switch", Model(switch, FIXED)
    yield "growing", Model(growing, OPEN_TIME)
    yield "pushed", Model(pushed, OPEN_TIME)
    yield "gathered", Model(lambda x: rows_of(x).gather([1, 1, 0]), FIXED)
    yield "joined", Model(lambda x: rows_of(x).concat(), FIXED)
    yield (
        "scattered",
        Model(lambda x: tf.TensorArray(tf.float32, size=3).scatter([2, 0], x).stack(), FIXED),
    )
    for method in (Model.accumulate, Model.delay, Model.write_in_loop):
        yield method.__name__, Model(method, FIXED)
    for label, shape in (("time", OPEN_TIME), ("batch", OPEN_BATCH), ("both", OPEN)):
        yield f"map_{label}", Model(lambda x: tf.map_fn(tf.sin, x), shape)
        yield f"scan_{label}", Model(lambda x: tf.scan(lambda a, b: a * b + 1, x), shape)
        for layer, sequences in (("GRU", True), ("SimpleRNN", False), ("LSTM", True)):
            made = getattr(keras.layers, layer)(5, return_sequences=sequences)
            made.build(shape)
            yield f"{layer}_{label}", Model(made, shape)
    streaming = keras.layers.GRU(5, stateful=True)
    streaming.build(FIXED)
    model = Model(streaming, FIXED)
    model.states = [each.value for each in streaming.states]
    yield "stateful", model


class ControlFlowTest(ConversionTest):
    def test_results_over_several_calls(self):
        for name, model in models():
            with self.subTest(name):
                folder = self.scratch / name
                tf.saved_model.save(model, str(folder), signatures=model.serve)
                converted = self.convert(folder, "--pipeline", "float")
                call = tf.lite.Interpreter(str(converted)).get_signature_runner()
                for turn in range(8):
                    shape = [size or 1 + (turn + axis) % 3 for axis, size in enumerate(model.shape)]
                    x = RANDOM.normal(size=shape).astype(np.float32)
                    (result,) = call(x=x).values()
                    np.testing.assert_allclose(
                        result, model.serve(x).numpy(), atol=1e-4, rtol=1e-4, strict=True
                    )
                # The interpreter runs no lists, so it cannot follow the other models.
                if name in ("switch", "accumulate", "delay", "write_in_loop"):
                    found = irscope("bisect", folder, "--pipeline", "float", "--data", "random")
                    self.assertIsNone(found["first_bad"])


if __name__ == "__main__":
    unittest.main()
