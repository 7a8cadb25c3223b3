"""The whole job on a laptop's screen, with the file browser open."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.reviews import LISTED

MANY = """
def many(n_classes, name="Home > Kitchen > item {}".format):
    true = np.arange(8 * n_classes) % n_classes
    given = np.where(np.arange(len(true)) % 7 == 0, (true + 1) % n_classes, true)
    names = [name(code) for code in range(n_classes)]
    p = pd.DataFrame(0.7 * np.eye(n_classes)[true] + 0.3 / n_classes, columns=names)
    p.iloc[1] = 1 / n_classes
    table = pd.DataFrame({"text": [f"a text about kind{c} in row {n}" for n, c in enumerate(true)]})
    return clw.Review(clw.find_issues(table, [names[code] for code in given], y_proba=p))
"""


def to_top(screen):
    screen.widget.evaluate("widget => widget.scrollIntoView()")
    return screen


@pytest.mark.parametrize("n_classes", [2, 12, 30, 200])
def test_everything_is_in_view_and_long_names_differ(show_review, serious_findings, n_classes):
    screen = to_top(show_review(f"{MANY}review = many({n_classes})"))
    screen.expect_in_view()
    expect(screen.table.get_by_role("columnheader", name="Decision")).to_be_in_viewport(ratio=0.99)
    headers = screen.matrix.get_by_role("rowheader").all_inner_texts()
    assert len(set(headers)) == len(headers)
    given, suggested = screen.current.locator("td [title^=Home]").all_inner_texts()
    assert given != suggested
    is_cut = "all => all.some(text => text.scrollWidth > text.clientWidth)"
    assert not screen.actions.locator(".clip").evaluate_all(is_cut)
    expect(screen.actions).to_contain_text(re.compile(r"Change to Home > Kitchen > item \d+"))

    screen.matrix.get_by_role("gridcell").first.click()
    screen.button("Back to the queue").click()
    screen.expect_in_view()
    assert serious_findings(screen.page) == []


def test_a_matrix_of_ten_classes_shows_whole(show_review):
    code = """y = np.arange(300) % 10
given = np.where(np.arange(300) % 17 == 0, (y + 1) % 10, y)
review = clw.Review(clw.find_issues(y=given, y_proba=0.9 * np.eye(10)[y] + 0.01))"""
    screen = to_top(show_review(code))
    expect(screen.matrix.get_by_role("gridcell").last).to_be_in_viewport(ratio=0.99)


def test_it_grows_with_the_window_and_takes_the_whole_screen(show_review):
    screen = show_review()
    screen.page.set_viewport_size({"width": 1366, "height": 1000})
    try:
        assert screen.widget.bounding_box()["height"] > 800
    finally:
        screen.page.set_viewport_size({"width": 1366, "height": 768})
    screen.button("Full screen").click()
    expect(screen.widget.locator(".root")).to_have_css("width", "1366px")
    screen.press("a")
    screen.expect_saved(1)
    screen.button("Full screen").click()
    expect(screen.widget.locator(".root")).not_to_have_css("width", "1366px")


def test_every_class_can_be_reached_and_finding_one_lists_all_its_rows(show_review, laptop):
    screen = show_review(f"{MANY}review = many(200, 'audio item {{}}'.format)")
    screen.press("l", *["ArrowDown"] * 30)
    expect(screen.dialog.get_by_role("option")).to_have_count(200)
    expect(screen.dialog.get_by_role("option", selected=True)).to_be_in_viewport(ratio=0.9)
    screen.page.keyboard.type("audio 52")
    expect(screen.dialog.get_by_role("option").first).to_have_text("audio item 52")
    screen.press("Escape")

    screen.widget.get_by_role("combobox", name="Find a class").fill("item 1")
    screen.press("Enter")
    screen.expect_text(f"· {laptop.value('''int((review.labels == 'audio item 1').sum())''')} rows")
    assert 1 in screen.names()


def test_many_fields_show_together(show_review):
    wide = "pets.join(pd.DataFrame(np.arange(3000).reshape(300, 10)).add_prefix('Measurement '))"
    screen = to_top(show_review(f"review = review_of({wide}, p)"))
    expect(screen.detail.get_by_role("definition")).to_have_count(13)
    for value in screen.detail.get_by_role("definition").all():
        expect(value).to_be_in_viewport(ratio=0.9)


def test_a_column_is_filtered_by_a_value(show_review, laptop, serious_findings):
    screen = show_review("review = review_of(pets.assign(sex=['Male', 'Female', None] * 100), p)")
    screen.tab("Columns").click()
    screen.widget.get_by_role("list", name="Columns").get_by_role("button", name="sex").click()
    screen.widget.get_by_role("button", name=re.compile("^Male")).click()
    screen.expect_text("· 100 rows")
    assert set(laptop.value("review.selection['sex'].tolist()")) == {"Male"}
    assert serious_findings(laptop.page) == []
    screen.button("(empty)").click()
    screen.expect_text("sex: (empty)")
    screen.button("Stop filtering by sex").click()
    screen.expect_text("· 300 rows")
    laptop.execute("review.filter([4, 5, 6], where={'sex': 'Female'})")
    screen.expect_names([4])


def test_the_columns_say_how_the_model_read_them(show_review):
    screen = show_review("review = clw.Review(clw.find_issues(pets, 'pet', features=['weight']))")
    screen.tab("Columns").click()
    screen.expect_text("The model saw 1 of 4 columns")
    columns = screen.widget.get_by_role("list", name="Columns")
    expect(columns.get_by_role("button", name="weight")).to_contain_text("number")
    columns.get_by_role("button", name="age not used").click()
    screen.expect_text("Not used: not named as a feature")


def test_similar_rows_show_their_decisions_and_are_fixed_in_one_go(show_review, laptop):
    screen = show_review("review = review_of(pets[['weight', 'pet']], p)")
    row = screen.names()[0]
    nearest = laptop.value(f"review.report.neighbours.nearest({row}, 20)[0].tolist()")
    similar = screen.detail.get_by_role("list", name="Similar rows").get_by_role("listitem")
    expect(similar).to_have_count(20)
    laptop.execute(f"review.exclude({nearest[0]})")
    expect(similar.first).to_contain_text("excluded")

    screen.button("List all").click()
    screen.expect_names([row, *nearest[:9]])
    screen.button("Decide all 20").click()
    screen.dialog.get_by_role("button", name="Mark unsure").click()
    screen.expect_saved(21)


def test_picks_outlast_a_sort_and_runs_shrink_and_span_pages(show_review):
    screen = show_review()
    screen.press(*["Shift+ArrowDown"] * 3, "Shift+ArrowUp")
    expect(screen.button("Decide 3 picked")).to_be_visible()
    screen.press("PageDown", "PageUp")
    screen.page.wait_for_timeout(1000)
    screen.press("Escape", "Shift+PageDown")
    expect(screen.button("Decide 11 picked")).to_be_visible()
    screen.table.get_by_role("button", name="Row", exact=True).click()
    screen.expect_current(0)
    expect(screen.button("Decide 11 picked")).to_be_visible()


def test_a_list_sorted_by_decision_follows_the_decisions(show_review):
    screen = show_review()
    screen.table.get_by_role("button", name="Decision").click()
    screen.expect_current(0)
    screen.press("j", "j", "r")
    screen.expect_names([2, 0, 1, *range(3, 10)])
    screen.expect_current(3)


def test_a_tags_list_explains_that_tag(show_review):
    screen = show_review(
        "photos, p = make_tagged(); p[1, :2] = 0.001, 0.95\n"
        "review = clw.Review(clw.find_issues(photos, 'tags', y_proba=p))\n"
        "review.select(tag='cat', given=False); review.sort('row', descending=True)"
    )
    screen.expect_current(1)
    expect(screen.detail).to_contain_text("The model expected “cat”")


def test_a_row_with_no_features_gives_that_reason(show_review):
    screen = show_review(
        "table = pets[['weight', 'pet']].copy(); table.loc[4, 'weight'] = None\n"
        "from sklearn.naive_bayes import GaussianNB\n"
        "review = clw.Review(clw.find_issues(table, 'pet', estimator=GaussianNB()))\n"
        "review.filter([4])"
    )
    expect(screen.detail).to_contain_text("all its features are empty")


def send_key(screen, **event):
    screen.widget.locator(":focus").dispatch_event("keydown", event)


def test_keys_work_on_a_russian_layout_and_with_caps_lock(show_review):
    screen = show_review()
    send_key(screen, key="ф", code="KeyA")
    send_key(screen, key="R", code="KeyR")
    screen.expect_saved(2)
    send_key(screen, key="я", code="KeyZ", ctrlKey=True)
    screen.expect_saved(1)
    send_key(screen, key="S", code="KeyS", ctrlKey=True)
    expect(screen.widget).not_to_have_attribute("data-lm-suppress-shortcuts", "")


@pytest.mark.parametrize("composing", [{"isComposing": True}, {"keyCode": 229}])
def test_a_key_that_ends_a_composition_does_nothing_else(show_review, laptop, composing):
    screen, listed = show_review(), laptop.value(LISTED)
    screen.press("l")
    for key in "Enter", "Escape":
        send_key(screen, key=key, code=key, **composing)
    expect(screen.dialog).to_be_visible()
    screen.press("Escape", "x")
    screen.expect_saved(1)
    assert laptop.value("review.decisions.index.tolist()") == listed[:1]
