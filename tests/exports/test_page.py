"""Plays the HTML export in headless Chromium."""

import shutil
import unittest

from playwright.sync_api import sync_playwright
from tool import AWKWARD, AWKWARD_FILE, export, solve

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]
BEST = "Solved at the least cost!"


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        playwright = cls.enterClassContext(sync_playwright())
        cls.browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        cls.addClassCleanup(cls.browser.close)

    def open(self, puzzle: str):
        """On a phone's screen. A script error, a dialog or a request fails the test."""
        self.page = self.browser.new_page(viewport={"width": 360, "height": 740})
        surprises = []
        for event in ("pageerror", "request"):
            self.page.on(event, lambda surprise: surprises.append(surprise))
        self.page.on("dialog", lambda dialog: (surprises.append(dialog), dialog.dismiss()))
        self.page.set_content(export(puzzle, "html"))
        self.addCleanup(self.assertEqual, surprises, [])
        self.addCleanup(self.page.close)
        self.assertEqual(self.page.evaluate("document.documentElement.scrollWidth"), 360)

    def button(self, switch: int, backwards: bool = False):
        return self.page.locator(f'[data-switch="{switch}"]' + ("[data-backwards]" if backwards else "")).first

    def press(self, switch: int, times: int = 1):
        for _ in range(abs(times)):
            self.button(switch, times < 0).click()

    def faces(self) -> str:
        return " ".join(self.page.locator(".face").all_text_contents())

    def assert_shows(self, cost: int, status: str):
        self.assertEqual(self.page.text_content("#cost"), str(cost))
        self.assertIn(status, self.page.text_content("#status"))

    def test_clocksync_is_played_by_mouse_with_undo_and_reset(self):
        self.open("clocksync")
        start = self.faces()
        self.button(0).hover()
        self.assertEqual(self.page.locator(".turned .name").all_text_contents(), ["0", "1", "2"])
        for switch, count in enumerate(solve("clocksync")["presses"]):
            self.press(switch, count)
        self.assert_shows(9, BEST)
        self.assertEqual(self.faces().split(), ["12"] * 16)
        self.page.click("#undo")
        self.assert_shows(8, "Bring every clock")
        self.page.click("#reset")
        self.assertEqual(self.faces(), start)
        self.page.select_option("#level", "two presses")
        self.press(8, 6)
        self.assert_shows(6, "Solved!")

    def test_lights_out_is_played_by_keyboard(self):
        self.open("lights-out")
        self.page.select_option("#level", "centre")
        self.button(0).focus()
        for key in ["ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown", "Enter"]:
            self.page.keyboard.press(key)
        self.assert_shows(1, BEST)
        self.page.select_option("#level", "all lit")
        self.assertEqual(self.page.locator('.lit[visibility="visible"]').count(), 25)
        for _ in range(15):
            self.page.keyboard.press("n")
        self.assert_shows(15, BEST)
        self.assertEqual(self.page.locator('.lit[visibility="visible"]').count(), 0)

    def test_the_sliding_lock_refuses_a_blocked_press_and_then_opens(self):
        self.open("sliding-lock")
        self.press(0)
        self.assert_shows(0, "Refused: switch 1 would push clock 1 past its end")
        self.assertEqual(self.faces(), "7 7 6 1")
        for move in solve("sliding-lock")["sequence"]:
            self.press(int(move["switch"]) - 1, move["times"])
        self.assert_shows(15, BEST)
        self.assertEqual(self.faces(), "4 4 4 4")

    def test_caps_costs_any_amount_and_the_target_same_are_obeyed(self):
        switches = '{ clocks = [0], cost = 5, max_presses = 1 }, { clocks = [1], turn = "any", cost = 2 }'
        self.open(f'clocks = 2\nmodulus = 5\nstart = "3 1"\ntarget = "same"\nswitch = [{switches}]')
        self.press(0, 2)
        self.assert_shows(5, "Refused")
        self.press(1, 3)
        self.assert_shows(7, "Solved!")

    def test_names_stay_text(self):
        self.open(AWKWARD)
        self.assertEqual((self.page.title(), self.page.text_content("h1")), (AWKWARD_FILE["name"],) * 2)
        self.assertEqual(self.page.locator(".name").all_text_contents(), AWKWARD_FILE["clocks"])
        self.assertEqual(self.page.locator("[data-switch]").all_text_contents(), list(AWKWARD_FILE["switches"]))
        self.assertEqual(self.faces(), AWKWARD_FILE["start"])
