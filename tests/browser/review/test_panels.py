"""Copies, leaks, outliers, the breakdown and the classes, with real clicks and keys."""

import re

from playwright.sync_api import expect

DECIDED = "review.decisions['decision'].to_dict()"
TICKETS = """
tickets, truth = clw.datasets.make_messy_tickets(600)
report = clw.find_issues(tickets[:300], "team", train=tickets[300:], features=["text"])
review = clw.Review(report)
"""


def open_list(screen, name):
    screen.tab("Lists").click()
    screen.widget.get_by_role("list", name="Lists").get_by_role("button", name=name).click()
    expect(screen.widget.locator(".list-menu h2")).to_have_text(name)


def test_copies_are_decided_by_the_group(show_review, laptop, serious_findings):
    screen = show_review("review = review_of(*make_copies())")
    open_list(screen, "Copies")
    screen.expect_names([1, 91, 90, 2, *range(92, 98)])
    screen.expect_text("2 groups of rows that are the same, or nearly. In 1 the labels differ")
    copies = screen.detail.get_by_role("list", name="Copies").get_by_role("listitem")
    expect(copies).to_contain_text(["Row 90", "Row 91"])
    screen.widget.evaluate("widget => widget.scrollIntoView({block: 'center'})")
    screen.expect_in_view()
    assert serious_findings(laptop.page) == []

    screen.start().press("s")
    screen.expect_current(2)
    screen.button("Keep only this row").click()
    screen.expect_saved(10)
    decided = laptop.value(DECIDED)
    assert [decided[row] for row in ("1", "90", "2", "97")] == [
        "reject",
        "relabel",
        "reject",
        "exclude",
    ]
    screen.press("Control+z", "Control+z")
    screen.expect_current(1)
    screen.expect_saved(0)

    screen.button("Keep one of each").click()
    screen.dialog.get_by_role("button", name="Exclude").click()
    screen.expect_saved(6)
    screen.start().press("Shift+L")
    laptop.page.keyboard.type("dog\n")
    screen.expect_saved(9)
    assert laptop.value("review.labels[[1, 90, 91]].tolist()") == ["dog"] * 3


def test_a_leak_shows_its_training_row_and_an_outlier_says_why(show_review, laptop):
    screen = show_review(TICKETS)
    screen.widget.get_by_role("combobox", name="Rows").select_option(label="Leaks")
    row, train_row = laptop.value("report.leaks['train_row'].reset_index().iloc[0].tolist()")
    screen.expect_current(row)
    screen.expect_text(f"Training row {train_row}")
    screen.start().press("x")
    screen.expect_saved(1)
    assert laptop.value("len(review.progress)") == 0

    open_list(screen, "Fit no class")
    screen.expect_names(laptop.value("report.outliers.index[:10].tolist()"))
    screen.expect_text("no label may be right")


def test_a_breakdown_follows_the_decisions_and_lists_a_slice(show_review, laptop):
    screen = show_review("review = review_of(pets.assign(desk=['night', *['day'] * 9] * 30), p)")
    screen.tab("Columns").click()
    screen.widget.get_by_role("list", name="Columns").get_by_role("button", name="desk").click()
    values = screen.widget.get_by_role("list", name="Values of desk").get_by_role("button")
    expect(values.first).to_have_accessible_name("night: 30 rows, 30 suspected, none checked")
    values.first.click()
    screen.expect_text("· 30 rows")
    screen.start().press("a", "a", "r")
    expect(values.first).to_have_accessible_name(re.compile("2 errors in 3 checked, 95% interval"))
    screen.expect_text("The 3 checked rows came from the queue")

    screen.button("All columns").click()
    screen.widget.get_by_role("list", name="Columns").get_by_role("button", name="weight").click()
    screen.button(re.compile("^under ")).click()
    screen.expect_text("weight: under ")


def test_a_class_is_created_from_the_type_ahead(show_review, laptop):
    screen = show_review()
    first, second, third = screen.names()[:3]
    screen.press("a", "l")
    laptop.page.keyboard.type("fish")
    screen.dialog.get_by_role("option", name="Create “fish”…").click()
    screen.press("Enter")
    screen.expect_saved(2)
    screen.expect_current(third)
    screen.press("l")
    laptop.page.keyboard.type("fish\n")
    screen.expect_saved(3)
    assert laptop.value("review.corrected().query('pet == \"fish\"').index.tolist()") == sorted(
        [second, third]
    )
    screen.press(*["Control+z"] * 2)
    screen.expect_saved(1)
    screen.press("Control+z")
    expect(screen.matrix.get_by_role("rowheader")).to_have_count(3)
    assert laptop.value(DECIDED) == {str(first): "accept"}


def test_classes_are_renamed_and_merged(show_review, laptop, serious_findings):
    screen = show_review()
    screen.tab("Classes").click()
    screen.button("Rename dog").click()
    laptop.page.keyboard.type("CAT\n")
    expect(screen.dialog.get_by_role("alert")).to_contain_text("cat")
    screen.dialog.get_by_role("combobox").fill("hound")
    screen.press("Enter")
    expect(screen.button("Rename hound")).to_be_visible()
    assert serious_findings(laptop.page) == []

    screen.button(re.compile("^Merge (cat and hound|hound and cat)")).click()
    screen.button("Merge as hound").click()
    expect(screen.button("Rename cat")).to_have_count(0)
    assert laptop.value("sorted({*review.corrected()['pet']})") == ["bird", "hound"]
    screen.button("Undo").click()
    expect(screen.button("Rename cat")).to_be_visible()


def test_a_new_class_takes_a_whole_list(show_review, laptop):
    screen = show_review("review = review_of(pets, p); review.filter('suspected')")
    screen.button("Decide all 30").click()
    screen.dialog.get_by_role("button", name="Another class").click()
    laptop.page.keyboard.type("fish\n")
    screen.button("Create and use it").click()
    screen.dialog.get_by_role("button", name="Change to fish").click()
    screen.expect_saved(30)
    assert laptop.value("int((review.labels == 'fish').sum())") == 30


def test_keys_wait_while_a_list_is_searched_for(show_review, laptop):
    screen = show_review("review = review_of(*make_copies())")
    first = screen.names()[0]
    laptop.execute("search = review.report.analysis.content._copies._lock; search.acquire()")
    screen.tab("Lists").click()
    screen.widget.get_by_role("list", name="Lists").get_by_role("button", name="Copies").click()
    screen.expect_text("Looking for “Copies”")
    screen.start().press("x")
    screen.button("Go on with this list").click()
    screen.start().press("u")
    screen.expect_saved(1)
    laptop.execute("search.release()")
    screen.expect_text("2 groups of rows")
    assert laptop.value(DECIDED) == {str(first): "unsure"}
    expect(screen.widget.locator(".list-menu h2")).to_have_text("To review")


def test_long_names_differ_and_stay_inside_their_dialog(show_review):
    screen = show_review("""pets, p = make_copies()
start = "Customer operations, second line support, northern region, "
pets = pets.assign(pet=start + pets["pet"], desk=np.where(pets.age > 7, start + "A", start + "B"))
review = review_of(pets, p.add_prefix(start))""")
    is_cut = "all => all.some(text => text.scrollWidth > text.clientWidth)"
    open_list(screen, "Copies")
    labels = screen.detail.get_by_role("list", name="Copies").locator(".cluster .cluster .clip")
    expect(labels).to_have_count(2)
    assert len(set(labels.all_inner_texts())) == 2 and not labels.evaluate_all(is_cut)

    screen.tab("Columns").click()
    screen.widget.get_by_role("list", name="Columns").get_by_role("button", name="desk").click()
    values = screen.widget.get_by_role("list", name="Values of desk").locator(".clip:first-child")
    expect(values).to_have_count(2)
    assert len(set(values.all_inner_texts())) == 2 and not values.evaluate_all(is_cut)

    screen.tab("Classes").click()
    screen.button(re.compile("^Merge ")).first.click()
    assert not screen.dialog.evaluate("dialog => dialog.scrollWidth > dialog.clientWidth")
