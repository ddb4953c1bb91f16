"""The manual is true: its commands run, its links lead somewhere, and its lists are whole."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from pages import PAGES, PROGRAMS, ROOT, commands_in, copy_examples


def output_of(program, *arguments):
    return subprocess.check_output([PROGRAMS / program, *arguments], encoding="utf-8")


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)


def links_of(page):
    links = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))
    return [link for link in links if "://" not in link]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def first_missing(shown, output):
    """The lines come in order, with others between them and any spacing."""
    printed = (" ".join(line.split()) for line in output.splitlines())
    for line in shown:
        pattern = ".*".join(map(re.escape, " ".join(line.split()).split("…")))
        if line.strip(" …") and not any(re.fullmatch(pattern, each) for each in printed):
            return line
    return None


class ManualTest(unittest.TestCase):
    maxDiff = None

    def test_commands(self):
        """Each page starts from the examples alone."""
        count = 0
        for page in PAGES:
            with tempfile.TemporaryDirectory() as folder:
                copy_examples(Path(folder))
                for command in commands_in(page.read_text("utf-8")):
                    count += 1
                    with self.subTest(page=page.name, command=command.line):
                        ran = command.run(folder)
                        self.assertEqual(ran.returncode, command.status, ran.stdout)
                        self.assertIsNone(first_missing(command.shown, ran.stdout), ran.stdout)
        self.assertGreater(count, 0)

    def test_links(self):
        for page in PAGES:
            for link in links_of(page):
                with self.subTest(page=page.name, link=link):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_files_that_pages_name(self):
        named = r"`((?:app|model|packaging|passes|resources|tests|ui)/[\w/.*-]*[\w*])/?`"
        for page in PAGES:
            for path in re.findall(named, prose_of(page)):
                with self.subTest(page=page.name, path=path):
                    self.assertTrue(any(ROOT.glob(path)))

    def test_index_lists_every_page(self):
        index = ROOT / "docs/README.md"
        pages = {page.name for page in index.parent.glob("*.md")} - {index.name}
        self.assertEqual(pages - set(links_of(index)), set())

    def test_every_option_is_described(self):
        usage = output_of("irscope", "--help")
        subcommands = re.findall(r"^  (\w+)  ", usage.lower().partition("subcommands:")[2], re.M)
        self.assertIn("convert", subcommands)
        usage += "".join(output_of("irscope", each, "--help") for each in subcommands)
        options = set(re.findall(r"^ +(?:-\w, *)?(--[\w-]+)", usage, re.M))
        described = re.findall(r"--[\w-]+", (ROOT / "docs/command-line.md").read_text("utf-8"))
        self.assertEqual(options - set(described), set())

    def test_catalogue_is_current(self):
        self.assertEqual(
            (ROOT / "docs/catalogue.md").read_text("utf-8"),
            output_of("catalogue-page"),
            "run: cmake --build build/release --target catalogue",
        )


if __name__ == "__main__":
    unittest.main()
