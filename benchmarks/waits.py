"""Every wait, through Python, the widget and the command, at one size and at ten times that.

python -m benchmarks.waits DATA_FOLDER
"""

import argparse
import subprocess
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from sklearn.dummy import DummyClassifier

import clwidgets as clw
from benchmarks.measure import print_table, timed
from benchmarks.simulated import numbers, spliced_texts
from benchmarks.widgets import decision_time, request_time

SIZES = 10_000, 100_000


def in_python(path: Path, folder: Path) -> dict[str, float]:
    seconds = {}

    def wait(name: str, work: Callable[[], Any]) -> Any:
        result, seconds[name] = timed(work)
        return result

    data = wait("`open_data`", lambda: clw.open_data(path))
    report = wait("`find_issues`", lambda: clw.find_issues(data, "label"))
    review = wait("`Review`", lambda: clw.Review(report, folder / "python.db"))
    review.record(wait("the first `queue`", lambda: review.queue(50)).suggested_label)
    wait("`queue` after decisions", review.queue)
    for name in "duplicates", "outliers", "map":
        wait(f"`{name}`", partial(getattr, report, name))
    wait("`similar`", lambda: review.similar(0))
    wait("`remaining`", review.remaining)
    proposal = wait("`propose`", lambda: review.propose(report.issues.suggested_label))
    review.record(report.issues.suggested_label[review.selection.index])
    wait("`apply`", lambda: review.apply(proposal))
    wait("`compare`, less the model's fits", lambda: review.compare(DummyClassifier()))
    for suffix in ".csv", ".parquet", ".xlsx", ".html":
        wait(f"`export` to `{suffix}`", partial(review.export, folder / f"out{suffix}"))
    sheet = wait("`export_worksheet`", lambda: review.export_worksheet(folder / "sheet.xlsx"))
    wait("`merge`", lambda: review.merge(sheet))

    widget = clw.ReviewWidget(clw.Review(report, folder / "widget.db"))
    return seconds | {
        "widget: opening": request_time(widget, "open"),
        "widget: sorting": request_time(widget, "change", sort=0),
        "widget: searching": request_time(widget, "change", search="new"),
        "widget: a decision": decision_time(widget),
    }


def by_command(path: Path, folder: Path) -> dict[str, float]:
    """Each in a new process, with its imports."""
    options = [path, "--label", "label", "--review-file", folder / "python.db"]
    commands = {
        "`clwidgets check`": ["clwidgets", "check", *options],
        "`clwidgets export`": ["clwidgets", "export", *options, "--output", folder / "again.csv"],
        "the script by hand": ["benchmarks.peer", path],
    }
    run = partial(subprocess.run, check=True, capture_output=True)
    return {
        name: timed(partial(run, [sys.executable, "-m", *command]))[1]
        for name, command in commands.items()
    }


def waits(table: pd.DataFrame) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "in.csv"), index=False)
        return in_python(path, Path(folder)) | by_command(path, Path(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    news = pd.read_csv(parser.parse_args().folder / "real" / "ag_news.csv")
    warnings.simplefilter("ignore")
    waits(numbers(300))  # so that no import is timed
    kinds = {"texts": partial(spliced_texts, news, n_parts=2), "rows of 30 numbers": numbers}
    found = {f"{n:,} {kind}": waits(make(n)) for kind, make in kinds.items() for n in SIZES}
    print_table(["seconds", *found], pd.DataFrame(found).map("{:.2f}".format).itertuples())


if __name__ == "__main__":
    main()
