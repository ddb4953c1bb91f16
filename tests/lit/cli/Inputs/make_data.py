"""Writes small data files into the folder given, with no package but Python's own."""

import struct
import sys
import zipfile
import zlib
from pathlib import Path


def npy(descr, shape, data, fortran=False):
    header = repr({"descr": descr, "fortran_order": fortran, "shape": shape}).encode() + b"\n"
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + data


def png(path, width, colour_type, depth, row, palette=b""):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, 1, depth, colour_type, 0, 0, 0))
        + (chunk(b"PLTE", palette) if palette else b"")
        + chunk(b"IDAT", zlib.compress(b"\0" + bytes(row)))
        + chunk(b"IEND", b"")
    )


def main(out):
    # The rows are (1, 0, 0, 0) and (0, 0, 0, 1).
    x = npy(">f8", (2, 4), struct.pack(">8d", 1, 0, 0, 0, 0, 0, 0, 1), fortran=True)
    (out / "x.npy").write_bytes(x)
    with zipfile.ZipFile(out / "labelled.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("x.npy", x)
        archive.writestr("y.npy", npy("|u1", (2,), bytes([1, 0])))
    with zipfile.ZipFile(out / "mislabelled.npz", "w") as archive:
        archive.writestr("x.npy", x)
        archive.writestr("y.npy", npy("|u1", (3,), bytes([1, 0, 1])))
    with zipfile.ZipFile(out / "twice-labelled.npz", "w") as archive:
        archive.writestr("x.npy", x)
        archive.writestr("y.npy", npy("|u1", (4,), bytes([1, 0, 1, 0])))

    png(out / "images/10/alpha.PNG", 1, 6, 8, [10, 20, 30, 0])
    png(out / "images/10/deep.png", 1, 2, 16, [1, 1, 100, 100, 200, 200])
    png(out / "images/2/grey.png", 1, 0, 8, [77])
    png(out / "images/2/more/palette.png", 1, 3, 8, [1], palette=bytes([0, 0, 0, 4, 5, 6]))
    (out / "images/2/notes.txt").write_text("skipped")
    (out / "images/2/._grey.png").write_text("skipped")
    png(out / "wide.png", 3, 0, 8, [0, 90, 240])
    png(out / "wider.png", 6, 0, 8, [0, 0, 60, 120, 240, 240])
    png(out / "damaged/a.png", 1, 0, 8, [1])
    (out / "damaged/b.png").write_bytes((out / "damaged/a.png").read_bytes()[:45])


main(Path(sys.argv[1]))
