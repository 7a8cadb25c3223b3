"""Notes, colleagues, and decisions that wait to be adopted."""

from playwright.sync_api import expect

from tests.browser.reviews import LISTED, REVIEW, SETUP, Screen

SHARED = """
other = review_of(pets, p, "job.db", reviewer="colleague")
review = review_of(pets, p, "job.db", reviewer="me")
row = review.selection.index[0]
"""
IN_DOUBT = """
old = review_of(pets, p)
old.accept(0, note="it barks"); old.reject(10); old.exclude(20)
review = review_of(pets.assign(weight=pets["weight"] * 1000), p)
"""


def test_a_note_on_an_undecided_row_survives_a_restart(open_notebook):
    notebook = open_notebook(SETUP, REVIEW, width=1366, height=768)
    screen = Screen(notebook.page).start()
    note = screen.actions.get_by_label("Note")
    note.click()
    notebook.page.keyboard.type("ask the vet ")
    expect(screen.status).to_have_text("Saving")
    expect(screen.status).to_have_text("Saved")
    notebook.page.keyboard.type("today")
    screen.rows.nth(1).get_by_role("gridcell").nth(1).click()
    expect(note).to_have_value("")
    expect(screen.status).to_have_text("Saved")

    notebook.restart()
    notebook.run_all()
    expect(screen.start().actions.get_by_label("Note")).to_have_value("ask the vet today")
    expect(screen.rows.first.get_by_role("img", name="Note: ask the vet today")).to_be_visible()
    assert notebook.value("len(review.decisions)") == 0


def test_a_note_settles_no_conflict_and_stays_off_the_opposite_decision(show_review, laptop):
    screen = show_review(f"{SHARED}other.accept(row, note='it barks'); review.exclude(row)")
    screen.expect_text("Reviewers disagree on 1 row")
    note = screen.actions.get_by_label("Note")
    expect(note).to_have_value("it barks")
    screen.button("Keep").last.click()
    expect(screen.widget.get_by_text("Reviewers disagree")).to_have_count(0)
    assert laptop.value("review.decisions['note'].isna().tolist()") == [True]

    screen.button("Undo").click()
    screen.expect_text("Reviewers disagree on 1 row")
    note.fill("let us talk")
    note.press("Enter")
    expect(screen.status).to_have_text("Saved")
    assert laptop.value("[len(review.conflicts), *review.decisions['note']]") == [1, "let us talk"]


def test_only_a_colleagues_decision_that_was_on_screen_is_overruled(show_review, laptop):
    screen = show_review(f"{SHARED}other.accept(row)")
    unseen = laptop.value(LISTED)[1]
    screen.press("r")
    screen.expect_saved(1)
    screen.expect_current(unseen)
    laptop.execute(f"other.accept({unseen})")
    screen.press("r")
    screen.expect_saved(2)
    screen.expect_text("Reviewers disagree on 1 row")
    assert laptop.value("other.conflicts.index.tolist()") == [unseen]


def test_the_name_can_be_changed_and_the_browser_remembers_it(show_review, laptop):
    screen = show_review("os.environ['JUPYTERHUB_USER'] = 'shared'; review = review_of(pets, p)")
    screen.button("shared").click()
    laptop.page.keyboard.type("night shift\n")
    expect(screen.button("night shift")).to_be_visible()
    screen.start().press("r")
    screen.expect_saved(1)
    assert laptop.value("review.decisions['reviewer'].tolist()") == ["night shift"]

    path = laptop.value("str(review.path)")
    screen = show_review(f"review = review_of(pets, p, {path!r})")
    expect(screen.button("night shift")).to_be_visible()
    screen.button("Undo").click()
    screen.expect_saved(0)


def test_waiting_decisions_are_adopted_after_a_look_at_the_pairs(
    show_review, laptop, serious_findings
):
    screen = show_review(IN_DOUBT)
    screen.expect_text("3 saved decisions in pet.review.db may be about this data")
    screen.button("Look at 3 likely pairs").click()
    pairs = screen.dialog.locator("tbody tr")
    expect(pairs).to_contain_text(["it barks", "p010", "excluded"])
    assert serious_findings(laptop.page) == []
    screen.button("Adopt for row 10").click()
    expect(pairs).to_have_count(2)
    screen.button("Adopt all 2").click()
    expect(screen.dialog).to_have_count(0)
    screen.expect_saved(3)
    screen.button("Undo").click()
    screen.expect_saved(1)
    assert laptop.value("[review.path.name, *review.decisions.index.tolist()]") == [
        "pet.review.db",
        10,
    ]


def test_on_colab_the_screen_says_how_to_keep_the_file(show_review, laptop):
    screen = show_review("sys.modules['google.colab'] = sys; review = review_of(pets, p)")
    try:
        screen.expect_text("Colab deletes this machine's files when it stops")
    finally:
        laptop.execute("del sys.modules['google.colab']")
