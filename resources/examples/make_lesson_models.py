"""Makes the TensorFlow models in resources/lessons/models. Needs TensorFlow 2.

In each .npz, `input` holds samples that training did not see, and `y` their labels. The
lessons quote these models' figures, so run LessonsTest after this.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import tensorflow as tf
from make_tiny_cnn import CLASSES, SIZE, Images, Labels, Network, freeze, samples, train

FOLDER = Path(__file__).parent.parent / "lessons" / "models"
LSTM_STEPS, LSTM_INPUTS, LSTM_UNITS = 5, 3, 4


def drawings(rng: np.random.Generator, count: int) -> tuple[Images, Labels]:
    """The example's shapes, dark on light paper."""
    images, labels = samples(rng, count)
    return np.asarray(1 - images, np.float32), labels


class Shapes(Network):
    """A small MobileNet, on which per-tensor weights lose accuracy as they do on the real one.

    Some of the first ReLU's channels are never above 0. The BatchNorm behind the depthwise
    layer finds no variance in them, and folding it makes their weights huge.
    """

    epsilon = 1e-5

    def separable(self, x: tf.Tensor, number: int, filters: int) -> tf.Tensor:
        with tf.name_scope(f"depthwise{number}"):
            x = tf.nn.depthwise_conv2d(x, self.kernel(3, 3, x.shape[-1], 1), [1, 2, 2, 1], "SAME")
            x = tf.nn.relu(self.batch_norm(x, "norm"))
        with tf.name_scope(f"pointwise{number}"):
            x = tf.nn.conv2d(x, self.kernel(1, 1, x.shape[-1], filters), 1, "SAME")
            return tf.nn.relu(self.batch_norm(x, "norm"))

    def logits(self, x: tf.Tensor) -> tf.Tensor:
        with tf.name_scope("conv"):
            x = tf.nn.relu(self.add_bias(tf.nn.conv2d(x, self.kernel(3, 3, 1, 16), 2, "VALID")))
        x = self.separable(self.separable(x, 1, 24), 2, 32)
        with tf.name_scope("pool"):
            x = tf.reduce_mean(x, [1, 2])
        with tf.name_scope("dense"):
            return self.add_bias(tf.matmul(x, self.kernel(32, CLASSES)))


def weather(rng: np.random.Generator, count: int) -> tuple[Images, Labels]:
    """Made-up readings in their own units, and whether it rains."""
    pressure, temperature, humidity, cloud = rng.uniform(-1, 1, (4, count))
    rains = 2 * humidity + cloud - 0.6 * pressure - 0.4 * temperature**2 > 0
    readings = [1000 + 30 * pressure, 15 + 15 * temperature, (1 + humidity) / 2, (1 + cloud) / 2]
    return np.stack(readings, axis=1).astype(np.float32), rains.astype(np.int64)


class Rain(Network):
    """It takes raw readings, which differ so much in size that they cannot share a scale."""

    def dense(self, x: tf.Tensor, units: int) -> tf.Tensor:
        return self.add_bias(tf.matmul(x, self.kernel(x.shape[-1], units)))

    def logits(self, x: tf.Tensor) -> tf.Tensor:
        with tf.name_scope("dense1"):
            x = (x - [1000.0, 15.0, 0.5, 0.5]) * [1 / 30, 1 / 15, 2.0, 2.0]
            x = tf.nn.relu(self.dense(x, 16))
        with tf.name_scope("dense2"):
            x = tf.nn.relu(self.dense(x, 16))
        with tf.name_scope("dense3"):
            return self.dense(x, 2)


class Skip(Network):
    """An untrained residual block, whose skip connection starts before or after a ReLU."""

    starts_before_relu = True

    def __call__(self, x: tf.Tensor) -> tf.Tensor:
        x = self.activate(self.conv(x, "conv1", 3, 8), "relu1")
        before = self.conv(x, "conv2", 3, 8)
        after = self.activate(before, "relu2")
        x = self.conv(after, "conv3", 3, 8)
        return tf.add(x, before if self.starts_before_relu else after, name="skip")


def lstm_layer(
    x: tf.Tensor, h: tf.Tensor, c: tf.Tensor, kernel: tf.Tensor, recurrent: tf.Tensor, b: tf.Tensor
) -> tuple[tf.Tensor, ...]:
    """Has the arguments and results that the converter expects of a Keras 2 LSTM."""

    def turn(t: tf.Tensor, h: tf.Tensor, c: tf.Tensor, seen: tf.Tensor) -> tuple[tf.Tensor, ...]:
        gates = tf.matmul(tf.gather(x, t, axis=1), kernel) + tf.matmul(h, recurrent) + b
        admit, forget, candidate, emit = tf.split(gates, 4, axis=1, name="gates")
        c = tf.sigmoid(forget, "forget_gate") * c
        c += tf.sigmoid(admit, "input_gate") * tf.tanh(candidate, "candidate")
        h = tf.sigmoid(emit, "output_gate") * tf.tanh(c)
        return t + 1, h, c, tf.concat([seen[:, 1:], tf.reshape(h, [1, 1, LSTM_UNITS])], axis=1)

    start = (0, h, c, tf.zeros([1, LSTM_STEPS, LSTM_UNITS]))
    _, h, c, seen = tf.while_loop(lambda t, *_: t < LSTM_STEPS, turn, start, name="loop")
    return h, seen, h, c, tf.constant(0.0)


def save_lstm(rng: np.random.Generator) -> None:
    """An untrained LSTM and a dense layer. Freezing would inline the function."""
    notes = {"api_implements": "lstm_layer", "time_major": False, "go_backwards": False}
    layer = tf.function(lstm_layer, experimental_attributes=notes, autograph=False)

    def weights(name: str, *shape: int) -> tf.Tensor:
        return tf.constant(rng.normal(0, 0.5, shape), tf.float32, name=name)

    def model(x: tf.Tensor) -> tf.Tensor:
        with tf.name_scope("lstm"):
            zeros = [tf.zeros([1, LSTM_UNITS], name=name) for name in ("h", "c")]
            kernel = weights("kernel", LSTM_INPUTS, 4 * LSTM_UNITS)
            recurrent = weights("recurrent", LSTM_UNITS, 4 * LSTM_UNITS)
            last = layer(x, *zeros, kernel, recurrent, weights("bias", 4 * LSTM_UNITS))[0]
        with tf.name_scope("dense"):
            return tf.matmul(last, weights("kernel", LSTM_UNITS, 2))

    spec = tf.TensorSpec([1, LSTM_STEPS, LSTM_INPUTS], tf.float32, name="input")
    graph = tf.function(model, autograph=False).get_concrete_function(spec).graph.as_graph_def()
    (FOLDER / "lstm.pb").write_bytes(graph.SerializeToString(deterministic=True))


def save_classifier(
    name: str, network: Network, draw: Callable[[np.random.Generator, int], tuple[Images, Labels]]
) -> None:
    train(network, draw)
    inputs, labels = draw(network.rng, 100)
    freeze(network, [1, *inputs.shape[1:]], FOLDER / f"{name}.pb")
    np.savez_compressed(FOLDER / f"{name}.npz", input=inputs, y=labels)
    right = np.argmax(network(tf.constant(inputs)), axis=1) == labels
    print(f"{name}: {right.mean():.0%} right")


def main() -> None:
    save_classifier("shapes", Shapes(np.random.default_rng(0)), drawings)
    save_classifier("rain", Rain(np.random.default_rng(0)), weather)
    skip = Skip(np.random.default_rng(0))
    skip(tf.zeros([1, SIZE, SIZE, 3]))
    for place in ("before", "after"):
        skip.starts_before_relu = place == "before"
        freeze(skip, [1, SIZE, SIZE, 3], FOLDER / f"skip_{place}_relu.pb")
    save_lstm(np.random.default_rng(0))


if __name__ == "__main__":
    main()
