import re

import pytest
from playwright.sync_api import expect

from tests.lesson import NOISE

SETUP = f"""
import pathlib, time
from sklearn.naive_bayes import GaussianNB

X, y = clw.datasets.make_pump_faults()
noise = {NOISE.tolist()}

class Moody(GaussianNB):
    '''Waits while the file "wait" exists, and fails while "fail" does.'''
    n_fits = 0

    def fit(self, X, y, sample_weight=None):
        Moody.n_fits += 1
        while pathlib.Path("wait").exists():
            time.sleep(0.02)
        if pathlib.Path("fail").exists():
            raise RuntimeError("out of <b>steam</b>")
        return super().fit(X, y, sample_weight)
"""


def status(page):
    return page.locator(".clwidgets").get_by_role("status")


def type_share(page, percent):
    field = page.get_by_role("spinbutton", name="true 1 labelled 0")
    field.fill(str(percent))
    field.press("Enter")


@pytest.mark.main_path
def test_an_edit_updates_every_panel(show, laptop, serious_findings):
    page = show(f"{SETUP}lab = clw.NoiseLab(X, y, noise_matrix=noise, live=True)", "lab")
    expect(page.get_by_text("46.4 flips asked for, 46 made")).to_be_visible()
    type_share(page, 30)
    expect(page.get_by_text("58.4 flips asked for, 58 made")).to_be_visible()
    figures = laptop.value("lab.trial.figures")
    counts = [figures[name] for name in ("found", "missed", "false_alarms")]
    shares = [f"{figures[name]:.0%}" for name in ("precision", "recall")]
    expect(page.locator(".tiles dd")).to_have_text([*map(str, counts), *shares])
    for verdict, count in zip(("found", "missed", "false alarm"), counts, strict=True):
        expect(page.locator(f'.plot [data-verdict="{verdict}"]')).to_have_count(count)
    expect(page.locator(".bars .cleaned")).to_contain_text(f"{figures['error_cleaned']:.1%}")

    n_rows = laptop.value("len(lab.trial.report.cell(0, 1))")
    page.get_by_role("gridcell", name=f"given 0, likely 1: {n_rows} rows").click()
    expect(page.locator(".highlighted")).to_have_count(n_rows)
    assert laptop.value("len(lab.selection)") == n_rows
    laptop.execute("lab.select()")
    expect(page.locator(".highlighted")).to_have_count(0)

    first_point = page.locator(".point path").first
    place = first_point.get_attribute("d")
    page.get_by_label("Horizontal axis").select_option(label="principal component 1")
    expect(first_point).not_to_have_attribute("d", place)

    for words in ("threshold is its mean", "had none", "scaled up", "ranked by margin"):
        page.get_by_role("button", name="Next step").click()
        expect(page.get_by_text(words)).to_be_visible()
        assert serious_findings(page) == []
    worst = laptop.value("int(lab.trial.report.issues.index[0])")
    expect(page.locator(".rows td").first).to_have_text(str(worst))


def test_the_truth_stays_hidden_until_it_is_shown(show, laptop):
    page = show(f"{SETUP}lab = clw.NoiseLab(X, y, show_truth=False, step='ranking')", "lab")
    expect(page.locator(".tiles dd")).to_have_text(["?"] * 5)
    flagged = laptop.value("lab.trial.figures['flagged']")
    expect(page.locator('.plot [data-verdict="suspected"]')).to_have_count(flagged)
    markup = page.locator(".lab").inner_html()
    assert not re.search("truly|asked for|True noise, in", markup)

    page.get_by_role("switch", name="Show the truth").click()
    expect(page.locator(".tiles dd").first).to_have_text(re.compile(r"\d+"))
    assert laptop.value("lab.show_truth") is True
    cells = laptop.cells()
    page.locator(".plot").click()
    page.keyboard.type("axr")
    assert laptop.cells() == cells


def test_only_the_latest_edit_is_computed_and_a_failure_is_shown(show, laptop):
    page = show(f"{SETUP}lab = clw.NoiseLab(X, y, Moody(), noise, live=True)", "lab")
    wait, fail = laptop.folder / "wait", laptop.folder / "fail"
    expect(status(page)).to_have_text("Up to date")
    wait.touch()
    type_share(page, 15)
    expect(page.get_by_role("progressbar", name="Models fitted")).to_be_visible()
    for percent in (20, 25, 30):
        type_share(page, percent)
        page.wait_for_timeout(150)
    expect(page.locator(".lab.stale")).to_be_visible()
    wait.unlink()
    expect(page.get_by_text("58 made")).to_be_visible()
    assert laptop.value("Moody.n_fits") == 8 + 7 + 7

    fail.touch()
    type_share(page, 10)
    expect(page.get_by_role("alert")).to_contain_text("RuntimeError: out of <b>steam</b>")
    expect(status(page)).to_have_text("Out of date")
    fail.unlink()
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_text("46 made")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_slow_model_waits_for_the_run_button(show, laptop):
    page = show(f"{SETUP}open('wait', 'w').close()", "clw.NoiseLab(X, y, Moody(), noise)")
    expect(page.get_by_role("progressbar", name="Models fitted")).to_have_attribute("max", "8")
    page.wait_for_timeout(1600)
    (laptop.folder / "wait").unlink()
    expect(status(page)).to_have_text("Up to date")
    type_share(page, 30)
    expect(status(page)).to_have_text("Out of date")
    page.wait_for_timeout(300)
    assert laptop.value("Moody.n_fits") == 8
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_text("58 made")).to_be_visible()
