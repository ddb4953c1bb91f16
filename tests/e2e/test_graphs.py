"""The converter's end-to-end graphs give the ops that their checks list.

Each file's RUN line has flags of `tf_tfl_translate`, which `options_for` turns into irscope's.
"""

import os
import re
import shlex
import subprocess
import unittest
from collections import Counter

import tensorflow as tf
from support import SHARED, ConversionTest, irscope

DATA = SHARED / "conformance/data"
NOT_COUNTED = {"tfl.pseudo_const", "tfl.pseudo_qconst", "tfl.no_value", "tfl.yield"}
SPELLINGS = {"tf.If": "tfl.if"}


class Run:
    """One RUN line, and the lines that it checks."""

    def __init__(self, graph, line):
        self.graph = graph
        words = shlex.split(line.replace("%s", str(graph)))
        self.fails = words[0] == "not"
        self.flags = dict(word.lstrip("-").partition("=")[::2] for word in words if word[0] == "-")
        prefix = self.flags.get("check-prefix", "CHECK")
        self.checks = "\n".join(re.findall(rf"^# {prefix}[-A-Z]*:(.*)", graph.read_text(), re.M))

    def listed_ops(self):
        if "output-mlir" in self.flags:
            kinds = re.findall(r'\btfl\.\w+|(?<=")tf\.\w+', self.checks)
            return Counter(SPELLINGS.get(kind, kind) for kind in kinds if kind not in NOT_COUNTED)
        # A flatbuffer's text leaves out the code of ADD, which is 0.
        codes = re.search(r"operator_codes: \[(.*?)\]", self.checks, re.S)[1].split("{")[1:]
        names = [re.search(r" builtin_code: (\w+)|$", code)[1] or "ADD" for code in codes]
        return Counter(f"tfl.{name.lower()}" for name in names)


def runs_in(folder):
    for graph in sorted(folder.glob("*.pbtxt")):
        lines = "\n".join(re.findall(r"^# RUN:(.*)", graph.read_text(), re.M))
        for line in lines.replace("\\\n", " ").splitlines():
            yield Run(graph, line)


def pipeline_for(flags):
    passes = ["float"]
    if "tf-custom-opdefs" in flags:
        passes.append("tfl-raise-custom-ops")
    if "quant-stats" in flags:
        passes.append(f"quant-import-stats{{stats-file={flags['quant-stats']}}}")
    if "tf-inference-type" in flags:
        signed = str(flags["tf-inference-type"] == "DT_QINT8").lower()
        lows, highs = (flags[f"tf-input-{end}-values"].split(",") for end in ("min", "max"))
        ranges = ",".join(map("|".join, zip(lows, highs, strict=True)))
        passes.append(f"tfl-prepare-quantize{{quantize-signed={signed} input-ranges={ranges}}}")
        passes += ["tfl-quantize", "tfl-post-quantize"]
    return ",".join(passes)


def options_for(run):
    flags = run.flags
    options = ["--inputs", flags["tf-input-arrays"], "--outputs", flags["tf-output-arrays"]]
    names, shapes = flags["tf-input-arrays"].split(","), flags["tf-input-shapes"].split(":")
    for name, shape in zip(names, shapes, strict=True):
        options += ["--input-shape", f"{name}={shape.replace(',', 'x').replace('-1', '?')}"]
    if "tf-debug-info" in flags:
        options += ["--debug-info", flags["tf-debug-info"]]
    if flags.get("tf-upgrade-legacy") == "false":
        options += ["--disable", "tf-functionalize-control-flow"]
    options += ["--pipeline", pipeline_for(flags)]
    if "unfold_batchmatmul" in flags:
        steps = irscope("steps", run.graph, *options)["steps"]
        (index,) = (step["index"] for step in steps if step["pass"].startswith("tfl-prepare-tf"))
        options += ["--set", f"{index}.unfold_batchmatmul={flags['unfold_batchmatmul']}"]
    return options


class GraphsTest(ConversionTest):
    def error_of(self, run):
        command = ["convert", run.graph, *options_for(run), "-o", self.scratch / "out.tflite"]
        done = subprocess.run([os.environ["IRSCOPE"], *command], capture_output=True, text=True)
        self.assertEqual(done.returncode, 2, done.stderr)
        return done.stderr

    def test_ops_and_scales(self):
        runs = [run for run in runs_in(DATA / "end2end") if not run.fails]
        self.assertTrue(runs)
        for run in runs:
            with self.subTest(run.graph.name):
                options = options_for(run)
                found = Counter(irscope("inspect", run.graph, *options)["op_counts"])
                listed = run.listed_ops()
                if "tfl.if" in listed:
                    # The checks skip the conditions, and irscope folds a branch of constants.
                    text = self.convert(run.graph, *options, name="out.mlir").read_text()
                    folded = len(re.findall(r'\{\n.* arith.constant .*\n *"tfl.yield"', text))
                    self.assertEqual((listed - found).total(), folded)
                    self.assertEqual((found - listed).total(), listed["tfl.if"])
                else:
                    self.assertEqual(found, listed)
                text = self.convert(run.graph, *options, name="out.mlir").read_text()
                for quantized in re.findall(r"!quant.uniform<[^>\n]*>[^>\s]*", run.checks):
                    self.assertIn(quantized.rstrip(","), text)
                model = self.convert(run.graph, *options)
                if "tfl.custom_tf" not in listed:
                    tf.lite.Interpreter(str(model)).allocate_tensors()

    def test_refusals(self):
        runs = [run for run in runs_in(DATA / "end2end") if run.fails]
        self.assertTrue(runs)
        for run in runs:
            with self.subTest(run.graph.name):
                is_old = "Control Flow V1" in run.checks
                culprit = "tf_executor.graph" if is_old else "StatefulPartitionedCall"
                self.assertIn(culprit, self.error_of(run))
                if run.flags.pop("tf-upgrade-legacy", None):
                    found = irscope("inspect", run.graph, *options_for(run))["op_counts"]
                    self.assertIn("tfl.if", found)

    def test_python_lines(self):
        runs = list(runs_in(DATA / "debuginfo"))
        self.assertTrue(runs)
        for run in runs:
            with self.subTest(run.graph.name):
                lines = re.compile(r"\S+\.py:\d+")
                self.assertEqual(lines.findall(self.error_of(run)), lines.findall(run.checks))


if __name__ == "__main__":
    unittest.main()
