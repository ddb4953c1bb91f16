#!/usr/bin/env python3
"""Times irscope beside its peers, and prints the tables of docs/performance.md.

It needs a display, such as xvfb-run's. A peer whose folder is not given is left out.
"""

import argparse
import os
import signal
import sys
from fnmatch import fnmatch
from pathlib import Path

import ratios
import scaling
import shapes
from inputs import Inputs
from peers import Peers
from tables import print_table

BUILD = Path(__file__).resolve().parents[2] / "build/release"


def folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("models", type=folder, help="the size ladder, and MobileNetV2's SavedModel")
    add(
        "rows", nargs="*", default=["*"], help="names or patterns, such as 'open-*'; by default all"
    )
    add("--list", action="store_true", help="print the rows' names")
    add("--bin", type=folder, default=BUILD / "bin", help="irscope's programs")
    add("--scratch", type=Path, default=BUILD / "bench", help="keeps the generated inputs")
    add("--dump", type=folder, help="TensorFlow's dump of converting MobileNetV2")
    add("--tools", type=folder, help="the corpus's tools, which drive the peers")
    add("--netron", type=folder, help="a checkout of Netron")
    add("--model-explorer", type=folder, help="a checkout of Model Explorer")
    add("--playwright", type=folder, help="where `npm install playwright-core` was run")
    add("--tensorflow", type=folder, help="a conda environment with TensorFlow 2.19.1")
    add("--shape", action="append", choices=shapes.SHAPES, help="scale this shape; by default all")
    add("--cpu", action="store_true", help="judge growth and stalls by CPU time")
    arguments = parser.parse_intermixed_args()
    has_browser = arguments.netron or arguments.model_explorer
    if (has_browser or arguments.tensorflow) and not arguments.tools:
        parser.error("the peers need --tools")
    if has_browser and not arguments.playwright:
        parser.error("Netron and Model Explorer need --playwright")
    if arguments.model_explorer and not arguments.tensorflow:
        parser.error("Model Explorer's input is exported with --tensorflow")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    os.environ["PATH"] = f"{arguments.bin}{os.pathsep}{os.environ['PATH']}"
    arguments.scratch.mkdir(parents=True, exist_ok=True)
    os.chdir(arguments.scratch)
    inputs = Inputs(arguments.models, Path.cwd())
    peers = Peers(
        inputs,
        arguments.tools,
        arguments.netron,
        arguments.model_explorer,
        arguments.playwright,
        arguments.tensorflow,
    )
    scale = scaling.Scaling(inputs, tuple(arguments.shape or shapes.SHAPES), arguments.cpu)
    tables = [
        ("Beside the peers", ratios.HEADER, list(ratios.lines(inputs, peers, arguments.dump))),
        ("Growth of the commands", scaling.COMMAND_HEADER, list(scale.command_lines())),
        ("Growth and stalls in the window", scaling.WINDOW_HEADER, list(scale.window_lines())),
        ("Memory over a long run", scaling.LONG_RUN_HEADER, list(scale.long_run_lines())),
    ]
    names = [line.name for _, _, lines in tables for line in lines]
    for pattern in arguments.rows:
        if not any(fnmatch(name, pattern) for name in names):
            sys.exit(f"no row is called {pattern}; see --list")
    chosen = [name for name in names if any(fnmatch(name, each) for each in arguments.rows)]
    if arguments.list:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # A reader may stop early, as `head` does.
        print(*chosen, sep="\n")
        return 0
    are_whole = [
        print_table(title, header, (line for line in lines if line.name in chosen))
        for title, header, lines in tables
    ]
    return 0 if all(are_whole) else 1


if __name__ == "__main__":
    sys.exit(main())
