"""Each mode of quantization against TensorFlow's converter, judged by real TFLite."""

import sys
import unittest

import numpy as np
import tensorflow as tf
from support import (
    CORPUS,
    KERNEL_SETS,
    KERNELS,
    SHARED,
    ConversionTest,
    attempt,
    op_count,
    run,
    sqnr_db,
)
from tensorflow.lite.python import schema_py_generated as schema

sys.path.append(str(SHARED / "tools"))
import oracle  # noqa: E402

FOLDERS = sorted((CORPUS / "tensorflow").iterdir())
INT8 = tf.lite.OpsSet.TFLITE_BUILTINS_INT8
INT16X8 = tf.lite.OpsSet.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8
LEAST_KWS_ACCURACY = 0.905


def source_of(folder):
    """Only a SavedModel says which functions are LSTMs."""
    return folder / ("saved_model" if (folder / "float_fused.tflite").exists() else "model.pb")


def tensorflows(source, ops=None, io=tf.float32, per_tensor=False, half=False):
    """TensorFlow's conversion, or no bytes if it cannot do this mode for the model."""
    converter, names = (
        oracle.open_saved_model(source)
        if source.is_dir()
        else oracle.open_graph_def(source, None, None)
    )
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.inference_input_type = converter.inference_output_type = io
    converter._experimental_disable_per_channel = per_tensor
    if half:
        converter.target_spec.supported_types = [tf.float16]
    # Calibration spoils a model that was trained with fake quantization.
    if ops and not (ops == INT8 and oracle.has_fake_quant(source)):
        (samples,) = oracle.select_inputs(dict(np.load(source.parent / "calibration.npz")), names)
        converter.representative_dataset = lambda: ([sample] for sample in samples)
        converter.target_spec.supported_ops = [ops]
    try:
        return converter.convert()
    except RuntimeError as error:
        if "not yet supported" not in str(error):
            raise
        return b""


def evaluation(folder):
    """Samples, and their labels if there are any."""
    if (folder / "labelled.npz").exists():
        labelled = np.load(folder / "labelled.npz")
        return labelled["x"], labelled["y"].ravel()
    return np.load(folder / "evaluation.npz")["input"], None


def scales(path):
    """Each op's kind and the scales of its tensors, sorted, since the order of ops is free."""
    model = schema.ModelT.InitFromPackedBuf(path.read_bytes())
    graph = model.subgraphs[0]

    def of(indices):
        found = [graph.tensors[index].quantization for index in indices if index >= 0]
        return [step for each in found if each and each.scale is not None for step in each.scale]

    return sorted(
        (model.operatorCodes[op.opcodeIndex].builtinCode, of(op.outputs) + of(op.inputs))
        for op in graph.operators
    )


class ModesTest(ConversionTest):
    @classmethod
    def setUpClass(cls):
        cls.exact = {
            folder: run(folder / "float.tflite", evaluation(folder)[0], KERNELS.AUTO)
            for folder in FOLDERS
        }

    def ours(self, source, pipeline):
        data = ["--data", source.parent / "calibration.npz"] if "int" in pipeline else []
        return self.convert(source, "--pipeline", pipeline, *data)

    def assert_keeps_accuracy(self, folder, given):
        labels = evaluation(folder)[1]
        if labels is None:
            return ""
        accuracy = np.mean(given.argmax(-1).ravel() == labels)
        self.assertGreaterEqual(accuracy, LEAST_KWS_ACCURACY)
        return f", {accuracy:.1%}"

    def assert_runs(self, folder, pipeline, model, least_db):
        given = run(model, evaluation(folder)[0], KERNELS.AUTO)
        decibels = sqnr_db(self.exact[folder], given)
        accuracy = self.assert_keeps_accuracy(folder, given)
        print(f"{folder.name} {pipeline}: {op_count(model)} ops, {decibels:.1f} dB{accuracy}")
        self.assertGreater(decibels, least_db)

    def assert_as_good(self, folder, pipeline, ours, theirs, judges):
        samples, exact = evaluation(folder)[0], self.exact[folder]
        figures = [f"{op_count(ours)}/{op_count(theirs)} ops"]
        for name, kernels in KERNEL_SETS.items():
            some = samples if name in judges else samples[:1]
            wanted = attempt(run, theirs, some, kernels)
            if wanted is None:
                continue
            given = run(ours, some, kernels)
            if name not in judges:
                continue
            decibels = sqnr_db(exact, given), sqnr_db(exact, wanted)
            self.assertGreaterEqual(decibels[0], decibels[1] - 1, name)
            accuracy = self.assert_keeps_accuracy(folder, given)
            figures.append(f"{name} {decibels[0]:.1f}/{decibels[1]:.1f} dB{accuracy}")
        print(f"{folder.name} {pipeline}, ours/TensorFlow's:", "; ".join(figures))
        self.assertLessEqual(op_count(ours), op_count(theirs))

    def check_mode(self, pipeline, judges=("default",), **settings):
        """Every kernel set must run it. Those in `judges` run all samples."""
        theirs = self.scratch / "theirs.tflite"
        for folder in FOLDERS:
            with self.subTest(network=folder.name):
                source = source_of(folder)
                ours = self.ours(source, pipeline)
                with oracle.quiet():
                    converted = tensorflows(source, **settings)
                theirs.write_bytes(converted)
                if (
                    converted
                    and attempt(run, theirs, evaluation(folder)[0][:1], KERNELS.AUTO) is not None
                ):
                    self.assert_as_good(folder, pipeline, ours, theirs, judges)
                else:
                    self.assert_runs(folder, pipeline, ours, least_db=30)

    def test_int8(self):
        self.check_mode("int8", judges=KERNEL_SETS, ops=INT8)

    def test_int8_io(self):
        self.check_mode("int8{io=int8}", ops=INT8, io=tf.int8)

    def test_uint8_io(self):
        self.check_mode("int8{io=uint8}", ops=INT8, io=tf.uint8)

    def test_per_tensor(self):
        self.check_mode("int8{per-tensor=true}", ops=INT8, per_tensor=True)

    def test_int16x8(self):
        self.check_mode("int16x8", ops=INT16X8)

    def test_int16_io(self):
        self.check_mode("int16x8{io=int16}", ops=INT16X8, io=tf.int16)

    def test_dynamic(self):
        self.check_mode("dynamic")

    def test_fp16(self):
        self.check_mode("fp16", half=True)

    def test_uint8(self):
        """TensorFlow does not calibrate to uint8."""
        for folder in FOLDERS:
            with self.subTest(network=folder.name):
                self.assert_runs(folder, "uint8", self.ours(source_of(folder), "uint8"), 15)

    def test_loops(self):
        folder = CORPUS / "tensorflow" / "lstm"
        for pipeline in ("int8", "int16x8", "uint8"):
            with self.subTest(pipeline=pipeline):
                model = self.ours(folder / "model.pb", pipeline)
                self.assert_runs(folder, f"{pipeline}, as loops", model, least_db=25)

    def test_int8_scales_equal_tensorflows(self):
        for folder in FOLDERS:
            with self.subTest(network=folder.name):
                source = sorted(folder.glob("float*.tflite"))[-1]
                ours, theirs = scales(self.ours(source, "int8")), scales(folder / "int8.tflite")
                self.assertEqual([op[0] for op in ours], [op[0] for op in theirs])
                for (_, given), (_, wanted) in zip(ours, theirs, strict=True):
                    np.testing.assert_allclose(given, wanted, rtol=1e-4)


if __name__ == "__main__":
    unittest.main()
