"""irscope's conversions of real models, judged by real TFLite."""

import unittest
from collections import Counter

import numpy as np
from support import CORPUS, KERNELS, ConversionTest, irscope, op_count, run
from tensorflow.lite.python import schema_py_generated as schema

NETWORKS = ["kws_dscnn", "resnet8", "mobilenet_v2"]
# TensorFlow's conversions of the sources whose batch size is open.
OPEN_BATCH = {("kws_dscnn", "saved_model"): CORPUS / "tflite" / "kws_float.tflite"}


def output_step(path):
    """The scale of a result that is dequantized, else 0."""
    graph = schema.Model.GetRootAs(path.read_bytes()).Subgraphs(0)
    last = graph.Tensors(graph.Operators(graph.OperatorsLength() - 1).Inputs(0)).Quantization()
    return last.Scale(0) if last and last.ScaleLength() else 0


class CorpusTest(ConversionTest):
    def assert_gives_answers(self, model, folder):
        answers = np.load(folder / "io.npz")
        step = output_step(folder / "float.tflite")
        # The reference kernels cannot quantize with a scale for each channel.
        given = run(model, answers["input"], KERNELS.AUTO if step else KERNELS.BUILTIN_REF)
        np.testing.assert_allclose(given, answers["Identity"], atol=1e-4 + step)

    def test_every_tflite_opens_with_all_its_ops(self):
        models = sorted(CORPUS.rglob("*.tflite"))
        self.assertTrue(models)
        for model in models:
            with self.subTest(model=model):
                self.assertEqual(irscope("inspect", model)["ops"], op_count(model))

    def test_every_tflite_is_unchanged_by_writing(self):
        for model in sorted((CORPUS / "tflite").glob("*.tflite")):
            with self.subTest(model=model):
                irscope("diff", model, self.convert(model))

    def test_float_conversion(self):
        sources = [
            source
            for name in ("model.pb", "saved_model", "float.tflite")
            for source in sorted(CORPUS.glob(f"tensorflow/*/{name}"))
        ]
        self.assertEqual(len({source.parent for source in sources}), 9)
        for source in sources:
            folder = source.parent
            with self.subTest(network=folder.name, source=source.name):
                model = self.convert(source, "--pipeline", "float")
                theirs = OPEN_BATCH.get((folder.name, source.name), folder / "float.tflite")
                self.assertLessEqual(op_count(model), op_count(theirs))
                self.assert_gives_answers(model, folder)

    def test_any_fusion_can_be_switched_off(self):
        for network in NETWORKS:
            folder = CORPUS / "tensorflow" / network
            source = [folder / "model.pb", "--pipeline", "float"]
            steps = irscope("steps", *source)["steps"]
            optimize = next(step for step in steps if step["pass"] == "tfl-optimize")
            applied = Counter(rewrite["name"] for rewrite in optimize["rewrites"])
            for name in applied:
                with self.subTest(network=network, rewrite=name):
                    self.assert_gives_answers(self.convert(*source, "--disable", name), folder)
            unfused = irscope("inspect", *source, "--disable", "fuse-relu")["op_counts"]
            relus = unfused.get("tfl.relu", 0) + unfused.get("tfl.relu6", 0)
            self.assertEqual(relus, applied["fuse-relu"])

    def test_a_float_model_pairs_with_its_int8_twin(self):
        for name, ops in [("resnet8", 16), ("kws", 13)]:
            twins = [CORPUS / "tflite" / f"{name}_{kind}.tflite" for kind in ("float", "int8")]
            diff = irscope("diff", *twins, status=1)
            self.assertEqual((diff["added"], diff["removed"]), ([], []))
            self.assertEqual([op["index"] for op in diff["changed"]], list(range(ops)))
            for op in diff["changed"]:
                self.assertIn("scale", op["differences"][-1]["after"])


if __name__ == "__main__":
    unittest.main()
