"""The page of `clwidgets review`, as reviewers use it."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.app.pages import download, serve, sign_in


@pytest.mark.main_path
def test_two_reviewers_decide_download_and_come_back(tmp_path, file, visit):
    given = file.read_bytes()
    with serve(tmp_path, file) as command:
        first = visit(command.wait_for_address().url)
        expect(first.dialog).to_be_visible()
        first.page.mouse.click(900, 700)
        first.press("r", "Escape")
        first.dialog.get_by_role("textbox").click()
        sign_in(first, "reviewer_a").expect_saved(0)
        top = first.names()[0]
        first.press("a")
        first.expect_saved(1)

        second = sign_in(visit(command.url), "reviewer_b")
        second.matrix.get_by_role("gridcell", name="given NA, likely NA").click()
        expect(second.current).not_to_contain_text("billing")
        second.start().press("r")
        second.expect_saved(2)
        first.expect_saved(2)
        listed = second.names()
        assert set(first.names()).isdisjoint(listed)
        first.open_map()
        second.page.reload()
        second.expect_names(listed)
        expect(second.button("reviewer_b")).to_be_visible()

        workbook = download(first, "Excel")
        assert workbook.suggested_filename == "tickets-reviewed.xlsx"
        history = pd.read_excel(workbook.path(), "history")
        assert history["reviewer"].tolist() == ["reviewer_a", "reviewer_b"]
        written = pd.read_csv(file, dtype=str, keep_default_na=False)
        corrected = pd.read_csv(download(first, "CSV").path(), dtype=str, keep_default_na=False)
        assert corrected.compare(written).index.tolist() == [top - 2]
        assert corrected.drop(columns="team").equals(written.drop(columns="team"))
        parquet = pd.read_parquet(download(first, "Parquet").path())
        assert parquet[["number", "team"]].to_csv() == corrected[["number", "team"]].to_csv()
        assert "reviewer_b" in download(first, "Summary").path().read_text(encoding="utf-8")
        origin = command.url.split("?")[0]
        assert all(url.startswith(origin) for url in first.requests)
        assert first.errors == second.errors == []
    expect(first.status).to_have_text("Disconnected")
    assert str(file.with_name("team.review.db")) in command.output
    assert file.read_bytes() == given
    assert not list(command.scratch.iterdir())

    with serve(file.parent, file.name, command.port) as command:
        first.page.goto(command.wait_for_address().url)
        first.expect_saved(2)
        expect(first.button("reviewer_a")).to_be_visible()
        expect(first.detail.get_by_role("heading", level=2)).not_to_have_text(f"Row {top}")


def test_the_review_fills_the_window(tmp_path, file, visit, serious_findings):
    with serve(tmp_path, file) as command:
        screen = visit(command.wait_for_address().url)
        expect(screen.dialog).to_be_visible()
        assert serious_findings(screen.page) == []
        sign_in(screen, "reviewer_a").expect_text(re.compile(r"Your data is unchanged\.$"))
        assert "list them in --classes" in command.output
        for scheme, width, height in [("light", 1920, 1300), ("dark", 760, 600)]:
            screen.page.emulate_media(color_scheme=scheme)
            screen.page.set_viewport_size({"width": width, "height": height})
            expect(screen.widget.locator(".root")).to_have_attribute("data-theme", scheme)
            assert screen.widget.bounding_box() == {
                "x": 0,
                "y": 0,
                "width": width,
                "height": height,
            }
            for part in (screen.actions, screen.button("Download Summary"), screen.button("Help")):
                expect(part).to_be_in_viewport(ratio=1)


def test_a_decision_that_only_arrived_on_the_page_is_not_overruled(tmp_path, file, visit):
    with serve(tmp_path, file) as command:
        url = command.wait_for_address().url
        first, second = (sign_in(visit(url), name) for name in ("reviewer_a", "reviewer_b"))
        for screen in (first, second):
            screen.widget.get_by_role("combobox", name="Rows").select_option(label="All rows")
            expect(screen.widget.get_by_role("heading", name="All rows")).to_be_visible()
            screen.start()
        second.expect_names(rows := first.names())
        first.press(*"a" * 8)
        expect(second.rows.locator(".verdict")).to_have_count(8)
        second.press(*"r" * 7)
        first.expect_text("Reviewers disagree on 7 rows")

        expect(second.detail).to_contain_text("by reviewer_a")
        second.press("k", "r")
        first.expect_text("Reviewers disagree on 6 rows")
        second.rows.nth(7).get_by_role("gridcell").nth(1).click()
        second.press("r")
        second.expect_current(rows[8])
        expect(first.rows.locator(".verdict .words")).to_contain_text(
            ["conflict"] * 6 + ["kept"] * 2
        )

        first.button("List the conflicts").click()
        first.expect_text("· 6 rows")
        first.press(*"r" * 6)
        expect(second.widget.get_by_text("Reviewers disagree")).to_have_count(0)


def test_a_run_of_right_labels_is_explained_and_leads_to_a_spot_check(tmp_path, file, visit):
    with serve(tmp_path, file) as command:
        screen = sign_in(visit(command.wait_for_address().url), "reviewer_a")
        for decided in range(1, 21):
            screen.press("r")
            screen.expect_saved(decided)
        screen.expect_text("There may be nothing to find")
        screen.button("Start a spot check").click()
        expect(screen.dialog).to_contain_text("95% interval")
