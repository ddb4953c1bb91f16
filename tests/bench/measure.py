"""Times commands and actions in the window, and samples their memory."""

import contextlib
import json
import os
import resource
import select
import signal
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

Word = str | int | float | Path
CAP_SECONDS = 30
SAMPLING_SECONDS = 0.002


class Failure(Exception):
    """A row could not be measured."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    mib: float | None = None
    # The run was stopped at this time, so the real one is greater.
    is_capped: bool = False


def family_total(pid: int, amount: Callable[[int], float]) -> float:
    """A sum over a process and its descendants."""
    total = 0.0
    with contextlib.suppress(OSError, IndexError):  # It may end meanwhile.
        total += amount(pid)
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(family_total(int(child), amount) for child in children.read_text().split())
    return total


def own_mib(pid: int, kind: str = "Pss") -> float:
    """By default the proportional set size, so that shared pages count once."""
    figures = Path(f"/proc/{pid}/smaps_rollup").read_text()
    return int(figures.split(f"\n{kind}:")[1].split()[0]) / 1024


def own_cpu_seconds(pid: int) -> float:
    return time.clock_gettime(~pid << 3 | 2)  # What Linux's clock_getcpuclockid gives.


@contextlib.contextmanager
def started(words: tuple[Word, ...], **streams: object) -> Iterator[subprocess.Popen[str]]:
    """Ends the process and all that it started when the block is left."""
    process = subprocess.Popen(  # type: ignore[call-overload]
        [str(word) for word in words], text=True, start_new_session=True, **streams
    )
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def once(*words: Word, with_memory: bool = False, cpu: bool = False) -> Cost:
    """One whole process. Its standard error goes to a file."""
    clock = children_cpu_seconds if cpu else time.perf_counter
    with tempfile.TemporaryFile() as errors:
        start, deadline, peak = clock(), time.perf_counter() + CAP_SECONDS, 0.0
        with started(words, stdout=subprocess.DEVNULL, stderr=errors) as process:
            while process.poll() is None:
                if time.perf_counter() > deadline:
                    return Cost(CAP_SECONDS, peak or None, is_capped=True)
                if with_memory:
                    peak = max(peak, family_total(process.pid, own_mib))
                time.sleep(SAMPLING_SECONDS)
        seconds = clock() - start
        # diff, explain and bisect exit with 1 when they find something.
        if process.returncode not in ((0, 1) if Path(str(words[0])).name == "irscope" else (0,)):
            errors.seek(0)
            message = errors.readline(300).decode(errors="replace").strip()
            raise Failure(message or f"{words[0]} ended with {process.returncode}")
    return Cost(seconds, peak or None)


def command(*words: Word) -> Cost:
    """The memory of a first run, and the median time of up to five more, within about 2 s."""
    first = once(*words, with_memory=True)
    if first.is_capped:
        return first
    runs = max(1, min(5, int(2 / first.seconds)))
    return Cost(statistics.median(once(*words).seconds for _ in range(runs)), first.mib)


@dataclass(frozen=True)
class Answer:
    """Seconds until the graph is painted and until every panel is, and the longest stall."""

    frame: float
    settled: float
    stall: float
    busy_stall: float
    step: str
    zoom: float
    # Of the window and its engines.
    cpu: float


class Window:
    """A running bench-window."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def do(self, *words: Word) -> Answer:
        assert self._process.stdin and self._process.stdout
        start = family_total(self._process.pid, own_cpu_seconds)
        print(*words, sep="\t", file=self._process.stdin, flush=True)
        if not select.select([self._process.stdout], [], [], CAP_SECONDS)[0]:
            raise Failure(f"{words[0]} took over {CAP_SECONDS} s")
        if not (line := self._process.stdout.readline()):
            raise Failure(f"the window ended at {words[0]}")
        return Answer(
            **json.loads(line), cpu=family_total(self._process.pid, own_cpu_seconds) - start
        )

    def memory_mib(self) -> float:
        """Without mapped files, such as libraries."""
        return family_total(self._process.pid, lambda pid: own_mib(pid, "Anonymous"))


@contextlib.contextmanager
def window() -> Iterator[Window]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    quiet = {**os.environ, "QT_LOGGING_RULES": "*.warning=false"}
    with started(("bench-window",), env=quiet, **pipes) as process:
        yield Window(process)
