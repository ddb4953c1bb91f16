"""The models and samples of the benchmark. Those that it makes are kept for later runs."""

import math
import mmap
import struct
from collections.abc import Callable
from pathlib import Path

import shapes
from measure import once


class Inputs:
    def __init__(self, models: Path, scratch: Path) -> None:
        self.scratch = scratch
        self.saved_model = models
        self._models = models

    def ladder(self, name: str) -> Path:
        return self._models / f"{name}.tflite"

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        path = self.scratch / name
        if not path.exists():
            partial = self.scratch / f"partial-{name}"
            make(partial)
            partial.rename(path)
        return path

    def text(self, name: str, write: Callable[[], str]) -> Path:
        return self.made(name, lambda path: path.write_text(write()))

    def converted(self, name: str, *source: str | Path) -> Path:
        return self.made(name, lambda path: once("irscope", "convert", *source, "-o", path))

    def shape_text(self, shape: str, ops: int) -> Path:
        return self.text(f"{shape}_{ops}.mlir", lambda: shapes.model(shape, ops))

    def shape(self, shape: str, ops: int) -> Path:
        return self.converted(f"{shape}_{ops}.tflite", self.shape_text(shape, ops))

    def loops(self, functions: int) -> Path:
        return self.text(f"loops_{functions}.mlir", lambda: shapes.loops(functions))

    def heavy(self, elements: int) -> Path:
        def make(path: Path) -> None:
            text = self.text(f"heavy_{elements}.mlir", lambda: shapes.heavy(elements))
            once("irscope", "convert", text, "-o", path)
            with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as contents:
                offset = contents.find(struct.pack("<f", shapes.PLACEHOLDER))
            shapes.write_noise(path, offset, elements)

        return self.made(f"heavy_{elements}.tflite", make)

    def samples(self, *shape: int) -> Path:
        def make(path: Path) -> None:
            header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}".ljust(117)
            path.write_bytes(b"\x93NUMPY\x01\x00\x76\x00" + header.encode() + b"\n")
            shapes.write_noise(path, 128, math.prod(shape))

        return self.made(f"samples_{'x'.join(map(str, shape))}.npy", make)

    def images(self, count: int = 100) -> Path:
        return self.samples(count, 224, 224, 3)
