"""The table of irscope beside its peers."""

import re
import statistics
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import actions
import shapes
from inputs import Inputs
from measure import Answer, Cost, Word, command, once, window
from peers import Peers
from tables import Line, memory_text, time_text

HEADER = ("Work", "irscope", "Peer", "Its time", "Ratio", "Goal", "Met")
UPSTREAM_PIPELINE = (
    "convert-elementwise-to-linalg,linalg-fuse-elementwise-ops,canonicalize,cse,"
    "one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-affine-loops,"
    "canonicalize,lower-affine,convert-scf-to-cf,canonicalize,cse,convert-to-llvm,"
    "reconcile-unrealized-casts"
)
SHAPE_TITLES = {
    "unet": "U-Net",
    "wide": "one wide layer",
    "functions": "1,000 functions",
    "regions": "regions 50 deep",
    "irregular": "no two blocks alike",
}


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    ours: Callable[[], Cost]
    peer: str = ""
    theirs: Callable[[], Cost | None] = lambda: None
    # How many times faster, how many times less memory, and the most seconds.
    faster: float | None = None
    smaller: float | None = None
    within: float | None = None

    def cells(self) -> list[str]:
        ours, theirs = self.ours(), self.theirs()
        goals, ratios, verdicts = [], [], []
        if self.faster:
            goals.append(f"{self.faster:g}×")
        if self.smaller:
            goals.append(f"1/{self.smaller:g} of the memory")
        if self.within:
            goals.append(time_text(self.within))
            verdicts.append(ours.seconds <= self.within)
        if theirs:
            ratio = theirs.seconds / ours.seconds
            ratios.append(f"{'over ' * theirs.is_capped}{ratio:.{int(ratio < 10)}f}×")
            if self.faster:
                verdicts.append(ratio >= self.faster)
            if self.smaller and theirs.mib and ours.mib:
                ratios.append(f"1/{theirs.mib / ours.mib:.1f}")
                verdicts.append(theirs.mib / ours.mib >= self.smaller)
        is_judged = verdicts and (theirs or not self.faster)
        met = "**no**" if not all(verdicts) else "yes" if is_judged else ""
        peer = [self.peer, self._text(theirs)] if theirs else ["", ""]
        return [self._text(ours), *peer, ", ".join(ratios), ", ".join(goals), met]

    def _text(self, cost: Cost) -> str:
        memory = (
            f", {memory_text(cost.mib)}" if (self.smaller or not self.faster) and cost.mib else ""
        )
        return "over " * cost.is_capped + time_text(cost.seconds) + memory


@cache
def irscope(*words: Word) -> Cost:
    return command("irscope", *words)


def opened(model: Path) -> Cost:
    return irscope(model, "--size", "1600x1000", "--screenshot", "out.png")


def opening_rows(inputs: Inputs, peers: Peers) -> Iterator[Row]:
    def row(name: str, title: str, model: Path, key: str = "open_s", **goals: float) -> Row:
        peer = "Netron, cold" if key == "cold_s" else "Netron, running"
        ours, theirs = partial(opened, model), partial(peers.netron, model, key)
        return Row(f"open-{name}", f"Open {title}", ours, peer, theirs, **goals)

    for name, title in (
        ("mobilenet_v2", "MobileNetV2, 65 ops"),
        ("nasnet_mobile", "NASNet, 571 ops"),
    ):
        yield row(f"{name}-cold", title, inputs.ladder(name), "cold_s", faster=5)
        yield row(name, title, inputs.ladder(name), faster=2)
    yield row("2k", "2,000 ops", inputs.ladder("transformer_2k_local_mask"), faster=10)
    yield row("2k-mask", "2,000 ops with a shared mask", inputs.ladder("transformer_2k"), faster=10)
    for shape in shapes.SHAPES:
        yield row(shape, f"2,000 ops: {SHAPE_TITLES[shape]}", inputs.shape(shape, 2000), faster=10)
    for size in 10, 50:
        model = inputs.ladder(f"transformer_{size}k")
        ours, theirs = partial(opened, model), partial(peers.explorer, model)
        title = f"Open {size},000 ops, all laid out"
        yield Row(f"open-{size}k", title, ours, "Model Explorer, collapsed", theirs, 4, 4)
    yield row("1gb", "1 GiB of weights", inputs.ladder("weights_1gb"), faster=20, smaller=10)


def window_rows(inputs: Inputs, peers: Peers) -> Iterator[Row]:
    def zoom(model: Path) -> Cost:
        with window() as driver:
            driver.do("open", model)
            sweeps = [[each.frame for each in actions.zooms(driver)] for _ in range(3)]
            return Cost(max(map(statistics.median, zip(*sweeps, strict=False))))

    def median_of(action: Callable[..., list[Answer]], model: Path, count: int) -> Cost:
        with window() as driver:
            driver.do("open", model, "float")
            return Cost(actions.median_frame(action(driver, count)))

    def state_in_netron(model: Path) -> Cost | None:
        return peers.netron(
            inputs.converted(f"{model.stem}_float.tflite", model, "--pipeline=float")
        )

    for size in 2, 10, 50:
        model = inputs.ladder(f"transformer_{size}k")
        title = f"Zoom {size},000 ops, a frame at the slowest zoom"
        # Netron does not open the larger ones within the cap.
        theirs = partial(peers.netron, inputs.ladder("transformer_2k"), "zoom_frame_s")
        peer = "Netron" if size == 2 else "Netron, on 2,000 ops"
        yield Row(f"zoom-{size}k", title, partial(zoom, model), peer, theirs, 20, within=0.016)
    model = inputs.ladder("transformer_2k")
    ours, theirs = partial(median_of, actions.steps, model, 40), partial(state_in_netron, model)
    title = "Step at 2,000 ops, key to frame"
    yield Row("step-2k", title, ours, "Netron, opening that state", theirs, 20, within=0.05)
    ours = partial(median_of, actions.steps, inputs.saved_model, 40)
    theirs = partial(peers.netron, inputs.ladder("mobilenet_v2"))
    title = "Step in MobileNetV2, key to frame"
    yield Row("step-mobilenet", title, ours, "Netron, opening that state", theirs, 20)
    ours = partial(median_of, actions.toggles, inputs.saved_model, 10)
    title = "Toggle a rewrite on MobileNetV2"
    yield Row(
        "toggle", title, ours, "TensorFlow, converting", lambda: peers.tensorflow("float"), 20
    )


def inference(model: Path) -> Cost:
    words = ["bench-inference", str(model), "--threads=2"]
    output = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    return Cost(float(re.findall(r"median (\S+) ms", output)[0]) / 1000)


def mobilenet_rows(inputs: Inputs, peers: Peers) -> Iterator[Row]:
    def run(subcommand: str, pipeline: str, *words: Word) -> Callable[[], Cost]:
        source = inputs.saved_model, "--pipeline", pipeline, "--data", inputs.images()
        return partial(irscope, subcommand, *source, *words)

    output = "-o", "out.tflite"
    for mode, title in ("float", "float"), ("int8", "int8, 100 samples"):
        ours, theirs = run("convert", mode, *output), partial(peers.tensorflow, mode)
        title = f"Convert MobileNetV2 to {title}"
        yield Row(f"convert-{mode}", title, ours, "TensorFlow", theirs, 10, 2)
    ours, theirs = run("convert", "int8-tuned", *output), partial(peers.tensorflow, "int8")
    yield Row("convert-tuned", "The same to `int8-tuned`", ours, "TensorFlow, plain int8", theirs)

    debugger = "QuantizationDebugger", partial(peers.tensorflow, "debugger", "run_only_s")
    floats, data = inputs.ladder("mobilenet_v2"), ("--data", inputs.images())
    pair = (
        floats,
        inputs.converted("mobilenet_v2_all_int8.tflite", floats, "--pipeline=int8", *data),
    )
    ours = partial(irscope, "compare", *pair, *data, "--samples=1")
    yield Row("compare-errors", "Each tensor's error, 100 samples", ours, *debugger, 3)
    ours = partial(irscope, "compare", *pair, *data, "--samples=16")
    yield Row("compare-ranking", "The same, and rank the causes on 16", ours, *debugger, 0.5)

    # With random weights, TFLite's exact int8 kernel aborts at the final softmax.
    quantize = "--pipeline=int8", *data, "--fix=float@#64"
    integers = inputs.converted("mobilenet_v2_int8.tflite", floats, *quantize)
    for mode, model, kernels, peer, goal in (
        ("float", floats, "xnnpack", "TFLite, XNNPACK", 1),
        ("int8", integers, "reference", "TFLite, exact kernels", 25),
        ("int8-xnnpack", integers, "xnnpack", "TFLite, XNNPACK", None),
    ):
        title = f"Run MobileNetV2 in {mode.split('-')[0]}, 2 threads"
        ours, theirs = partial(inference, model), partial(peers.tflite, model, kernels)
        yield Row(f"run-{mode}", title, ours, peer, theirs, goal)

    yield Row("explain", "`explain` MobileNetV2 in int8", run("explain", "int8"))
    yield Row("bisect", "`bisect` its `float` pipeline, 16 samples", run("bisect", "float"))
    ours = run("render", "float", "-o", "out.html")
    yield Row("page", "That timeline as an HTML page", ours)


def compiler_rows(inputs: Inputs, peers: Peers, dump: Path | None) -> Iterator[Row]:
    loops, pipeline = inputs.loops(250), f"-pass-pipeline=builtin.module({UPSTREAM_PIPELINE})"
    ours = partial(irscope, "steps", loops, "--pipeline", UPSTREAM_PIPELINE)
    theirs = partial(once, "mlir-opt-22", loops, pipeline, "-mlir-print-ir-after-all")
    title = "Record 13 upstream passes on 250 functions"
    yield Row("record", title, ours, "`mlir-opt`, printing to a file", theirs, 2)

    text = inputs.shape_text("irregular", 10_000)
    ours = partial(command, "irscope-opt", text, "-tfl-optimize")
    theirs = partial(peers.reference_opt, text, "-tfl-optimize")
    title = "`irscope-opt -tfl-optimize`, 10,000 ops"
    yield Row("opt", title, ours, "TensorFlow's own pass", theirs, 2)

    for name, title in ("transformer_50k", "50,000 ops"), ("weights_1gb", "1 GiB of weights"):
        ours = partial(irscope, "explain", inputs.ladder(name))
        yield Row(f"explain-{name}", f"`explain` {title}", ours)

    if dump:
        files = sorted(dump.rglob("*.mlir"))
        cat = "`cat` of its files", cache(lambda: Cost(command("cat", *files).seconds))
        ours = partial(irscope, "render", dump, "--step=0", "-o", "out.svg")
        yield Row("dump-first", "TensorFlow's dump of MobileNetV2: first graph", ours, *cat)
        yield Row("dump-all", "Its whole timeline", partial(irscope, "steps", dump), *cat)


def lines(inputs: Inputs, peers: Peers, dump: Path | None) -> Iterator[Line]:
    for rows in (
        opening_rows(inputs, peers),
        window_rows(inputs, peers),
        mobilenet_rows(inputs, peers),
        compiler_rows(inputs, peers, dump),
    ):
        for row in rows:
            yield Line(row.name, row.title, row.cells)
