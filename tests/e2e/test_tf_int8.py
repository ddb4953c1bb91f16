"""TensorFlow's own quantizer, on the corpus's models."""

import numpy as np
from support import CORPUS, ConversionTest, irscope

# A decibel or two under what each reaches, against the float model.
LEAST_SQNR = {
    "lstm": 38,
    "mobilenet_v2": 31,
    "mobilenet_v3": 34,
    "nchw": 28,
    "qat": 37,
    "resnet8": 14,
    "transformer": 30,
    "unet": 37,
}


class TfInt8Test(ConversionTest):
    def outputs(self, model, data):
        irscope("run", model, "--data", data, "-o", self.scratch / "outputs.npz")
        (values,) = np.load(self.scratch / "outputs.npz").values()
        return values.reshape(len(values), -1)

    def quantized(self, folder):
        options = "--pipeline", "tf-int8", "--data", folder / "calibration.npz"
        result = self.convert(folder / "model.pb", *options, name="int8.mlir")
        text = result.read_text()
        self.assertIn("f = @quantized_", text)
        self.assertNotIn("f = @composite_", text)
        return result

    def test_keyword_spotting_keeps_its_accuracy(self):
        folder = CORPUS / "tensorflow/kws_dscnn"
        scores = self.outputs(self.quantized(folder), folder / "labelled.npz")
        labels = np.load(folder / "labelled.npz")["y"]
        self.assertGreaterEqual(np.mean(scores.argmax(axis=1) == labels), 0.905)

    def test_outputs_stay_near_the_float_models(self):
        for name, least in LEAST_SQNR.items():
            with self.subTest(name):
                folder = CORPUS / "tensorflow" / name
                data = folder / "evaluation.npz"
                exact = self.outputs(folder / "float.tflite", data)
                noise = self.outputs(self.quantized(folder), data) - exact
                self.assertGreater(10 * np.log10(np.sum(exact**2) / np.sum(noise**2)), least)
