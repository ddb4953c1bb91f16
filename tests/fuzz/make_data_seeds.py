"""Writes small .npy, .npz, PNG and JPEG files of every kind into a folder."""

import struct
import sys
import zipfile
import zlib
from pathlib import Path


def npy(
    descr: str, shape: tuple[int, ...], data: bytes, version: int = 1, fortran: bool = False
) -> bytes:
    header = f"{{'descr': {descr}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n".encode()
    size = struct.pack("<H" if version == 1 else "<I", len(header))
    return b"\x93NUMPY" + bytes([version, 0]) + size + header + data


def png(colour: int, depth: int, row: bytes) -> bytes:
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", 2, 3, depth, colour, 0, 0, 0))]
    chunks += [(b"IDAT", zlib.compress((b"\0" + row) * 3)), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks
    )


def grey_jpeg() -> bytes:
    one_code = bytes([1] + [0] * 16)
    segments = [
        (0xDB, bytes([0] + [1] * 64)),
        (0xC0, struct.pack(">BHHBBBB", 8, 5, 7, 1, 1, 0x11, 0)),
        (0xC4, b"\x00" + one_code + b"\x10" + one_code),
        (0xDA, bytes([1, 1, 0, 0, 63, 0])),
    ]
    body = b"".join(struct.pack(">BBH", 0xFF, mark, len(raw) + 2) + raw for mark, raw in segments)
    return b"\xff\xd8" + body + b"\x3f\xff\xd9"


ARRAYS = {
    "x": npy("'<f4'", (2, 2, 3, 3), struct.pack("<36f", *range(36))),
    "y": npy("'<i8'", (2,), struct.pack("<2q", 1, 0)),
    "a": npy("'>f8'", (2, 2, 3), struct.pack(">12d", *range(12)), 2, fortran=True),
    "b": npy("'|b1'", (2,), b"\1\0"),
    "one-hot": npy("'|u1'", (2, 3), bytes([0, 1, 0, 1, 0, 0])),
    "planes": npy("'|i1'", (1, 4, 4), bytes(range(16))),
    "scalar": npy("'<f2'", (), b"\0\x3c"),
    "empty": npy("'<c8'", (0, 3), b""),
    "bytes": npy("'|S3'", (2,), b"abcd\0\0"),
    "text": npy("'>U2'", (2, 1), "aé語\0".encode("utf-32-be"), 3, fortran=True),
    "records": npy("[('a', '<i2')]", (1,), b"\1\0"),
}
ARCHIVES = [
    {"x": "x", "y": "y"},
    {"a": "a", "b": "b", "y": "one-hot"},
    {"x": "text", "other": "records", "y": "scalar"},
]


def main(folder: Path) -> None:
    for name, content in ARRAYS.items():
        (folder / f"{name}.npy").write_bytes(content)
    for index, entries in enumerate(ARCHIVES):
        for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            with zipfile.ZipFile(folder / f"{index}-{method}.npz", "w", method) as archive:
                for name, array in entries.items():
                    with archive.open(f"{name}.npy", "w", force_zip64=index == 0) as entry:
                        entry.write(ARRAYS[array])
    (folder / "colour.png").write_bytes(png(2, 8, bytes(range(6))))
    (folder / "grey.png").write_bytes(png(4, 16, bytes(range(8))))
    (folder / "grey.jpg").write_bytes(grey_jpeg())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
