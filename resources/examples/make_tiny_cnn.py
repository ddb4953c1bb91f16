"""Makes tiny_cnn.pb and tiny_cnn.npz, the start page's example. Needs TensorFlow 2.

The model tells drawn discs, squares, triangles and crosses apart. It has one of each pattern
that the converter fuses in a convolutional network. In the .npz, `input` holds calibration
samples and `y` their labels.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import numpy as np
import numpy.typing as npt
import tensorflow as tf
from tensorflow.python.framework import convert_to_constants

SIZE = 32
CLASSES = 4
STEPS = 400
BATCH = 32

Images: TypeAlias = npt.NDArray[np.float32]
Labels: TypeAlias = npt.NDArray[np.int64]


def draw(rng: np.random.Generator, label: int) -> Images:
    """One shape, at a random place, size and tilt, on a noisy ground."""
    rows, columns = np.mgrid[:SIZE, :SIZE] - rng.uniform(12, 20, (2, 1, 1))
    radius, tilt = rng.uniform(7, 11), rng.uniform(-0.3, 0.3)
    x = np.abs(columns * np.cos(tilt) + rows * np.sin(tilt)) / radius
    y = (rows * np.cos(tilt) - columns * np.sin(tilt)) / radius
    near, far = np.minimum(x, np.abs(y)), np.maximum(x, np.abs(y))
    inside = [np.hypot(x, y) < 1, far < 0.8, (y < 0.8) & (2 * x < y + 1), (far < 1) & (near < 0.25)]
    image = inside[label] * rng.uniform(0.5, 0.9) + rng.uniform(0, 0.1, (SIZE, SIZE))
    # Few grey levels keep the compressed samples small.
    return np.asarray(np.round(image * 32) / 32, np.float32)[..., None]


def samples(rng: np.random.Generator, count: int) -> tuple[Images, Labels]:
    labels = np.arange(count, dtype=np.int64) % CLASSES
    return np.stack([draw(rng, int(label)) for label in labels]), labels


class Network:
    """Written in TensorFlow's own ops, since Keras 3 no longer emits FusedBatchNorm."""

    epsilon = 1e-3

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.variables: dict[str, tf.Variable] = {}
        self.training = False

    def variable(self, name: str, shape: list[int], mean: float, spread: float) -> tf.Variable:
        key = f"{tf.get_current_name_scope()}/{name}"
        if key not in self.variables:
            self.variables[key] = tf.Variable(
                self.rng.normal(mean, spread, shape).astype(np.float32),
                trainable=not name.startswith("moving"),
            )
        return self.variables[key]

    def kernel(self, *shape: int) -> tf.Variable:
        return self.variable("kernel", list(shape), 0, float(np.sqrt(2 / np.prod(shape[:-1]))))

    def add_bias(self, x: tf.Tensor) -> tf.Tensor:
        return tf.nn.bias_add(x, self.variable("bias", [x.shape[-1]], 0, 0.05))

    def conv(self, x: tf.Tensor, name: str, size: int, filters: int, stride: int = 1) -> tf.Tensor:
        with tf.name_scope(name):
            kernel = self.kernel(size, size, x.shape[-1], filters)
            return self.add_bias(tf.nn.conv2d(x, kernel, stride, "SAME"))

    def batch_norm(self, x: tf.Tensor, name: str) -> tf.Tensor:
        with tf.name_scope(name):
            shape = [x.shape[-1]]
            gamma, beta = self.variable("gamma", shape, 1, 0.1), self.variable("beta", shape, 0, 0)
            mean = self.variable("moving_mean", shape, 0, 0)
            variance = self.variable("moving_variance", shape, 1, 0)
            y, batch_mean, batch_variance = tf.compat.v1.nn.fused_batch_norm(
                x, gamma, beta, mean, variance, epsilon=self.epsilon, is_training=self.training
            )
            if self.training:
                mean.assign(0.9 * mean + 0.1 * batch_mean)
                variance.assign(0.9 * variance + 0.1 * batch_variance)
            return y

    def activate(self, x: tf.Tensor, name: str) -> tf.Tensor:
        with tf.name_scope(name):
            return tf.nn.relu(x)

    def logits(self, x: tf.Tensor) -> tf.Tensor:
        x = self.conv(x, "conv2d", 3, 16, stride=2)
        x = self.activate(self.batch_norm(x, "batch_normalization"), "activation")

        with tf.name_scope("zero_padding2d"):
            x = tf.pad(x, [[0, 0], [0, 1], [0, 1], [0, 0]])
        with tf.name_scope("depthwise_conv2d"):
            x = tf.nn.depthwise_conv2d(x, self.kernel(3, 3, 16, 1), [1, 2, 2, 1], "VALID")
        x = self.activate(self.batch_norm(x, "batch_normalization_1"), "activation_1")
        x = self.conv(x, "conv2d_1", 1, 24)
        skip = self.activate(self.batch_norm(x, "batch_normalization_2"), "activation_2")

        x = self.batch_norm(self.conv(skip, "conv2d_2", 3, 24), "batch_normalization_3")
        with tf.name_scope("add"):
            x = x + skip
        x = self.activate(x, "activation_3")

        with tf.name_scope("global_average_pooling2d"):
            x = tf.reduce_mean(x, [1, 2])
        with tf.name_scope("dense"):
            return self.add_bias(tf.matmul(x, self.kernel(24, CLASSES)))

    def __call__(self, x: tf.Tensor) -> tf.Tensor:
        with tf.name_scope("model"):
            logits = self.logits(x)
            with tf.name_scope("softmax"):
                return tf.nn.softmax(logits)


def train(
    network: Network, source: Callable[[np.random.Generator, int], tuple[Images, Labels]]
) -> None:
    # The first call makes the variables.
    network(tf.zeros_like(source(np.random.default_rng(0), 1)[0]))
    weights = [variable for variable in network.variables.values() if variable.trainable]
    optimizer = tf.keras.optimizers.Adam(tf.keras.optimizers.schedules.CosineDecay(0.02, STEPS))

    def step(images: tf.Tensor, labels: tf.Tensor) -> None:
        with tf.GradientTape() as tape:
            loss = -tf.reduce_mean(tf.math.log(tf.gather(network(images), labels, batch_dims=1)))
        optimizer.apply(tape.gradient(loss, weights), weights)

    network.training = True
    compiled = tf.function(step)
    for _ in range(STEPS):
        compiled(*source(network.rng, BATCH))
    network.training = False


def freeze(network: Network, shape: list[int], path: Path) -> None:
    spec = tf.TensorSpec(shape, tf.float32, name="input")
    function = tf.function(network.__call__).get_concrete_function(spec)
    graph = convert_to_constants.convert_variables_to_constants_v2(function).graph.as_graph_def()
    path.write_bytes(graph.SerializeToString(deterministic=True))


def main() -> None:
    rng = np.random.default_rng(0)
    network = Network(rng)
    train(network, samples)
    folder = Path(__file__).parent
    freeze(network, [1, SIZE, SIZE, 1], folder / "tiny_cnn.pb")

    images, labels = samples(rng, 32)
    np.savez_compressed(folder / "tiny_cnn.npz", input=images, y=labels)

    images, labels = samples(rng, 400)
    right = np.argmax(network(tf.constant(images)), axis=1) == labels
    print(f"accuracy on new drawings: {right.mean():.1%}")


if __name__ == "__main__":
    main()
