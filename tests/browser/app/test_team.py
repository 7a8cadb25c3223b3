"""Several reviewers at one address, and the files that leave the page and come back."""

import openpyxl
from playwright.sync_api import expect

from tests.app.commands import make_tickets, started
from tests.browser.app.pages import download, serve, sign_in


def decide(screen, key, n_rows, n_before):
    names = []
    for number in range(n_rows):
        names.append(int(screen.detail.get_by_role("heading", level=2).inner_text().split()[-1]))
        screen.press(key)
        screen.expect_saved(n_before + number + 1)
    return names


def test_each_gets_their_own_rows_and_those_of_one_who_has_left(tmp_path, file, visit):
    with serve(tmp_path, file) as command:
        first = sign_in(visit(command.wait_for_address().url), "reviewer_a")
        second = sign_in(visit(command.url), "reviewer_b")
        held = first.names()
        assert set(held).isdisjoint(second.names())
        first.page.close()
        third = sign_in(visit(command.url), "reviewer_c")
        assert third.names() == held
        mine, theirs = decide(second, "r", 25, 0), decide(third, "r", 12, 25)
        assert len({*mine, *theirs}) == 37 and theirs[:10] == held


def test_an_overlap_is_judged_blind_and_its_agreement_reported(tmp_path, file, visit):
    options = "--label", "team", "--no-browser", "--port", 0, "--overlap", 1
    with started(tmp_path, file, *options) as command:
        first = sign_in(visit(command.wait_for_address().url), "reviewer_a")
        done = decide(first, "a", 3, 0)
        second = sign_in(visit(command.url), "reviewer_b")
        assert sorted(second.names()[:3]) == sorted(done)
        expect(second.table).not_to_contain_text("changed")
        second.press("a", "a", "r")
        second.expect_text("Reviewers disagree on 1 row")
        second.button("Team").click()
        second.expect_text("agreed on 2 of the 3 rows")


def test_a_worksheet_goes_out_and_comes_back(tmp_path, file, visit, serious_findings):
    with serve(tmp_path, file) as command:
        screen = sign_in(visit(command.wait_for_address().url), "reviewer_a")
        screen.button("Team").click()
        download(screen, "a worksheet").save_as(path := tmp_path / "colleague.xlsx")
        book = openpyxl.load_workbook(path)
        assert {cell.value for cell in book.worksheets[0]["A"]}.isdisjoint(screen.names())
        column = [cell.value for cell in book.worksheets[0][1]].index("answer") + 1
        for row, answer in [(2, "billing"), (3, "delivery"), (4, "biling")]:
            book.worksheets[0].cell(row, column, answer)
        book.save(path)
        screen.dialog.get_by_label("Take back a filled worksheet").set_input_files(path)
        expect(screen.dialog).to_contain_text("Took in 2 new answers")
        expect(screen.dialog).to_contain_text("'biling' in row 4 of the sheet. No one class")
        screen.expect_text('There is no class "biling"')
        assert serious_findings(screen.page) == []


def test_a_workbook_has_its_own_row_numbers_and_a_safe_download(tmp_path, visit):
    tickets = make_tickets().assign(double=[f"=A{n}*2" for n in range(2, 152)])
    tickets.to_excel(path := tmp_path / "tickets.xlsx", index=False)
    with serve(tmp_path, path) as command:
        screen = sign_in(visit(command.wait_for_address().url), "reviewer_a")
        screen.expect_text("tickets.xlsx")
        number = int(screen.names()[0])
        expect(screen.detail).to_contain_text(tickets["text"][number - 2])
        decide(screen, "x", 1, 0)
        screen.button("Download Excel").click()
        expect(screen.dialog).to_contain_text("would break the formula in")
        with screen.page.expect_download() as saving:
            screen.button("Keep those rows").click()
        saving.value.save_as(tmp_path / "out.xlsx")
        row = openpyxl.load_workbook(tmp_path / "out.xlsx").active[number]
        assert [cell.value for cell in row[-2:]] == [f"=A{number}*2", True]
