"""Runs the programs under caps, and checks that each leaves no process and no file behind."""

import ctypes
import os
import resource
import signal
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

PROGRAMS = Path(os.environ["IRSCOPE"]).parent
EXAMPLES = Path(__file__).resolve().parents[2] / "resources/examples"
# ASan reserves terabytes of address space, so that it cannot be capped.
SANITIZED = os.environ.get("IRSCOPE_SANITIZE") == "1"
# Guards against a runaway, and no measure of speed. Threads reserve address space too.
MOST_MEMORY = (2048 + 128 * (os.cpu_count() or 1)) << 20
MOST_SECONDS = 600 if SANITIZED else 120

PR_CAPBSET_DROP, PR_SET_CHILD_SUBREAPER, CAP_DAC_OVERRIDE = 24, 36, 1
prctl = ctypes.CDLL(None).prctl
# Orphans become children of this process, and so can be found.
prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

Process = subprocess.Popen[bytes]


def descendants(pid: int) -> dict[int, str]:
    """The names of those that have not ended, by their ids."""
    found = {}
    with suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            for child in map(int, (task / "children").read_text().split()):
                name, _, rest = Path(f"/proc/{child}/stat").read_text().rpartition(") ")
                if not rest.startswith("Z"):
                    found[child] = name.partition("(")[2]
                found |= descendants(child)
    return found


def wait_for(condition: Callable[[], object], seconds: float = MOST_SECONDS) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.002)
    return True


def end(pid: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder, self.temporary, self.home = root / "work", root / "tmp", root / "home"
        for folder in (self.folder, self.temporary, self.home):
            folder.mkdir(0o700)

    def write(self, name: str, contents: str | bytes) -> str:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def start(
        self,
        command: str,
        *,
        largest_file: int = 8 << 30,
        stdin: int | IO[bytes] | None = subprocess.DEVNULL,
        stdout: int | IO[bytes] = subprocess.PIPE,
    ) -> Process:
        def restrict() -> None:
            # Without this right, root too is kept out of a read-only folder.
            prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0)
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
            if not SANITIZED:
                resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))

        program, *arguments = command.split()
        return subprocess.Popen(
            [PROGRAMS / program, *arguments],
            cwd=self.folder,
            env=os.environ
            | {
                "TMPDIR": str(self.temporary),
                "XDG_CONFIG_HOME": str(self.home),
                "XDG_RUNTIME_DIR": str(self.home),
                "QT_QPA_PLATFORM": "offscreen",
            },
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            preexec_fn=restrict,
            start_new_session=True,
        )

    def finish(self, process: Process) -> tuple[int, str, str]:
        """Its exit status, output and messages."""
        try:
            output, messages = process.communicate(timeout=MOST_SECONDS)
            wait_for(lambda: not descendants(os.getpid()), 30)
        finally:
            left = descendants(os.getpid())
            for pid in left:
                end(pid)
        self.assertEqual(left, {}, "processes are left")
        self.assertEqual(list(self.temporary.iterdir()), [], "temporary files are left")
        return process.returncode, (output or b"").decode(), messages.decode()

    def succeeds(self, command: str) -> str:
        status, output, messages = self.finish(self.start(command))
        self.assertEqual(status, 0, f"{command}: {messages}")
        return output

    def refused(self, process: Process | str, cause: str) -> None:
        if isinstance(process, str):
            process = self.start(process)
        with self.subTest(process.args):
            status, output, messages = self.finish(process)
            self.assertRegex(messages + output, cause)
            self.assertEqual(status, 1 if "irscope-opt" in str(process.args) else 2, messages)
