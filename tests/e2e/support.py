"""What the tests on real models share."""

import json
import multiprocessing
import os
import subprocess
import tempfile
import unittest
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.lite.python import schema_py_generated as schema

SHARED = Path(os.environ["IRSCOPE_SHARED"])
CORPUS = SHARED / "corpus"
KERNELS = tf.lite.experimental.OpResolverType
KERNEL_SETS = {
    "reference": KERNELS.BUILTIN_REF,
    "optimized": KERNELS.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    "default": KERNELS.AUTO,
}


def irscope(*arguments, status=0):
    done = subprocess.run(
        [os.environ["IRSCOPE"], *map(str, arguments), "--json"], capture_output=True, text=True
    )
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def op_count(path):
    model = schema.Model.GetRootAs(path.read_bytes())
    return sum(model.Subgraphs(i).OperatorsLength() for i in range(model.SubgraphsLength()))


def sqnr_db(signal, noisy):
    return 10 * np.log10(np.sum(signal**2) / np.sum((signal - noisy) ** 2))


def stored(real, tensor):
    scale, zero_point = tensor["quantization"]
    if not scale or real.dtype.kind != "f":
        return real
    limits = np.iinfo(tensor["dtype"])
    return np.clip(np.round(real / scale) + zero_point, limits.min, limits.max).astype(limits.dtype)


def run(path, samples, kernels=KERNELS.BUILTIN_REF):
    """The outputs for real samples, as real numbers even if the model passes integers."""
    interpreter = tf.lite.Interpreter(str(path), experimental_op_resolver_type=kernels)
    interpreter.allocate_tensors()
    (source,), (result,) = interpreter.get_input_details(), interpreter.get_output_details()
    outputs = []
    for sample in samples:
        interpreter.reset_all_variables()
        interpreter.set_tensor(source["index"], stored(sample, source).reshape(source["shape"]))
        interpreter.invoke()
        outputs.append(interpreter.get_tensor(result["index"]))
    scale, zero_point = result["quantization"]
    return (np.float32(outputs) - zero_point) * scale if scale else np.stack(outputs)


def attempt(function, *arguments):
    """The result of a call to TFLite, or None if TFLite refuses the model or aborts."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as child:
        try:
            return child.submit(function, *arguments).result()
        except (RuntimeError, ValueError, BrokenProcessPool):
            return None


class ConversionTest(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def convert(self, source, *options, name="out.tflite"):
        output = self.scratch / name
        irscope("convert", source, *options, "-o", output)
        return output
