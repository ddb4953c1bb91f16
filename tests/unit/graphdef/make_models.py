"""Writes the small TensorFlow models in data/, each with TensorFlow's answers.

Run it with TensorFlow 2.19: python make_models.py
"""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

DATA = Path(os.path.relpath(Path(__file__).parent / "data"))
RANDOM = np.random.default_rng(0)
v1 = tf.compat.v1

Tensors = dict[str, Any]


def weights(*shape: int) -> Any:
    return RANDOM.normal(size=shape).astype(np.float32)


def save_answers(name: str, run: Callable[[Any], Any]) -> None:
    """Samples of both signs, so that a cond takes each of its branches."""
    samples = np.stack([np.abs(weights(2, 4)) * sign for sign in (1, -1, 0.01)])
    answers = [run(sample) for sample in samples]
    outputs = {key: np.stack([each[key] for each in answers]) for key in answers[0]}
    np.savez(DATA / f"{name}.npz", x=samples, **outputs)


def tidy(folder: Path) -> None:
    (folder / "fingerprint.pb").unlink(missing_ok=True)
    shutil.rmtree(folder / "assets", ignore_errors=True)


def make_module() -> None:
    """Variables read in a shared function, a gather and a loop; and one that is written."""
    module = tf.Module()
    module.first = tf.Variable(weights(4, 4), name="first")
    module.second = tf.Variable(weights(4, 4), name="second")
    module.table = tf.Variable(weights(5, 4), name="table")
    module.calls = tf.Variable(0.0, name="calls")

    def dense(x: Any, kernel: Any) -> Any:
        return tf.tanh(x @ kernel)

    layer = tf.function(dense, autograph=False)

    def serve(x: Any) -> Tensors:
        with tf.name_scope("one"):
            hidden = layer(x, module.first)
        with tf.name_scope("two"):
            hidden = layer(hidden, module.second)
        return {"y": hidden + tf.gather(module.table, [3, 1]), "hidden": hidden}

    def repeat(x: Any) -> Tensors:
        _, y = tf.while_loop(
            lambda i, _: i < 3, lambda i, y: (i + 1, tf.tanh(y @ module.first)), (0, x)
        )
        return {"y": y}

    def count(x: Any) -> Tensors:
        return {"y": x @ module.first + module.calls.assign_add(1.0)}

    spec = tf.TensorSpec([None, 4], name="x")
    signatures = {
        key: tf.function(function, autograph=False).get_concrete_function(spec)
        for key, function in (("serving_default", serve), ("repeat", repeat), ("count", count))
    }
    tf.saved_model.save(module, str(DATA / "module"), signatures)
    tidy(DATA / "module")
    save_answers("module", lambda x: signatures["serving_default"](tf.constant(x)))
    save_answers("repeat", lambda x: signatures["repeat"](tf.constant(x)))


def make_sharded() -> None:
    """Variables that are read whole, and that TensorFlow cut into slices to fill small shards."""
    module = tf.Module()
    module.kernel = tf.Variable(weights(4, 3, 10), name="kernel")
    module.bias = tf.Variable(weights(30), name="bias")

    def serve(x: Any) -> Tensors:
        return {"y": x @ tf.reshape(module.kernel, [4, 30]) + module.bias}

    spec = tf.TensorSpec([2, 4], name="x")
    signature = tf.function(serve, autograph=False).get_concrete_function(spec)
    policy = tf.train.experimental.MaxShardSizePolicy(max_shard_size=200)
    options = tf.saved_model.SaveOptions(experimental_sharding_callback=policy)
    tf.saved_model.save(module, str(DATA / "sharded"), signature, options)
    tidy(DATA / "sharded")
    save_answers("sharded", lambda x: signature(tf.constant(x)))


def make_keras_models() -> None:
    """Keras 3's own export, and the other way in which people save its models."""
    keras.utils.set_random_seed(0)
    model = keras.Sequential([keras.Input((4,), batch_size=2), keras.layers.Dense(3, "tanh")])
    model.export(DATA / "exported", verbose=False)
    tf.saved_model.save(model, str(DATA / "saved"))
    for name in ("exported", "saved"):
        tidy(DATA / name)
        save_answers(name, lambda x: {"y": model(x)})


def make_session_model(name: str, *, resources: bool, as_text: bool) -> None:
    """A TensorFlow 1 export, with a variable that is saved in two slices."""
    with tf.Graph().as_default(), v1.Session() as session:
        x = v1.placeholder(tf.float32, [2, 4], name="x")
        kernel = v1.get_variable(
            "kernel",
            [4, 200],
            initializer=v1.random_normal_initializer(seed=1),
            partitioner=v1.fixed_size_partitioner(2, axis=1),
            use_resource=resources,
        )
        bias = v1.get_variable("bias", initializer=weights(200), use_resource=resources)
        training = v1.placeholder_with_default(False, [], name="training")
        logits = tf.nn.bias_add(x @ tf.convert_to_tensor(kernel), bias, name="logits")
        y = tf.identity(v1.cond(training, lambda: logits * 0.5, lambda: tf.nn.relu(logits)), "y")
        calls = v1.get_variable("calls", initializer=0.0, use_resource=resources)
        counted = x + v1.assign_add(calls, 1.0, name="count")
        session.run(v1.global_variables_initializer())
        signature = v1.saved_model.predict_signature_def
        builder = v1.saved_model.Builder(str(DATA / name))
        builder.add_meta_graph_and_variables(
            session,
            ["serve"],
            {
                "serving_default": signature({"x": x}, {"y": y}),
                "count": signature({"x": x}, {"y": counted}),
            },
            strip_default_attrs=True,
        )
        builder.save(as_text=as_text)
        save_answers(name, lambda sample: {"y": session.run(y, {x: sample})})


def nested_conds(x: Any) -> Any:
    total = tf.reduce_sum(x)
    y = v1.cond(
        total > 0,
        lambda: x + v1.cond(total > 1, lambda: x * 2, lambda: tf.ones([2, 4])),
        lambda: -x,
    )
    return v1.cond(total > 0, lambda: y, lambda: y - 3)


def nested_loops(x: Any) -> Any:
    def inner(i: Any, y: Any) -> tuple[Any, Any]:
        _, y = v1.while_loop(lambda j, _: j < i, lambda j, z: (j + 1, z * 0.5 + x), (0, y))
        return i + 1, v1.cond(tf.reduce_sum(y) > 0, lambda: y - 1, lambda: y + 2)

    return v1.while_loop(lambda i, _: i < 3, inner, (0, x))[1]


def make_graph(name: str, build: Callable[[Any], Any]) -> None:
    with tf.Graph().as_default() as graph, v1.Session() as session:
        x = v1.placeholder(tf.float32, [2, 4], name="x")
        y = tf.identity(build(x), "y")
        (DATA / f"{name}.pb").write_bytes(graph.as_graph_def().SerializeToString())
        save_answers(name, lambda sample: {"y": session.run(y, {x: sample})})


def main() -> None:
    shutil.rmtree(DATA, ignore_errors=True)
    DATA.mkdir()
    make_module()
    make_keras_models()
    v1.disable_control_flow_v2()
    make_session_model("references", resources=False, as_text=True)
    make_session_model("resources", resources=True, as_text=False)
    make_graph("conds", nested_conds)
    make_graph("loops", nested_loops)
    make_sharded()


if __name__ == "__main__":
    main()
