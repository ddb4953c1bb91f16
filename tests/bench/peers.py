"""Runs the peers through the corpus's drivers. Each is measured once in a run."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from inputs import Inputs
from measure import Cost, Failure, Word, once, started

Figures = dict[str, Any]
BROWSER_CAP_SECONDS = 30
DRIVER_CAP_SECONDS = 150


@dataclass
class Peers:
    """A peer whose folder was not given has no figures."""

    inputs: Inputs
    tools: Path | None
    netron_folder: Path | None
    explorer_folder: Path | None
    playwright_folder: Path | None
    tensorflow_folder: Path | None
    _answers: dict[tuple[Word, ...], Figures] = field(default_factory=dict)

    def _ask(self, *words: Word) -> Figures:
        if words not in self._answers:
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            with started(words, cwd=self.playwright_folder, **pipes) as process:
                try:
                    output = process.communicate(timeout=DRIVER_CAP_SECONDS)[0]
                    self._answers[words] = json.loads(output)
                except (subprocess.TimeoutExpired, json.JSONDecodeError) as error:
                    raise Failure(f"{Path(str(words[1])).name} gave no figures") from error
        return self._answers[words]

    def _browse(self, peer: str, folder: Path, model: Path, *options: str) -> Figures:
        assert self.tools
        os.environ.setdefault("CHROMIUM", shutil.which("chromium") or "chromium")
        driver = self.tools / "peers/measure_browser.mjs"
        cap = f"--cap={BROWSER_CAP_SECONDS}"
        return self._ask("node", driver, "--runs=1", cap, *options, peer, folder, model)

    @staticmethod
    def _browser_cost(figures: Figures, key: str) -> Cost:
        if key in figures:
            return Cost(figures[key], figures.get("open_peak_mib"))
        # A frame that was never reached has no lower bound.
        if figures["status"] == "timeout" and not key.endswith("frame_s"):
            return Cost(BROWSER_CAP_SECONDS, figures["peak_mib"], is_capped=True)
        raise Failure(f"{figures['peer']}: {figures['status']}")

    def netron(self, model: Path, key: str = "open_s") -> Cost | None:
        if not self.netron_folder:
            return None
        return self._browser_cost(self._browse("netron", self.netron_folder, model), key)

    def explorer(self, model: Path) -> Cost | None:
        """Collapsed, and without its parser or its drawing."""
        if not (self.explorer_folder and self.tensorflow_folder and self.tools):
            return None
        graph = self.inputs.scratch / "graphs" / f"{model.stem}.json"
        if not graph.exists():
            python = self.tensorflow_folder / "bin/python"
            exporter = self.tools / "peers/export_graphs.py"
            subprocess.run([python, exporter, graph.parent, model], capture_output=True, check=True)
        figures = self._browse("model-explorer", self.explorer_folder, graph, "--layout-only")
        return self._browser_cost(figures, "open_layout_s")

    def _job(self, model: Path, job: str) -> Figures | None:
        if not (self.tensorflow_folder and self.tools):
            return None
        python, driver = self.tensorflow_folder / "bin/python", self.tools / "time_tensorflow.py"
        figures: Figures = self._ask(python, driver, model, "--jobs", job)["jobs"][job]
        if "error" in figures:
            raise Failure(f"TensorFlow: {figures['error']}")
        return figures

    def tensorflow(self, job: str, key: str = "work_s") -> Cost | None:
        figures = self._job(self.inputs.saved_model, job)
        return Cost(figures[key], figures["peak_rss_mb"]) if figures else None

    def tflite(self, model: Path, kernels: str) -> Cost | None:
        figures = self._job(model, "latency")
        if not figures:
            return None
        times = figures["median_ms"][model.stem]
        return Cost(min(times[f"{kernels}_{threads}t"] for threads in (1, 2)) / 1000)

    def reference_opt(self, text: Path, *passes: str) -> Cost | None:
        """Without its start, which is timed on an empty module."""
        if not (self.tensorflow_folder and self.tools):
            return None
        os.environ["IRSCOPE_TF_ENV"] = str(self.tensorflow_folder)
        tool = self.tools / "tfl-reference-opt/tfl-reference-opt"
        empty = self.inputs.text("empty.mlir", lambda: "module {}\n")
        start = min(once(tool, empty, *passes).seconds for _ in range(3))
        whole = once(tool, text, *passes)
        return Cost(whole.seconds - start, is_capped=whole.is_capped)
