"""Whatever goes wrong around a command, no file is half-written and nothing is left behind."""

import filecmp
import os
import random
import shutil
import signal
import stat
import time
import unittest
from collections.abc import Callable
from pathlib import Path

import models
from harness import EXAMPLES, Process, ProgramTest, descendants, end, wait_for

SEED = int(os.environ.get("IRSCOPE_SEED", "1"))
FLOAT = "tiny_cnn.pb --pipeline float"
SOURCE = "tiny_cnn.pb --pipeline int8 --data tiny_cnn.npz"
EXPORTS = [
    *(f"irscope convert {FLOAT} -o {{}}.{kind}" for kind in ("tflite", "json", "mlir", "mlirbc")),
    *(f"irscope render tiny_cnn.pb -o {{}}.{end}" for end in ("svg", "png", "pdf", "dot", "html")),
    f"irscope run {FLOAT} --data random -o {{}}.npz",
    "irscope tiny_cnn.pb --screenshot {}.png",
    "irscope-opt small.mlir -o {}.mlir",
]
# One of each writer.
WRITERS = [EXPORTS[0], EXPORTS[7], EXPORTS[9], EXPORTS[11]]
OLD = b"PK what was there before"


class FaultTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.random = random.Random(SEED)
        for name in ("tiny_cnn.pb", "tiny_cnn.npz"):
            shutil.copy(EXAMPLES / name, self.folder)
        self.write("small.mlir", models.doubling_calls("func", 2))
        self.out = self.folder / "out"
        self.out.mkdir()

    def target(self, export: str, stem: str = "a") -> tuple[str, Path]:
        """The command, and the file that it writes."""
        command = export.format(f"out/{stem}")
        return command, self.folder / command.split()[-1]

    def contents(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in self.out.iterdir()}

    def started(self, process: Process, name: str) -> list[int]:
        def found() -> list[int]:
            return [pid for pid, each in descendants(process.pid).items() if each == name]

        self.assertTrue(wait_for(lambda: found() or process.poll() is not None))
        return found()


class Exports(FaultTest):
    def test_a_full_disk(self) -> None:
        for export in EXPORTS:
            command, path = self.target(export)
            path.write_bytes(OLD)
            self.refused(self.start(command, largest_file=100), "cannot write.*File too large")
            self.assertEqual(self.contents(), {path.name: OLD}, command)
            path.unlink()

    def test_a_disk_that_fills_at_the_last_byte(self) -> None:
        for export in WRITERS:
            command, path = self.target(export)
            self.succeeds(command)
            size = path.stat().st_size
            path.unlink()
            self.refused(self.start(command, largest_file=size - 1), "File too large")
            self.assertEqual(self.contents(), {}, command)

    def test_full_standard_output(self) -> None:
        with open("/dev/full", "wb") as full:
            process = self.start("irscope inspect small.mlir --json", stdout=full)
            self.refused(process, "cannot write to standard output")

    def test_a_read_only_folder(self) -> None:
        for export in EXPORTS:
            command, path = self.target(export)
            path.write_bytes(OLD)
            self.out.chmod(0o555)
            self.refused(command, "cannot write.*Permission denied")
            self.out.chmod(0o755)
            self.assertEqual(self.contents(), {path.name: OLD}, command)
            path.unlink()

    def test_links_and_permissions(self) -> None:
        for export in WRITERS:
            command, link = self.target(export)
            real = link.with_stem("real")
            link.symlink_to(real.name)
            self.succeeds(command)
            whole = real.read_bytes()
            real.write_bytes(OLD)
            real.chmod(0o640)
            self.succeeds(command)
            self.assertTrue(link.is_symlink())
            self.assertEqual((real.read_bytes(), real.stat().st_mode & 0o777), (whole, 0o640))
            real.chmod(0o440)
            self.refused(command, "Permission denied")

    def test_a_pipe_is_not_replaced(self) -> None:
        for export in WRITERS[:-1]:
            command, path = self.target(export)
            os.mkfifo(path)
            self.refused(command, "not a regular file")
            self.assertTrue(path.is_fifo())

    def test_over_the_open_file(self) -> None:
        self.write("a.mlir", models.weighted(2))
        self.succeeds("irscope convert a.mlir -o a.tflite")
        self.succeeds("irscope convert a.tflite --pipeline fp16 -o expected.tflite")
        shutil.copy(self.folder / "a.tflite", self.out)
        (self.folder / "link.tflite").symlink_to("out/a.tflite")
        expected = (self.folder / "expected.tflite").read_bytes()
        self.succeeds("irscope convert a.tflite --pipeline fp16 -o a.tflite")
        self.assertEqual((self.folder / "a.tflite").read_bytes(), expected)
        self.succeeds("irscope convert out/a.tflite --pipeline fp16 -o link.tflite")
        self.assertEqual(self.contents(), {"a.tflite": expected})

        expected = self.succeeds("irscope-opt a.mlir").encode()
        self.succeeds("irscope-opt a.mlir -o a.mlir")
        self.assertEqual((self.folder / "a.mlir").read_bytes(), expected)

    def test_over_the_data(self) -> None:
        (self.folder / "link.tflite").symlink_to("tiny_cnn.npz")
        self.refused(f"irscope run {SOURCE} -o ./tiny_cnn.npz", "holds the samples")
        self.refused(f"irscope convert {SOURCE} -o link.tflite", "holds the samples")
        self.assertTrue(filecmp.cmp(self.folder / "tiny_cnn.npz", EXAMPLES / "tiny_cnn.npz", False))

    def test_over_a_file_that_holds_more(self) -> None:
        states = [models.many_ops(count) for count in (1, 2)]
        for text in ("// -----\n".join(states), models.log_of(*states)):
            self.write("out/a.mlir", text)
            self.refused("irscope convert out/a.mlir -o out/a.mlir", "would be lost")
            self.assertEqual(self.contents(), {"a.mlir": text.encode()})


class Kills(FaultTest):
    def test_the_engine(self) -> None:
        """A command then gives its usual result, or says why not."""
        readers = ("inspect", "steps", "diff", "compare", "bisect", "explain")
        for export in [
            *(f"irscope {name} {SOURCE}" for name in readers),
            *(EXPORTS[index] for index in (0, 8, 9)),
            f"irscope {SOURCE} --step 30 --screenshot {{}}.png",
        ]:
            command = export.format("out/a")
            began = time.monotonic()
            usual = self.finish(self.start(command))[:2]
            seconds, whole = time.monotonic() - began, self.contents()
            for kills in (1, 2, 3):
                shutil.rmtree(self.out)
                self.out.mkdir()
                process = self.start(command)
                for _ in range(kills):
                    time.sleep(self.random.uniform(0, seconds / kills))
                    for pid in self.started(process, "irscope-engine"):
                        end(pid)
                status, output, messages = self.finish(process)
                with self.subTest(command, said=messages):
                    if status == 2:
                        self.assertIn("the engine stopped", messages)
                    else:
                        self.assertEqual((status, output), usual)
                    # A screenshot shows the failure.
                    if "--screenshot" not in command:
                        self.assertIn(self.contents(), [whole, {}] if status == 2 else [whole])
            shutil.rmtree(self.out)
            self.out.mkdir()

    def test_the_client_as_it_writes(self) -> None:
        self.write("a.mlir", models.huge_tensor(1000))
        self.write("b.mlir", models.huge_constant(3000))
        for command in ("run a.mlir --data random -o out/a.npz", "convert b.mlir -o out/b.tflite"):
            began = time.monotonic()
            self.succeeds("irscope " + command)
            seconds, whole = time.monotonic() - began, self.contents()
            for _ in range(4):
                process = self.start("irscope " + command)
                time.sleep(self.random.uniform(seconds / 2, seconds))
                process.kill()
                self.finish(process)
                # Between its last two system calls, the finished file has a second name.
                self.assertTrue(set(self.contents().values()) == set(whole.values()), command)
                for spare in self.out.glob(".irscope-*"):
                    spare.unlink()
                self.assertEqual(self.contents().keys(), whole.keys())

    def test_the_client_with_helpers_at_work(self) -> None:
        self.write("stuck-opt", "#!/bin/sh\nsleep 600 &\nwait\n")
        (self.folder / "stuck-opt").chmod(0o755)
        self.write("spin.mlir", models.SPINS)
        for command, helper in [
            ("steps - --opt ./stuck-opt --pipeline cse", "sleep"),
            ("- --opt ./stuck-opt --pipeline cse --screenshot a.png", "sleep"),
            ("run -", "irscope-jit"),
        ]:
            # A terminal sends its signals to the whole group.
            for send, number in [
                (os.kill, signal.SIGKILL),
                (os.kill, signal.SIGTERM),
                (os.killpg, signal.SIGINT),
            ]:
                with (self.folder / "spin.mlir").open("rb") as source:
                    process = self.start("irscope " + command, stdin=source)
                self.assertTrue(self.started(process, helper), command)
                send(process.pid, number)
                self.assertEqual(self.finish(process)[0], -number)

    def test_a_closed_pipe(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        with (self.folder / "small.mlir").open("rb") as source:
            process = self.start("irscope steps -", stdin=source, stdout=writer)
        os.close(writer)
        self.assertEqual(self.finish(process), (-signal.SIGPIPE, "", ""))


class Changes(FaultTest):
    def test_a_file_that_changes_while_it_is_open(self) -> None:
        """Its weights are mapped, so the old ones are gone only if it is written in place."""
        for value in (2, 3):
            self.write("a.mlir", models.weighted(value))
            self.succeeds(f"irscope convert a.mlir -o {value}.tflite")
        model, other = self.folder / "a.tflite", self.folder / "3.tflite"
        command = "irscope run a.tflite --data many.npy -o out/a.npz"
        models.write_hollow_npy(self.folder / "many.npy", (200, models.WEIGHTS))
        shutil.copy(self.folder / "2.tflite", model)
        self.succeeds(command)
        whole = self.contents()

        changes: list[tuple[Callable[[], object], str]] = [
            (lambda: model.write_bytes(other.read_bytes()), "changed while it was open"),
            (lambda: os.truncate(model, 100), "changed while|cut short"),
            (model.unlink, ""),
            (lambda: other.replace(model), ""),
        ]
        for change, cause in changes:
            shutil.copy(self.folder / "2.tflite", model)
            process = self.start(command)
            (engine,) = self.started(process, "irscope-engine")
            self.stop_once_mapped(engine, model)
            change()
            os.kill(engine, signal.SIGCONT)
            if cause:
                self.refused(process, cause)
            else:
                status, _, messages = self.finish(process)
                self.assertEqual(status, 0, messages)
            self.assertTrue(self.contents() == whole)

    def stop_once_mapped(self, pid: int, path: Path) -> None:
        """Lets it run in short turns, so that it cannot finish between two looks."""
        while True:
            os.kill(pid, signal.SIGSTOP)
            wait_for(lambda: ") T " in Path(f"/proc/{pid}/stat").read_text())
            # A look at its format maps it too, but only reading it takes a descriptor of its path,
            # which is a link that gives no right to read.
            links = Path(f"/proc/{pid}/fd").iterdir()
            held = [each.resolve() for each in links if not each.lstat().st_mode & stat.S_IRUSR]
            if path.resolve() in held and path.name in Path(f"/proc/{pid}/maps").read_text():
                return
            os.kill(pid, signal.SIGCONT)
            time.sleep(0.0002)


if __name__ == "__main__":
    unittest.main()
