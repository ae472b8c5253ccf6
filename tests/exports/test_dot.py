"""Graphviz draws both DOT exports."""

import subprocess
import unittest
from xml.etree import ElementTree

from tool import AWKWARD, AWKWARD_FILE, export


def draw(puzzle: str, kind: str) -> ElementTree.Element:
    drawn = subprocess.run(["dot", "-Tsvg"], input=export(puzzle, kind).encode(), capture_output=True, check=True)
    return ElementTree.fromstring(drawn.stdout)


def parts(picture: ElementTree.Element, kind: str) -> list[ElementTree.Element]:
    return picture.findall(f".//{{*}}g[@class='{kind}']")


def texts(picture: ElementTree.Element) -> set[str]:
    return {text.text for text in picture.findall(".//{*}text")}


class Dot(unittest.TestCase):
    def test_the_wiring_has_a_node_for_each_clock_and_switch_and_an_arrow_for_each_wire(self):
        picture = draw("clocksync", "wiring-dot")
        self.assertEqual((len(parts(picture, "node")), len(parts(picture, "edge"))), (16 + 10, 43))

    def test_the_state_graph_marks_the_path_of_the_solution(self):
        # Each lamp has a switch of its own, so the graph is a cube with the start opposite the target.
        picture = draw("clocks = 3\nmodulus = 2\nstart = 1\nswitches = [[0], [1], [2]]", "states-dot")
        marked = [edge for edge in parts(picture, "edge") if edge.find("{*}path").get("stroke-width") == "3"]
        self.assertEqual((len(parts(picture, "node")), len(parts(picture, "edge")), len(marked)), (8, 24, 3))

    def test_a_graph_too_large_for_layers_is_drawn_too(self):
        self.assertEqual(len(parts(draw("merlin", "states-dot"), "node")), 2**9)

    def test_a_dense_graph_asks_for_the_quick_layout(self) -> None:
        self.assertIn("layout = sfdp", export("petersen-lights", "states-dot"))

    def test_a_very_long_name_is_drawn(self) -> None:
        puzzle = f"clocks = 1\nmodulus = 2\nstart = 1\n[switches]\n'{'&' * 20_000}' = [0]"
        for kind in ["wiring-dot", "states-dot"]:
            self.assertEqual(len(parts(draw(puzzle, kind), "node")), 2)

    def test_every_rule_is_drawn(self) -> None:
        puzzle = (
            "clocks = 2\nmodulus = 3\nstart = 1\noverflow = 'clamp'\navoid = '22'\n"
            "[[switch]]\nif = ['1?', '?1']\ncycle = [0, 1]\nalso = [{ if = '?1', set = { 0 = 0 } }]"
        )
        labels = {"clamp", "avoid", "if 2", "(1) if 1", "(2) if 1", "from clock 0", "also", "set to 0"}
        self.assertLess(labels, texts(draw(puzzle, "wiring-dot")))

    def test_names_stay_text(self):
        self.assertEqual(texts(draw(AWKWARD, "wiring-dot")), {*AWKWARD_FILE["clocks"], *AWKWARD_FILE["switches"]})
        self.assertLess({AWKWARD_FILE["start"], *AWKWARD_FILE["switches"]}, texts(draw(AWKWARD, "states-dot")))
