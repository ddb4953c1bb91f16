"""The HTML page of a timeline, in a real browser with no network."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from browser import Browser

EXAMPLES = Path(__file__).parents[2] / "resources/examples"
TINY = [EXAMPLES / "tiny_cnn.pb", "--pipeline", "int8", "--data", EXAMPLES / "tiny_cnn.npz"]
RESNET = Path(os.environ["IRSCOPE_SHARED"]) / "corpus/tensorflow/resnet8"
HOSTILE = "</script><img src=x onerror=hit=1> \"'&amp; @data"


def irscope(*arguments):
    command = [os.environ["IRSCOPE"], *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.browser = Browser(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def open(self, *source, anchor=""):
        page = self.folder / f"{self._testMethodName}.html"
        irscope("render", *source, "-o", page)
        self.browser.open(page.as_uri() + anchor)
        return page

    def tearDown(self):
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        for sent in self.browser.seen("Network.requestWillBeSent"):
            self.assertRegex(sent["request"]["url"], r"^file:.*\.html$")

    def text(self, name):
        return self.browser.value(f"document.getElementById('{name}').textContent")

    def drawn(self):
        return self.browser.value(
            "[...document.querySelectorAll('svg text')].map(each => each.textContent)"
        )

    def walk(self, source):
        """The arrow key visits every rewrite, with the engine's caption."""
        for step in json.loads(irscope("steps", *source, "--rewrites", "--json"))["steps"][1:]:
            for number, rewrite in enumerate(step["rewrites"], 1):
                self.browser.press("ArrowRight")
                self.assertEqual(self.browser.value("location.hash"), f"#{step['index']}.{number}")
                self.assertIn(rewrite["caption"], self.text("caption"))
            if step["changed"]:
                self.browser.press("ArrowRight")
                self.assertEqual(self.browser.value("location.hash"), f"#{step['index']}")

    def test_steps_forwards_and_back(self):
        page = self.open(*TINY)
        self.assertNotIn(str(EXAMPLES), page.read_text())
        first = self.drawn()
        self.walk(TINY)
        self.assertIn("i8", self.drawn())
        last = self.browser.value("location.hash")
        self.browser.press("ArrowLeft")
        self.assertRegex(self.browser.value("location.hash"), re.escape(last) + r"\.\d+")
        self.browser.press("ArrowUp")
        self.assertNotIn(".", self.browser.value("location.hash"))
        self.browser.press("Home")
        self.assertEqual(self.drawn(), first)

    def test_a_link_shows_what_render_draws(self):
        steps = json.loads(irscope("steps", *TINY, "--json"))["steps"]
        index = next(step["index"] for step in steps if step["pass"] == "tfl-quantize")
        self.open(*TINY, anchor=f"#{index}.2")
        picture = self.folder / "step.svg"
        irscope("render", *TINY, "--step", f"{index}.2", "--view", "overlay", "-o", picture)
        texts = ElementTree.parse(picture).iterfind(".//{*}text")
        self.assertCountEqual(self.drawn(), [text.text for text in texts])

    def test_markup_stays_text(self):
        name = "".join(f"\\{byte:02x}" for byte in HOSTILE.encode())
        (self.folder / "<i>.mlir").write_text(
            "func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {\n"
            f'%0 = "tfl.relu"(%x) : (tensor<4xf32>) -> tensor<4xf32> loc("{name}")\n'
            "return %0 : tensor<4xf32>\n}\n"
        )
        workspace = self.folder / "hostile.irscope"
        workspace.write_text(json.dumps({
            "irscope_workspace": 1,
            "title": HOSTILE,
            "source": {"files": ["<i>.mlir"]},
            "notes": [{"title": HOSTILE, "text": HOSTILE}],
        }))
        self.open(workspace)
        self.assertEqual(self.text("title"), HOSTILE)
        self.assertEqual(self.text("caption"), "<i>.mlir: MLIR text, 1 op.")
        self.assertEqual(self.text("notes"), HOSTILE * 2)
        self.assertIn(HOSTILE, self.text("graph"))
        self.assertIn("<i>.mlir", self.text("steps"))
        self.assertEqual(self.browser.value("document.querySelectorAll('img, i').length"), 0)

    @unittest.skipUnless(RESNET.exists(), "the corpus is not here")
    def test_resnet8_is_small(self):
        source = [RESNET / "model.pb", "--pipeline", "int8", "--data", RESNET / "calibration.npz"]
        self.assertLess(self.open(*source).stat().st_size, 2_000_000)
        self.walk(source)


if __name__ == "__main__":
    unittest.main()
