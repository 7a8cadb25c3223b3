"""Cells that open a review, and the parts of the widget by their accessible names."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import ipywidgets
import pytest
from playwright.sync_api import expect

needs_ipywidgets_8 = pytest.mark.skipif(
    ipywidgets.__version__.startswith("7."),
    reason="ipywidgets 7 opens no widget in marimo, and none of its own boxes in JupyterLab 4",
)

SETUP = f"""
import sys, time, warnings
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
import clwidgets as clw, ipywidgets, numpy as np, pandas as pd
from tests.review.cases import *
warnings.simplefilter("ignore", clw.LabelWarning)
pets, p = make_pets(300)
"""
REVIEW = "review = review_of(pets, p)\nreview"
LISTED = "review.selection.index.tolist()"


class Screen:
    def __init__(self, page, within=None):
        self.page = page
        self.widget = within or page.locator(".clwidgets")
        self.table = self.widget.get_by_role("grid", name="Label issues")
        self.matrix = self.widget.get_by_role("grid", name="Confident joint")
        self.rows = self.table.locator("tbody tr")
        self.current = self.table.locator("tr.current")
        self.end = self.widget.get_by_role("group", name="End of the list")
        self.detail = self.widget.get_by_role("group", name="Current row")
        self.actions = self.widget.get_by_role("group", name="Decide")
        self.tiles = self.widget.get_by_role("grid", name="Gallery").get_by_role("gridcell")
        self.status = self.widget.get_by_role("status")
        self.dialog = self.widget.get_by_role("dialog")

    def start(self):
        """Click the first row, as a user does before using the keys."""
        self.rows.first.get_by_role("gridcell").nth(1).click()
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def button(self, name):
        return self.widget.get_by_role("button", name=name)

    def tab(self, name):
        return self.widget.get_by_role("tab", name=name)

    def open_map(self):
        self.tab("Map").click()
        canvas = self.widget.get_by_role("img", name="Map of the rows")
        expect(canvas).to_be_visible(timeout=90_000)
        return canvas

    def drag_on_map(self, *path):
        """Through places in `report.map`'s own units, as the whole map shows them."""
        box, mouse = self.open_map().bounding_box(), self.page.mouse
        scale = min(box["width"], box["height"]) - 24
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for step, (x, y) in enumerate(path):
            mouse.move(middle[0] + (x - 0.5) * scale, middle[1] - (y - 0.5) * scale, steps=3)
            if step == 0:
                mouse.down()
        mouse.up()

    def names(self):
        return [int(name) for name in self.rows.locator("td:nth-child(2)").all_inner_texts()]

    def expect_names(self, names):
        expect(self.rows.locator("td:nth-child(2)")).to_have_text([str(name) for name in names])

    def expect_current(self, name):
        expect(self.detail.get_by_role("heading", level=2)).to_have_text(f"Row {name}")

    def expect_to_follow(self, keys):
        """After each key the current row is on screen, whatever clips the widget."""
        for key in keys:
            self.press(key)
            expect(self.current.get_by_role("checkbox")).to_be_in_viewport(ratio=1)

    def expect_in_view(self):
        """All that deciding needs is on screen together."""
        assert self.widget.bounding_box()["height"] <= 620
        side = self.widget.locator(".side")
        for part in (
            side,
            self.current.get_by_role("checkbox"),
            self.detail,
            self.actions,
            self.status,
        ):
            expect(part).to_be_in_viewport(ratio=0.99)

    def expect_text(self, text):
        expect(self.widget.get_by_text(text).first).to_be_visible()

    def expect_errors_left(self):
        self.expect_text(re.compile("errors? left"))

    def expect_saved(self, n_reviewed):
        expect(self.widget.get_by_text(f"{n_reviewed} reviewed", exact=True)).to_be_visible()
        expect(self.status).to_have_text("Saved")


def on_disk(folder):
    """Each saved (row, decision) in order, read without clwidgets."""
    query = "SELECT row, decision FROM entries ORDER BY action"
    with closing(sqlite3.connect(next(folder.glob("*.review.db")))) as connection:
        return [(int(row), decision) for row, decision in connection.execute(query) if decision]
