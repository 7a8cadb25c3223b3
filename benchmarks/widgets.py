"""The widgets at a million rows, in JupyterLab, beside a bare anywidget in the same page.

python -m benchmarks.widgets

It needs Chromium. The data is simulated.
"""

import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import clwidgets as clw
from benchmarks.measure import print_table, timed
from tests.browser.hosts import chromium, jupyter
from tests.widgets.asking import ask

ROOT = Path(__file__).parents[1]
N_ROWS, BULK_ROWS, CLICKS = 1_000_000, 100_000, 30

BARE_WIDGET = """
import anywidget

class Bare(anywidget.AnyWidget):
    _esm = '''export default { render({ model, el }) {
        const button = el.appendChild(document.createElement("button"));
        button.className = button.textContent = "bare";
        button.onclick = () => model.send({});
        model.on("msg:custom", () => { button.textContent += "."; });
    } }'''

bare = Bare()
bare.on_msg(lambda *_: bare.send({}))
bare
"""

# From a click until the frame after `watched` has changed and holds no placeholder.
TIME_TO_PAINT = """async ([target, watched]) => {
    const before = watched.textContent;
    const changed = new Promise(resolve => {
        const observer = new MutationObserver(() => {
            if (watched.textContent === before || watched.textContent.includes("…")) return;
            observer.disconnect();
            resolve();
        });
        observer.observe(watched, { subtree: true, childList: true, characterData: true });
    });
    const start = performance.now();
    target.click();
    await changed;
    await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
}"""


def make_report(n_rows: int) -> clw.Report:
    """Ten classes, with a number column and a text column in which every value differs."""
    generator = np.random.default_rng(0)
    true = generator.integers(10, size=n_rows)
    p = np.exp(generator.normal(size=(n_rows, 10)) + 4 * np.eye(10)[true]).astype(np.float32)
    given = np.where(generator.random(n_rows) < 0.1, generator.integers(10, size=n_rows), true)
    texts = [f"Order {number} from shop {number % 977}" for number in generator.permutation(n_rows)]
    table = pd.DataFrame({"text": texts, "amount": generator.random(n_rows), "label": given})
    return clw.find_issues(table, "label", y_proba=p / p.sum(axis=1, keepdims=True))


def paint_times(folder: Path) -> dict[str, float]:
    """Median milliseconds. The kinds of click take turns, so that all meet the same load."""
    opening = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        f"from benchmarks.widgets import *\nclw.Review(make_report({N_ROWS}))"
    )
    with (
        chromium() as browser,
        jupyter(folder) as server,
        server.open(browser, [BARE_WIDGET, opening]) as notebook,
    ):
        page = notebook.page
        page.get_by_text("rough estimate").wait_for()
        rows, bare = page.locator(".clwidgets .issues tbody"), page.locator("button.bare")
        cells = page.get_by_role("grid", name="Confident joint").get_by_role("gridcell")

        def click(target: Any, watched: Any) -> float:
            page.wait_for_timeout(1200)
            return page.evaluate(TIME_TO_PAINT, [target.element_handle(), watched.element_handle()])

        rounds = [
            (
                click(bare, bare),
                click(cells.nth(7 * turn % 100), rows),
                click(page.get_by_label("Next page"), rows),
            )
            for turn in range(CLICKS)
        ]
    names = ["a bare anywidget", "a matrix cell", "the next page"]
    return dict(zip(names, np.median(rounds, axis=0), strict=True))


def request_time(widget: clw.ReviewWidget, method: str, **params: Any) -> float:
    """Seconds of kernel time for one request from the page."""
    seen = {"version": widget.review.desk.listing.version, "positions": [], "window": None}
    replies, seconds = timed(lambda: ask(widget, method, seen=seen, **params))
    assert "error" not in replies[-1], replies[-1]
    assert len(json.dumps(replies[-1])) < 1_000_000
    return seconds


def decision_time(widget: clw.ReviewWidget) -> float:
    details = {"decision": "accept", "label": [], "note": ""}
    times = [
        request_time(widget, "decide", rows=[row], uid=str(row), **details) for row in range(100)
    ]
    return statistics.median(times)


def kernel_rows(folder: Path) -> list[tuple[str, str, str]]:
    small = clw.ReviewWidget(clw.Review(make_report(1_000), folder / "small.db"))
    request_time(small, "open")
    report, path = make_report(N_ROWS), folder / "large.db"
    review, to_review = timed(lambda: clw.Review(report, path))
    widget = clw.ReviewWidget(review)
    to_open = to_review + request_time(widget, "open")
    one, one_of_few = decision_time(widget), decision_time(small)
    review.filter("all")
    seconds = {
        "first display, with the error probabilities": to_open,
        "first sort by a number": request_time(widget, "change", sort=1),
        "first sort by text": request_time(widget, "change", sort=0),
        "first search": request_time(widget, "change", search="shop 123"),
        f"bulk decision on {BULK_ROWS:,} rows": timed(lambda: review.accept(range(BULK_ROWS)))[1],
        "reopening that file": timed(lambda: clw.Review(report, path).decisions)[1],
    }
    ratio = f"{one / one_of_few:.2f} × a decision at 1,000 rows"
    return [("a decision, saved", f"{1000 * one:.1f} ms", ratio)] + [
        (name, f"{value:.2f} s", "") for name, value in seconds.items()
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        paints = paint_times(Path(folder))
        bare = paints["a bare anywidget"]
        rows = [
            (f"click to paint: {name}", f"{time:.0f} ms", f"{time / bare:.2f} × bare")
            for name, time in paints.items()
        ]
        rows += kernel_rows(Path(folder))
    size = (ROOT / "clwidgets" / "static" / "widgets.js").stat().st_size
    print_table(
        [f"at {N_ROWS:,} rows", "measured", "ratio"],
        [*rows, ("the bundle", f"{size / 1000:.1f} kB", "")],
    )


if __name__ == "__main__":
    main()
