"""Draws each of the tour's pictures with the command above it. Needs pngquant."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import ROOT, commands_in, copy_examples


def main() -> None:
    parts = re.split(r"!\[.*\]\((.*)\)", (ROOT / "docs/tour.md").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copy_examples(folder)
        for above, picture in zip(parts[::2], parts[1::2], strict=False):
            drawn = commands_in(above)[-1].run(folder)
            if drawn.returncode:
                sys.exit(drawn.stdout)
            shrink = ["pngquant", "--nofs", "--strip", "--force", "-o", f"{ROOT}/docs/{picture}"]
            subprocess.run([*shrink, "128", folder / "window.png"], check=True)


if __name__ == "__main__":
    main()
