"""The manual's pages, and the commands that they show.

In a `console` block, a line that begins with `$ ` is a command. Lines under it are part of what it
prints, where `…` stands for any text. It must end with status 0, unless a comment on its line
says `# status N`.
"""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
PROGRAMS = Path(os.environ["IRSCOPE"]).parent

# Without a subcommand irscope would stay open, so it saves its window and ends.
PRELUDE = """set -o pipefail
irscope() {
  case $1 in
    *.* | -) command irscope "$@" --theme light --size 1280x720 --screenshot window.png ;;
    *) command irscope "$@" ;;
  esac
}
"""


@dataclass
class Command:
    line: str
    shown: list[str]

    @property
    def status(self) -> int:
        stated = re.search(r"# status (\d+)", self.line)
        return int(stated[1]) if stated else 0

    def run(self, folder: Path) -> subprocess.CompletedProcess[str]:
        path = [str(PROGRAMS), os.environ["LLVM_TOOLS"], os.environ["PATH"]]
        return subprocess.run(
            ["bash", "-c", PRELUDE + self.line],
            cwd=folder,
            env={**os.environ, "PATH": os.pathsep.join(path), "QT_QPA_PLATFORM": "offscreen"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )


def commands_in(text: str) -> list[Command]:
    commands = []
    for block in re.findall(r"^```console\n(.*?)^```", text, re.M | re.S):
        for part in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
            line, *shown = part.splitlines()
            commands.append(Command(line, shown))
    return commands


def copy_examples(folder: Path) -> None:
    """As the manual's first page tells its reader to."""
    for bundled in ("examples", "lessons"):
        shutil.copytree(ROOT / "resources" / bundled, folder / bundled)
    for file in [*folder.glob("examples/*.*"), *folder.glob("lessons/models/*")]:
        shutil.copy(file, folder)
