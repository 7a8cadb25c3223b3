"""The widgets at a million rows, in JupyterLab, beside a bare anywidget in the same page.

python -m benchmarks.widgets

It needs Chromium. The data is simulated.
"""

import json
import re
import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import clwidgets as clw
from benchmarks.measure import best_time, print_table, timed
from tests.browser.hosts import chromium, jupyter
from tests.protocol.asking import NOTHING_SEEN, ask

ROOT = Path(__file__).parents[1]
N_ROWS, BULK_ROWS, SIMILAR_ROWS = 1_000_000, 100_000, 100_000
ROUNDS, CLICKS = 3, 14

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

# From each click until the frame after `watched` has changed and holds no placeholder.
TIMES_TO_PAINT = """async ([targets, watched, pause]) => {
    const times = [];
    for (const target of targets) {
        if (pause) await new Promise(resolve => setTimeout(resolve, pause));
        const before = watched.textContent;
        const changed = new Promise(resolve => {
            const observer = new MutationObserver(() => {
                if (watched.textContent === before || watched.rows?.[0].textContent === "…") return;
                observer.disconnect();
                resolve();
            });
            observer.observe(watched, { subtree: true, childList: true, characterData: true });
        });
        const start = performance.now();
        target.click();
        await changed;
        await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
        times.push(performance.now() - start);
    }
    return times;
}"""
# Back to back, the transport itself makes every reply wait.
PAUSES_MS = {"back to back": 0, "a second apart": 1000}


def make_report(n_rows: int) -> clw.Report:
    """Ten classes, with a number column and a text column in which every value differs."""
    generator = np.random.default_rng(0)
    true = generator.integers(10, size=n_rows)
    p = np.exp(generator.normal(size=(n_rows, 10)) + 4 * np.eye(10)[true]).astype(np.float32)
    given = np.where(generator.random(n_rows) < 0.1, generator.integers(10, size=n_rows), true)
    texts = [f"Order {number} from shop {number % 977}" for number in generator.permutation(n_rows)]
    table = pd.DataFrame({"text": texts, "amount": generator.random(n_rows), "label": given})
    return clw.find_issues(table, "label", y_proba=p / p.sum(axis=1, keepdims=True))


def paint_rows(folder: Path) -> Iterator[tuple[str, str, str]]:
    opening = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        f"from benchmarks.widgets import *\nclw.Review(make_report({N_ROWS}))"
    )
    with (
        chromium() as browser,
        jupyter(folder) as server,
        server.open(browser, [BARE_WIDGET, opening]) as notebook,
    ):
        for pace, pause in PAUSES_MS.items():
            times = paint_times(notebook.page, pause)
            for name, time in times.items():
                ratio = time / times["a bare anywidget"]
                yield f"click to paint, {pace}: {name}", f"{time:.0f} ms", f"{ratio:.2f} × bare"


def paint_times(page: Any, pause: int) -> dict[str, float]:
    """Median milliseconds. The kinds of click take turns, so that all meet the same load."""
    page.get_by_text(re.compile("errors? left")).wait_for()
    rows = page.locator(".clwidgets .issues tbody").element_handle()
    bare = page.locator("button.bare").element_handle()
    cells = page.get_by_role("grid", name="Confident joint").get_by_role("gridcell")
    kinds = {
        "a bare anywidget": ([bare] * CLICKS, bare),
        "a matrix cell": (cells.element_handles()[:: 100 // CLICKS], rows),
        "the next page": ([page.get_by_label("Next page").element_handle()] * CLICKS, rows),
    }
    times: dict[str, list[float]] = {name: [] for name in kinds}
    for _ in range(ROUNDS):
        for name, (targets, watched) in kinds.items():
            page.wait_for_timeout(1500)
            times[name] += page.evaluate(TIMES_TO_PAINT, [targets, watched, pause])
    return {name: statistics.median(each) for name, each in times.items()}


def request_time(widget: clw.ReviewWidget, method: str, **params: Any) -> float:
    """Seconds of kernel time for one request from the page."""
    session = widget.review.session
    held = {"reportVersion": session.report_version, "listingVersion": session.listing.version}
    seen = NOTHING_SEEN | ({} if method == "open" else held)
    reply, seconds = timed(lambda: ask(widget._service, method, seen=seen, **params))
    assert "error" not in reply, reply
    assert len(json.dumps(reply)) < 1_000_000
    return seconds


def decision_time(widget: clw.ReviewWidget) -> float:
    key = ask(widget._service, "open", seen=NOTHING_SEEN)["result"]["setup"]["classesKey"]
    details = {"decision": "relabel", "labels": [[0]], "as_of": [0], "classes_key": key}
    details["bulk"] = False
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
    one_of_few, one = decision_time(small), decision_time(widget)
    # Those decisions have set the queue to work on the features, in the background.
    to_prepare = timed(review.queue)[1]
    review.reject(N_ROWS - 1)
    review.filter("all")
    seconds = {
        "first display, with the error probabilities": to_open,
        "first `queue()`, with the features of the texts": to_prepare,
        "`queue()` after a decision": timed(review.queue)[1],
        "first sort by a number": request_time(widget, "change", sort=1),
        "first sort by text": request_time(widget, "change", sort=0),
        "first search": request_time(widget, "change", search="shop 123"),
        f"bulk decision on {BULK_ROWS:,} rows": timed(lambda: review.accept(range(BULK_ROWS)))[1],
        "reopening that file": timed(lambda: clw.Review(report, path).decisions)[1],
    }
    ratio = f"{one / one_of_few:.2f} × a decision at 1,000 rows"
    return [("a decision, saved while the queue learns", f"{1000 * one:.1f} ms", ratio)] + [
        (name, f"{value:.2f} s", "") for name, value in seconds.items()
    ]


def similar_rows() -> list[tuple[str, str]]:
    """Once the features are made."""
    texts, generator = make_report(SIMILAR_ROWS), np.random.default_rng(0)
    vectors = clw.find_issues(
        generator.standard_normal((SIMILAR_ROWS, 384), np.float32),
        texts.labels.codes,
        y_proba=texts.probabilities.source,
    )
    times = {
        name: best_time(partial(report.neighbours.nearest, 0, 20))
        for name, report in (("short texts", texts), ("384 numbers", vectors))
    }
    return [(name, f"{1000 * seconds:.0f} ms") for name, seconds in times.items()]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [*paint_rows(Path(folder)), *kernel_rows(Path(folder))]
    size = (ROOT / "clwidgets" / "static" / "review.js").stat().st_size
    print_table(
        [f"at {N_ROWS:,} rows", "measured", "ratio"],
        [*rows, ("the review's bundle", f"{size / 1000:.1f} kB", "")],
    )
    print_table([f"similar rows, among {SIMILAR_ROWS:,}", "time"], similar_rows())


if __name__ == "__main__":
    main()
