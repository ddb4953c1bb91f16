"""Prints Markdown tables, a line at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from measure import Failure


@dataclass(frozen=True)
class Line:
    name: str
    title: str
    measure: Callable[[], list[str]]


def time_text(seconds: float) -> str:
    if seconds < 0.1:
        return f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"
    return f"{seconds:.{2 if seconds < 10 else 1}f} s"


def memory_text(mib: float) -> str:
    return f"{mib:,.0f} MiB"


def print_table(title: str, header: Sequence[str], lines: Iterable[Line]) -> bool:
    """Returns whether every line could be measured."""
    is_whole = True
    for index, line in enumerate(lines):
        if index == 0:
            print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
        try:
            cells = line.measure()
        except Failure as failure:
            cells, is_whole = [f"failed: {failure}"], False
        print(f"| {' | '.join([line.title, *cells])} |", flush=True)
    return is_whole
