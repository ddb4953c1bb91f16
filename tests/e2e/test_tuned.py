"""The fixes and int8-tuned, judged by TFLite itself."""

import unittest

import numpy as np
from support import CORPUS, KERNELS, ConversionTest, irscope, run

OUTLIER = "outlier-activation-channel"
MODELS = ("kws_dscnn", "resnet8", "mobilenet_v2", "mobilenet_v3", "unet", "transformer", "nchw")


def sqnr(exact, rounded):
    exact = exact.astype(np.float64)
    return 10 * np.log10(np.sum(exact**2) / np.sum((exact - rounded) ** 2))


def samples_in(path):
    with np.load(path) as arrays:
        return arrays[arrays.files[0]]


class CasesTest(ConversionTest):
    def score(self, case, pipeline, *fixes, channels=slice(None)):
        """The SQNR on TFLite's reference kernels, or on its default ones if that is less."""
        folder = CORPUS / "cases" / case
        data = folder / "inputs.npz"
        options = [word for fix in fixes for word in ("--fix", fix)]
        model = self.convert(folder / "source.pb", "--pipeline", pipeline, "--data", data, *options)
        samples = samples_in(data)
        exact = run(folder / "float.tflite", samples)[..., channels]
        return min(
            sqnr(exact, run(model, samples, kernels)[..., channels])
            for kernels in (KERNELS.BUILTIN_REF, KERNELS.AUTO)
        )

    def test_outlier_activation(self):
        self.assertLess(self.score(OUTLIER, "int8"), 11)
        for kind in ("equalize", "float", "int16"):
            with self.subTest(kind):
                self.assertGreater(self.score(OUTLIER, "int8", f"{kind}@conv2/Relu"), 30)
        self.assertGreater(self.score(OUTLIER, "int8-tuned"), 28)

    def test_outlier_weights(self):
        case, pipeline = "per-tensor-outlier-channel", "int8{per-tensor=true}"
        self.assertLess(self.score(case, pipeline), 14)
        for fix in ("per-channel@depthwise/weights", "float@depthwise/weights"):
            with self.subTest(fix):
                self.assertGreater(self.score(case, pipeline, fix), 32)
        self.assertGreater(self.score(case, pipeline, "clip@depthwise/weights=-2:2"), 30)
        self.assertGreater(self.score(case, pipeline, "equalize@depthwise/weights"), 22)

    def test_shared_scale(self):
        case, scores = "concat-boxes-and-scores", slice(4, None)
        self.assertLess(self.score(case, "int8", channels=scores), 1)
        self.assertGreater(self.score(case, "int8", "float@detections", channels=scores), 44)
        self.assertGreater(self.score(case, "int8", "int16@detections", channels=scores), 36)


class GainTest(ConversionTest):
    def gain(self, name, data):
        """Over TensorFlow's own int8 model, on samples that neither has seen."""
        folder = CORPUS / "tensorflow" / name
        model = self.convert(folder / "model.pb", "--pipeline", "int8-tuned", "--data", data)
        unseen = folder / "evaluation.npz"
        samples = samples_in(unseen if unseen.exists() else folder / "labelled.npz")
        exact = run(folder / "float.tflite", samples, KERNELS.AUTO)
        run(model, samples[:1], KERNELS.AUTO)
        self.assertEqual(irscope("inspect", model)["op_counts"]["tfl.dequantize"], 1)
        return sqnr(exact, run(model, samples)) - sqnr(exact, run(folder / "int8.tflite", samples))

    def test_gains_over_tensorflow(self):
        gains = {
            name: self.gain(name, CORPUS / "tensorflow" / name / "calibration.npz")
            for name in MODELS
        }
        print({name: round(float(gain), 2) for name, gain in gains.items()})
        self.assertGreater(min(gains.values()), -0.5, gains)
        self.assertGreater(np.mean(list(gains.values())), 1.5, gains)

    def test_leaves_trained_scales_alone(self):
        folder = CORPUS / "tensorflow" / "qat"
        options = (folder / "model.pb", "--data", folder / "calibration.npz", "--pipeline")
        plain = self.convert(*options, "int8", name="plain.tflite")
        self.assertEqual(self.convert(*options, "int8-tuned").read_bytes(), plain.read_bytes())


if __name__ == "__main__":
    unittest.main()
