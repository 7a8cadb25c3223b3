"""Long work shows that it is alive, and an interrupt loses nothing."""

import time
from pathlib import Path

import pytest

import clwidgets as clw
from clwidgets import progress

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
TICKETS, _ = clw.datasets.make_support_tickets(150)
# What the bar says, a function that the work calls, and the work.
WORK = {
    "Looking for copies": ("features.copies.finding.find_copies", lambda r: r.report.duplicates),
    "Looking for outliers": ("checks.outliers.class_distances", lambda r: r.report.outliers),
    "Ranking the rows": ("features.compact.compact_features", lambda r: r.queue()),
    "Writing out.xlsx": ("exchange.workbook._write_sheet", lambda r: r.export("out.xlsx")),
}


@pytest.mark.parametrize("description", WORK)
def test_it_shows_a_bar_and_can_be_tried_again_after_an_interrupt(description, monkeypatch, capsys):
    slow_part, work = WORK[description]
    y_proba = clw.find_issues(TICKETS, "team", cv=2).probabilities.source
    review = clw.Review(clw.find_issues(TICKETS, "team", y_proba=y_proba), "saved.db")
    review.reject(3)
    shown = []

    def interrupted(*_):
        for _ in range(1000):
            shown.append(capsys.readouterr().err)
            if description in shown[-1]:
                break
            time.sleep(0.01)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(progress, "DELAY_SECONDS", 0.01)
        patch.setattr(progress, "TICK_SECONDS", 0.01)
        patch.setattr(f"clwidgets.{slow_part}", interrupted)
        work(review)
    assert description in shown[-1]
    assert not list(Path().glob("*out.xlsx*"))
    assert work(review) is not None
    assert review.decisions.index.tolist() == [3]


def test_one_bar_serves_work_within_work(monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    with progress.sign_of_life("Whole"), progress.sign_of_life("Part"):
        time.sleep(0.11)  # tqdm draws at most ten times a second.
        progress.report_within_step(0.5)
    shown = capsys.readouterr().err
    assert "Whole: 50%" in shown
    assert "Part" not in shown
