"""The tables of what ten times the input costs, of stalls, and of memory over a long run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import actions
import shapes
from inputs import Inputs
from measure import Cost, Word, once, window
from ratios import UPSTREAM_PIPELINE
from tables import Line, memory_text, time_text

COMMAND_HEADER = ("Command", "Ten times the", "Time", "Growth", "Memory", "Growth", "Met")
WINDOW_HEADER = ("Action", "Ten times the", "Time", "Growth", "Longest stall", "Met")
LONG_RUN_HEADER = ("Steps and toggles", *map(str, range(200, 1001, 200)), "Met")
OPS = 2000, 20_000
ELEMENTS = 10_000_000, 100_000_000
MOST_GROWTH = 12
# From here on, the time is measured again without sampling the memory.
DOUBTFUL_GROWTH = 10
MOST_STALL_SECONDS = 0.05
# A ratio to less than a frame is noise.
LEAST_SECONDS = 0.016
TOURS = {"ops": ("float", actions.GRAPH_TOUR), "weights": ("dynamic", actions.TENSOR_TOUR)}


@dataclass(frozen=True)
class Growth:
    what: str
    small: Cost
    large: Cost

    @property
    def time(self) -> float:
        return self.large.seconds / max(self.small.seconds, LEAST_SECONDS)

    @property
    def memory(self) -> float:
        return (self.large.mib or 1) / (self.small.mib or 1)

    def cells(self) -> list[str]:
        large = "over " * self.large.is_capped + time_text(self.large.seconds)
        return [self.what, f"{time_text(self.small.seconds)} → {large}", f"{self.time:.1f}×"]


def verdict(is_met: bool) -> str:
    return "yes" if is_met else "**no**"


@dataclass(frozen=True, eq=False)
class Scaling:
    """Where an action is tried on several shapes of model, its line has the worst."""

    inputs: Inputs
    shapes: tuple[str, ...]
    cpu: bool

    def _grow(
        self, what: str, sizes: tuple[int, int], words: Callable[[int], list[Word]]
    ) -> Growth:
        costs = [once(*words(size), with_memory=True, cpu=self.cpu) for size in sizes]
        growth = Growth(what, *costs)
        if growth.time < DOUBTFUL_GROWTH or growth.large.is_capped:
            return growth
        # Sampling takes a core from a large process, and less from a small one.
        unsampled = (
            Cost(min(once(*words(size), cpu=self.cpu).seconds for _ in range(2)), cost.mib)
            for size, cost in zip(sizes, costs, strict=True)
        )
        return Growth(what, *unsampled)

    @staticmethod
    def _command_cells(growths: list[Growth]) -> list[str]:
        slowest = max(growths, key=lambda each: each.time)
        largest = max(growths, key=lambda each: each.memory)
        memory = f"{largest.small.mib or 0:,.0f} → {memory_text(largest.large.mib or 0)}"
        is_met = max(slowest.time, largest.memory) <= MOST_GROWTH and not slowest.large.is_capped
        return [*slowest.cells(), memory, f"{largest.memory:.1f}×", verdict(is_met)]

    @staticmethod
    def _words(template: str, **files: Callable[[], Word]) -> list[Word]:
        """Words in capitals stand for files."""
        words = [files[word]() if word in files else word for word in template.split()]
        return words if words[0] == "irscope-opt" else ["irscope", *words]

    def _by_ops(self, template: str) -> list[str]:
        def words(shape: str, ops: int) -> list[Word]:
            model = partial(self.inputs.shape, shape, ops)
            text = partial(self.inputs.shape_text, shape, ops)
            data = partial(self.inputs.samples, 4, shapes.WIDTH)
            return self._words(template, MODEL=model, TEXT=text, DATA=data)

        return self._command_cells(
            [self._grow(f"ops ({shape})", OPS, partial(words, shape)) for shape in self.shapes]
        )

    def _by_weights(self, template: str) -> list[str]:
        def words(elements: int) -> list[Word]:
            data = partial(self.inputs.samples, 4, 10_000)
            return self._words(template, MODEL=partial(self.inputs.heavy, elements), DATA=data)

        return self._command_cells([self._grow("weights", ELEMENTS, words)])

    def _by_samples(self, template: str) -> list[str]:
        def words(count: int) -> list[Word]:
            model = partial(self.inputs.ladder, "mobilenet_v2")
            return self._words(template, MODEL=model, DATA=partial(self.inputs.images, count))

        return self._command_cells([self._grow("samples", (20, 200), words)])

    def _by_steps(self, template: str) -> list[str]:
        def words(count: int) -> list[Word]:
            passes = f"{UPSTREAM_PIPELINE}{',canonicalize' * (count - 13)}"
            return self._words(
                template, MODEL=partial(self.inputs.loops, 20), PASSES=lambda: passes
            )

        return self._command_cells([self._grow("steps", (20, 200), words)])

    def command_lines(self) -> Iterator[Line]:
        int8 = "MODEL --pipeline int8 --data DATA"
        for axis, measure, name, template in (
            ("ops", self._by_ops, "inspect", "inspect MODEL --ops"),
            ("ops", self._by_ops, "steps", "steps MODEL --pipeline float --rewrites"),
            ("ops", self._by_ops, "diff", "diff MODEL TEXT"),
            ("ops", self._by_ops, "explain", "explain MODEL"),
            ("ops", self._by_ops, "convert", f"convert {int8} -o out.tflite"),
            ("ops", self._by_ops, "render", "render MODEL -o out.svg"),
            ("ops", self._by_ops, "run", "run MODEL --data DATA"),
            ("ops", self._by_ops, "compare", f"compare {int8}"),
            ("ops", self._by_ops, "bisect", "bisect MODEL --pipeline float --data DATA"),
            ("ops", self._by_ops, "opt", "irscope-opt TEXT -tfl-optimize"),
            ("weights", self._by_weights, "inspect", "inspect MODEL --tensor kernel"),
            ("weights", self._by_weights, "explain", "explain MODEL"),
            ("weights", self._by_weights, "convert", f"convert {int8} -o out.tflite"),
            ("weights", self._by_weights, "compare", f"compare {int8}"),
            ("samples", self._by_samples, "run", "run MODEL --data DATA"),
            ("samples", self._by_samples, "convert", f"convert {int8} -o out.tflite"),
            ("samples", self._by_samples, "compare", f"compare {int8} --samples 1"),
            ("steps", self._by_steps, "steps", "steps MODEL --pipeline PASSES"),
            ("steps", self._by_steps, "page", "render MODEL --pipeline PASSES -o out.html"),
        ):
            yield Line(f"scale-{axis}-{name}", f"`{template}`", partial(measure, template))

    @cache  # noqa: B019 (there is one for the whole run)
    def _toured(self, axis: str, model: Path) -> dict[str, tuple[Cost, float]]:
        """Each action's slowest part, and the longest stall during it or soon after."""
        pipeline, tour = TOURS[axis]
        tour = {"open": lambda driver: [driver.do("open", model, pipeline)], **tour}
        results = {}
        with window() as driver:
            for name, action in tour.items():
                answers = action(driver)
                seconds = max(each.cpu if self.cpu else each.settled for each in answers)
                cost = Cost(seconds, driver.memory_mib())
                answers.append(driver.do("rest", actions.REST_SECONDS))
                stalls = [each.busy_stall if self.cpu else each.stall for each in answers]
                results[name] = cost, max(stalls)
        return results

    def _window_cells(self, axis: str, name: str) -> list[str]:
        if axis == "weights":
            models = {"weights": [self.inputs.heavy(elements) for elements in ELEMENTS]}
        else:
            models = {
                f"ops ({shape})": [self.inputs.shape(shape, ops) for ops in OPS]
                for shape in self.shapes
            }
        growths, stalls = [], []
        for what, pair in models.items():
            costs, pair_stalls = zip(
                *(self._toured(axis, each)[name] for each in pair), strict=True
            )
            growths.append(Growth(what, *costs))
            stalls += pair_stalls
        slowest = max(growths, key=lambda each: each.time)
        growth = max(slowest.time, *(each.memory for each in growths))
        is_met = growth <= MOST_GROWTH and max(stalls) <= MOST_STALL_SECONDS
        return [*slowest.cells(), time_text(max(stalls)), verdict(is_met)]

    def window_lines(self) -> Iterator[Line]:
        for axis, (_, tour) in TOURS.items():
            for name in "open", *tour:
                cells = partial(self._window_cells, axis, name)
                yield Line(f"window-{axis}-{name}", name.replace("-", " ").capitalize(), cells)

    def _long_run_cells(self, model: Path) -> list[str]:
        sizes = []
        with window() as driver:
            driver.do("open", model, "float")
            for _ in range(5):
                actions.steps(driver, 180)
                actions.toggles(driver, 20)
                sizes.append(driver.memory_mib())
        return [*map(memory_text, sizes), verdict(sizes[-1] <= 1.05 * sizes[2])]

    def long_run_lines(self) -> Iterator[Line]:
        for name, title, model in (
            ("mobilenet", "MobileNetV2", self.inputs.saved_model),
            ("2k", "2,000 ops", self.inputs.ladder("transformer_2k")),
        ):
            yield Line(f"long-run-{name}", title, partial(self._long_run_cells, model))
