"""What a user does in the window, as sequences of bench-window's actions."""

import statistics
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from measure import Answer, Failure, Window

# Long enough for an animation, and for what waits until stepping has paused.
REST_SECONDS = 0.3
TOGGLED = "fuse-relu"
Action = Callable[[Window], list[Answer]]


def median_frame(answers: list[Answer]) -> float:
    return statistics.median(answer.frame for answer in answers)


def steps(window: Window, count: int) -> list[Answer]:
    """Back from the last state, a rewrite at a time, and forwards again."""
    last = window.do("key", "End").step
    answers = [window.do("key", key) for key in ("Left", "Right") for _ in range(count // 2)]
    if answers[0].step == last:
        raise Failure("the pipeline changes nothing")
    return answers


def toggles(window: Window, count: int) -> list[Answer]:
    window.do("key", "End")
    return [window.do(verb, TOGGLED) for _ in range(count // 2) for verb in ("disable", "enable")]


def zooms(window: Window) -> list[Answer]:
    """Each notch of the wheel from the whole graph to full size."""
    answers = [window.do("key", "F")]
    while len(answers) < 2 or answers[-2].zoom < answers[-1].zoom < 1:
        answers.append(window.do("zoom", 1))
    return answers[1:]


def each(verb: str, *arguments: str) -> Action:
    return lambda window: [window.do(verb, argument) for argument in arguments]


def twice(action: Action) -> Action:
    """The quicker answer to each part, of an action that leaves the window as it found it."""

    def run(window: Window) -> list[Answer]:
        pairs = zip(action(window), action(window), strict=True)
        return [
            replace(
                min(pair, key=lambda answer: answer.settled),
                cpu=min(answer.cpu for answer in pair),
                stall=max(answer.stall for answer in pair),
                busy_stall=max(answer.busy_stall for answer in pair),
            )
            for pair in pairs
        ]

    return run


# Every panel in turn, on a model that is open with the float preset.
GRAPH_TOUR: dict[str, Action] = {
    "zoom": zooms,
    "select": each("select", "#0", "#2"),
    "tabs": each("tab", "tensor", "quant", "history", "op"),
    "last-step": each("key", "End"),
    "step": partial(steps, count=6),
    "toggle": partial(toggles, count=2),
    "pinned-diff": each("key", "Home", "P", "End", "P"),
    "side-by-side": twice(each("key", "3", "2")),
    "groups": twice(each("key", "G", "Shift+G")),
    "text": each("key", "4", "Left", "2"),
    "findings": lambda window: [
        window.do("panel", "findings"),
        window.do("key", "Left"),
        window.do("panel", "steps"),
    ],
    "export": each("export", "out.tflite"),
    "search": each("search", "r", "relu", "op:add", "^block.*_1$"),
}
# On one large dense layer, with the dynamic preset.
TENSOR_TOUR: dict[str, Action] = {
    "tensor": lambda window: [window.do("select", "kernel"), window.do("tab", "tensor")],
    "quantized": lambda window: [window.do("key", "End"), window.do("tab", "quant")],
    "text": each("key", "4"),
}
