"""What asks for too much is refused by name, under a cap on memory and time."""

import lzma
import os
import subprocess
import unittest

import models
from harness import MOST_MEMORY, SANITIZED, ProgramTest
from models import MIB, MOST_OPS

COMMANDS = [
    "inspect {}",
    "steps {}",
    "convert {} -o out.mlir",
    "render {} -o out.svg",
    "run {} --data random",
    "diff {}",
    "compare {} --data random",
    "bisect {} --data random",
    "explain {}",
    "{} --screenshot out.png",
]
OPT = "irscope-opt --allow-unregistered-dialect -o /dev/null"
OPS = "over (the limit of )?2 million"
DEEP = "nested over 500 deep"
MEMORY = "more than this machine's memory"
WORK = "a run is limited to"
NESTINGS = {
    "regions": (models.nested_regions, 500),
    "types": (models.nested_types, 500),
    "attributes": (models.nested_attributes, 500),
    "locations": (models.nested_locations, 5000),
}


class Size(ProgramTest):
    def test_ops(self) -> None:
        count = MOST_OPS + 1
        text, graph = models.many_ops(count), models.graph_of_nodes(count)
        self.write("saved/saved_model.pb", models.saved_model_of(graph))
        for path in (
            self.write("a.mlir", text),
            self.write("a.json", models.json_of_ops(count)),
            self.write("a.pb", graph),
            "saved --outputs 000000",
            self.write("a.log", models.log_of(models.many_ops(1), text)) + " --step 2",
        ):
            self.refused(f"irscope inspect {path}", OPS)
        self.refused(f"{OPT} a.mlir", OPS)

    def test_every_command_refuses(self) -> None:
        path = self.write("a.tflite", models.tflite_of_ops(MOST_OPS + 1))
        for command in COMMANDS:
            self.refused("irscope " + command.format(path), OPS)


class Nesting(ProgramTest):
    def both_forms(self, name: str, text: str) -> list[str]:
        tool = os.path.join(os.environ["LLVM_TOOLS"], "mlir-opt")
        options = ["--allow-unregistered-dialect", "--emit-bytecode", "--verify-each=0"]
        source = self.write(f"{name}.mlir", text)
        if name == "locations" and int(os.environ["MLIR_VERSION"]) < 22:
            return [source]  # Its bytecode reader runs out of stack before the limit.
        subprocess.run([tool, *options, source, "-o", f"{source}bc"], cwd=self.folder, check=True)
        return [source, f"{source}bc"]

    def test_over_the_limit(self) -> None:
        for name, (nested, limit) in NESTINGS.items():
            text, cause = nested(limit + 20), f"nested over {limit} deep"
            for path in self.both_forms(name, text):
                self.refused(f"irscope inspect {path}", cause)
                self.refused(f"{OPT} {path}", cause)
            self.write("far.mlir", nested(100_000))
            self.refused("irscope inspect far.mlir", cause)
            self.refused(f"{OPT} far.mlir", cause)

    def test_just_below_it(self) -> None:
        for name, (nested, limit) in NESTINGS.items():
            forms = self.both_forms(name, nested(limit - 2))
            text = forms[0]
            self.succeeds(f"irscope convert {forms[-1]} --pipeline cse -o out.mlir")
            self.succeeds(f"irscope {text} --view text --screenshot out.png")
            self.succeeds(f"{OPT} {text}")

    def test_in_a_dump(self) -> None:
        self.write("a.log", models.log_of(*map(models.nested_regions, (490, 520))))
        self.succeeds("irscope inspect a.log --step 1")
        self.refused("irscope inspect a.log --step 2", DEEP)

    def test_in_a_graph(self) -> None:
        self.write("a.pb", models.graph_of_nested_attributes(600))
        self.refused("irscope inspect a.pb", "over 100 deep")

    def test_subgraphs_that_run_each_other(self) -> None:
        self.write("deep.json", models.json_of_loops(range(1, 5001)))
        self.write("flags.npy", models.npy_header((1, 1), "|b1") + b"\x01")
        self.refused("irscope run deep.json --data flags.npy", "nest more than 500 deep")
        self.succeeds("irscope explain deep.json")
        self.write("cycle.json", models.json_of_loops([1, 0]))
        self.refused("irscope inspect cycle.json", "form a cycle")


class Memory(ProgramTest):
    def test_a_result(self) -> None:
        self.write("a.mlir", models.huge_tensor(1_000_000))
        for path in ("a.tflite", "a.json", "a.mlirbc"):
            self.succeeds(f"irscope convert a.mlir -o {path}")
            self.refused(f"irscope run {path} --data random", MEMORY)
        self.refused("irscope steps a.mlir --pipeline int8 --data random", MEMORY)
        self.refused("irscope compare a.mlir a.tflite --data random", MEMORY)
        self.succeeds("irscope explain a.mlir --pipeline float")

    def test_a_constant(self) -> None:
        self.write("a.mlir", models.huge_constant(1_000_000))
        self.refused("irscope run a.mlir --data random", MEMORY)
        self.refused("irscope convert a.mlir -o a.tflite", "too large to hold")
        self.succeeds("irscope convert a.mlir --pipeline float -o b.mlir")
        self.succeeds(f"{OPT} a.mlir --canonicalize")
        self.write("a.pbtxt", models.graph_of_huge_constant(1_000_000))
        self.refused("irscope inspect a.pbtxt", MEMORY)

    def test_an_input(self) -> None:
        side = 500_000
        self.write("a.mlir", models.doubling_calls("func", 0, f"tensor<{side}x{side}xf32>"))
        self.refused("irscope run a.mlir --data random", MEMORY)
        models.write_hollow_npy(self.folder / "a.npy", (side, side))
        self.refused("irscope run a.mlir --data a.npy", MEMORY)

    @unittest.skipIf(SANITIZED, "needs a cap on memory")
    def test_a_cap_counts(self) -> None:
        self.write("over.mlir", models.huge_tensor(int((MOST_MEMORY / 4) ** 0.5) + 100))
        self.refused("irscope run over.mlir --data random", MEMORY)
        self.write("under.mlir", models.huge_tensor(5000))
        models.write_hollow_npy(self.folder / "one.npy", (1, 1))
        self.succeeds("irscope run under.mlir --data one.npy")

    @unittest.skipIf(SANITIZED, "needs a cap on memory")
    def test_running_out_of_it(self) -> None:
        self.write("a.mlir", models.sparse_sum(MOST_MEMORY))
        self.refused("irscope steps a.mlir --pipeline canonicalize", MEMORY)


class Expansion(ProgramTest):
    def test_archives(self) -> None:
        times = 4096
        for name, start in [("a.xz", b""), ("a.tar.xz", models.tar_header("a.mlir", times << 24))]:
            self.write(name, models.repeated_xz(start, b"y\n" * 8 * MIB, times))
            self.refused(f"irscope steps {name}", "expands to over 1000 times")

    def test_a_dump_that_shrinks_as_much_opens(self) -> None:
        weights = f'"t.o"() {{value = dense<"0x{"00" * 2 * MIB}"> : tensor<{MIB}xi16>}} : () -> ()'
        packed = lzma.compress(models.log_of(*[weights + "\n"] * 8).encode(), preset=1) * 10
        self.assertGreater(320 * MIB, 256 * MIB + 1000 * len(packed))
        self.write("a.log.xz", packed)
        self.assertIn("\n79 ", self.succeeds("irscope steps a.log.xz"))

    def test_arrays(self) -> None:
        self.write("a.mlir", models.doubling_calls("func", 0, "tensor<?x4xf32>"))
        models.write_swelling_npz(self.folder / "a.npz", 1 << 46)
        self.refused("irscope run a.mlir --data a.npz", "half of the free space")

    def test_streams(self) -> None:
        self.refused("irscope inspect /dev/zero", "a device or a pipe")
        with open("/dev/zero", "rb") as zeros:
            self.refused(self.start("irscope inspect -", stdin=zeros), "may never end")
        with open("/dev/urandom", "rb") as noise:
            process = self.start("irscope inspect -", stdin=noise, largest_file=MIB)
            self.refused(process, "cannot keep a copy of <stdin>.*File too large")


class Work(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        models.write_hollow_npy(self.folder / "one.npy", (1, 1))

    def test_an_endless_loop(self) -> None:
        ended = "has not ended after .* " + WORK
        self.write("tf.mlir", models.endless_loop("tf"))
        self.write("tfl.mlir", models.endless_loop("tfl"))
        self.succeeds("irscope convert tf.mlir --pipeline float -o a.tflite")
        commands = (
            "run a.tflite",
            "run tf.mlir",
            "steps tf.mlir --pipeline int8",
            "compare tfl.mlir a.tflite",
            "bisect tf.mlir --pipeline float",
        )
        # Under the sanitizers, each takes a minute or more.
        for command in commands[:1] if SANITIZED else commands:
            self.refused(f"irscope {command} --data random", ended)

    def test_it_is_not_folded(self) -> None:
        for dialect in ("tf", "tfl"):
            self.write("a.mlir", models.endless_loop(dialect, constant=True))
            self.assertIn("tfl.while", self.succeeds("irscope inspect a.mlir --pipeline float"))
            self.succeeds(f"{OPT} a.mlir --canonicalize --sccp")

    @unittest.skipIf(SANITIZED, "too slow")
    def test_a_heavy_body(self) -> None:
        self.write("a.mlir", models.endless_loop("tfl", heavy=True))
        self.refused("irscope run a.mlir --data one.npy", r"after \d\d iterations")

    def test_recursion(self) -> None:
        for dialect in ("tf", "func"):
            self.write("a.mlir", models.recursion(dialect))
            self.refused("irscope run a.mlir --data random", "nest more than 500 deep")
            self.refused("irscope convert a.mlir --pipeline float -o a.tflite", "lead back")
            self.succeeds("irscope a.mlir --pipeline inline --step 1 --screenshot a.png")

    def test_calls_that_double(self) -> None:
        for dialect in ("tf", "func"):
            self.write("a.mlir", models.doubling_calls(dialect, 60, "tensor<1000000xf32>"))
            self.refused("irscope convert a.mlir --pipeline float -o a.tflite", "2000000 ops")
        self.refused("irscope steps a.mlir --pipeline inline", OPS)
        self.refused(f"{OPT} a.mlir --inline", OPS)
        self.refused("irscope run a.mlir --data random", WORK)
        for command in ("inspect", "explain", "render -o a.svg", "--screenshot a.png"):
            self.succeeds(f"irscope {command} a.mlir")
        self.write("few.mlir", models.doubling_calls("func", 6))
        self.succeeds("irscope steps few.mlir --pipeline inline")


if __name__ == "__main__":
    unittest.main()
