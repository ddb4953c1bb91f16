"""explain, on what TensorFlow's converter makes of faulty and of healthy models."""

import unittest

import faulty_models
import numpy as np
from support import CORPUS, ConversionTest, irscope, run

# For each case, its first finding: kind, op, words of its message, and whether a fix needs
# retraining. A model that is float in one mode and int8 in another must get the same in both.
COSTS = {
    "norm-after-relu6": ("not-fused", "mul", "second applies ReLU6 first", True),
    "norm-after-leaky-relu": ("not-fused", "mul", "LeakyRelu stands between it and first", True),
    "norm-after-pool": ("not-fused", "mul", "stands between it and first", False),
    "negative-norm-after-pool": ("not-fused", "mul", "a negative factor", True),
    "norm-after-sum": ("not-fused", "mul", "Add has no weights", True),
    "shared-norm": ("not-fused", "mul", "second's result is also read", True),
    "shared-relu": ("not-fused", "relu6", "second's result is also read", True),
    "uneven-pad": ("not-fused", "pad", "by 1 and 1", True),
    "bias-for-each-pixel": ("not-fused", "add", "12x12x8", True),
    "dilated-depthwise": ("not-fused", "batch_to_space_nd", "computed at run time", False),
    "dilated-open-batch": ("not-fused", "batch_to_space_nd", "batch size is open", False),
    "dilated-rows": ("not-fused", "batch_to_space_nd", "computed at run time", False),
    "input-factors": ("not-fused", "mul", "differs by channel", False),
    "relu-after-concat": ("not-fused", "relu", "Concatenation cannot apply", False),
    "sine-island": ("float-island", "sin", "does not quantize Sin", None),
    "long-island": ("float-island", "elu", "Elu or Cos", True),
    "mild-requantize": ("requantize", "quantize", "Tanh's result sets it", False),
    "there-and-back": ("redundant-transpose", "transpose", "could cancel", False),
    "recurrence": ("unrolled-loop", "fully_connected", "the same weights", False),
    "iteration": ("unrolled-loop", "sin", "12 times", False),
    "flex": ("flex-op", "custom", "Erf", False),
    "custom": ("custom-op", "custom", "BesselI0e", False),
}
OUTLIER = ("wide-range", "conv_2d", "Channel 7 sets that range", False)
FAULTS = {
    "concat-with-softmax": ("requantize", "quantize", "large's result sets it", False),
    "concat-after-reshapes": ("requantize", "quantize", "large's result sets it", False),
    "concat-of-layers": ("wide-range", "concatenation", "large's result sets", False),
    "outlier-into-conv": OUTLIER,
    "outlier-through-pool": OUTLIER,
    "outlier-through-mean": OUTLIER,
    "outlier-through-add": OUTLIER,
    "outlier-into-mul": OUTLIER,
    "outlier-into-sum": OUTLIER,
    "outlier-at-output": OUTLIER,
    "mild-outlier": OUTLIER,
    "outlier-in-rows": ("wide-range", "fully_connected", "Channel 7", False),
    "mul-makes-outlier": ("wide-range", "mul", "Its constant sets", False),
    "masked-softmax": ("wide-range", "add", "too coarse", False),
    "large-offset": ("wide-range", "add", "a single level", False),
    "per-tensor-conv": ("few-levels", "conv_2d", "Channel 2", False),
    "large-input-weights": ("few-levels", "fully_connected", "input channel 3", False),
    "overflowing-bias": ("bias-overflow", "conv_2d", "channel 3", False),
    "cut-off-bias": ("bias-overflow", "fully_connected", "cut off", False),
}
HARMLESS = {"dead-channel", "roomy-bias", "long-sum"}


class FindingsTest(ConversionTest):
    def converted(self, name, mode):
        path = self.scratch / f"{name}.{mode}.tflite"
        path.write_bytes(faulty_models.convert(faulty_models.CASES[name], mode))
        return path

    def test_each_faulty_model_gets_its_answer_first(self):
        self.assertEqual(set(faulty_models.CASES), {*COSTS, *FAULTS, *HARMLESS})
        for name, (kind, op, words, retrains) in (COSTS | FAULTS).items():
            for mode in faulty_models.CASES[name].modes:
                with self.subTest(name, mode=mode):
                    answer = irscope("explain", self.converted(name, mode), status=name in FAULTS)
                    first = answer["findings"][0]
                    self.assertEqual(first["kind"], kind)
                    self.assertEqual(first["severity"], "fault" if name in FAULTS else "cost")
                    self.assertEqual(first["op"]["kind"], "tfl." + op)
                    self.assertIn(words, first["message"])
                    self.assertEqual(first["needs_retraining"], retrains)

    def test_what_only_looks_wrong_is_harmless(self):
        for name in sorted(HARMLESS):
            with self.subTest(name):
                findings = irscope("explain", self.converted(name, "int8"))["findings"]
                self.assertLessEqual({each["severity"] for each in findings}, {"harmless"})

    def test_only_models_that_tflite_rejects_have_faults(self):
        healthy = [*CORPUS.glob("tensorflow/*/*.tflite"), *CORPUS.glob("cases/*/fixed.tflite")]
        for path in [*healthy, *CORPUS.glob("tflite/*.tflite")]:
            with self.subTest(path):
                rejected = path.stem in ("person_detect", "schema_v2")
                findings = irscope("explain", path, status=rejected)["findings"]
                faults = {each["kind"] for each in findings if each["severity"] == "fault"}
                self.assertEqual(faults, {"rejected"} if rejected else set())

    def test_an_offer_removes_its_finding_and_keeps_the_results(self):
        source = CORPUS / "tensorflow/unet/model.pb"
        left = self.convert(source, "--pipeline", "float", "--disable", "find-dilated-conv")
        offers = [each for each in irscope("explain", left)["findings"] if "offer" in each]
        self.assertEqual(offers[0]["rewrite"], "find-dilated-conv")
        fixed = self.convert(left, "--pipeline", offers[0]["offer"]["append"], name="fixed.tflite")
        self.assertEqual(irscope("explain", fixed)["findings"], [])
        samples = np.load(source.with_name("io.npz"))["input"][:2]
        np.testing.assert_allclose(run(fixed, samples), run(left, samples), atol=1e-5)


if __name__ == "__main__":
    unittest.main()
