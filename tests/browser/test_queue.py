"""The list that the review opens on, and how it follows the decisions."""

import re

from playwright.sync_api import expect

PATTERN = """
pets, p, truth = make_pattern()
wrong = np.flatnonzero(pets["pet"] != truth).tolist()
review = review_of(pets, p)
"""
QUEUED = "review.queue(40).index.tolist()"


def test_it_opens_on_the_queue_and_the_flagged_rows_are_a_filter_away(show_review, laptop):
    screen = show_review("review = review_of(pets[:50], p)")
    screen.expect_names(laptop.value(QUEUED)[:10])
    assert laptop.value("len(review.selection)") == 5
    expect(screen.button("Decide all")).to_have_count(0)
    screen.press("b", "Space", "b")
    expect(screen.dialog).to_contain_text("Decide 1 picked row")
    screen.press("Escape")

    screen.widget.get_by_label("Rows", exact=True).select_option(label="Suspected")
    screen.expect_names(laptop.value("review.selection.index.tolist()"))
    screen.button("Back to the queue").click()
    screen.expect_text("· 50 rows")


def test_unseen_rows_are_reordered_and_a_key_saves_the_learnt_suggestion(show_review, laptop):
    screen = show_review(PATTERN)
    first_page, wrong = screen.names(), laptop.value("wrong")
    shown = screen.table.inner_text()
    laptop.execute(f"review.record(pd.Series(truth)[sorted(set(wrong) - set({first_page}))[:12]])")
    laptop.execute("review.session.queue.ranking()")  # The first refit also imports the encoders.
    screen.expect_saved(12)
    screen.expect_text("12 of the last 12 were errors")
    while laptop.value(
        "review.session.listing.is_behind"
    ):  # until the page has asked for the order
        laptop.page.wait_for_timeout(100)
    laptop.page.wait_for_timeout(1500)
    assert screen.table.inner_text() == shown

    screen.press("PageDown")
    expect(screen.detail).to_contain_text("fits a pattern of errors")
    row = screen.names()[0]
    assert row in wrong
    screen.actions.get_by_role("button", name="Change to dog").click()
    screen.expect_saved(13)
    assert laptop.value(f"review.labels[{row}]") == "dog"
    screen.press("PageUp")
    screen.expect_names(first_page)


def test_keys_and_saving_go_on_while_a_refit_hangs(show_review, laptop):
    hang = """
import threading
learner, go_on = (review.queue(), review.session.queue._learner)[1], threading.Event()
ranking = learner.ranking
learner.ranking = lambda checked: go_on.wait(60) and ranking(checked)
"""
    screen = show_review(PATTERN + hang)
    for decided in range(1, 46):
        screen.press("r")
        screen.expect_saved(decided)
    assert laptop.value("review.session.queue.learn_in_background()")
    laptop.execute("go_on.set()")


def test_fast_work_meets_each_row_once_as_the_order_changes(show_review, laptop):
    screen, wrong, met = show_review(PATTERN), laptop.value("wrong"), []
    heading = screen.detail.get_by_role("heading", level=2)
    for _ in range(120):
        expect(heading).not_to_have_text(f"Row {met[-1]}" if met else "")
        met.append(int(heading.inner_text().split()[1]))
        screen.press(*(["l", *"dog", "Enter"] if met[-1] in wrong else ["r"]))
    screen.expect_saved(120)
    assert laptop.value("review.history['row'].tolist()") == met
    assert laptop.value("review.session.listing.positions[:120].tolist()") == met
    assert len(set(met) & set(wrong)) > 0.6 * len(wrong)


def test_a_dry_queue_offers_the_spot_check(show_review, laptop):
    screen = show_review()
    screen.expect_errors_left()
    expect(screen.button("Finish with a spot check")).to_have_count(0)
    laptop.execute("review.record(p.idxmax(axis=1)[review.queue(60).index])")
    screen.expect_text("The queue is running dry")
    expect(screen.widget.get_by_text("nothing to find")).to_have_count(0)
    screen.button("Finish with a spot check").click()
    expect(screen.dialog).to_contain_text("95% interval")


def test_rows_have_a_rank_until_suspects_that_were_decided_give_them_a_chance(
    show_review, laptop, serious_findings
):
    screen = show_review(
        "from tests.review.uncertain import *; review = review_of(*make_uncertain())"
    )
    screen.widget.evaluate("widget => widget.scrollIntoView()")
    expect(screen.rows.locator(".chance")).to_contain_text([f"#{rank}" for rank in range(1, 11)])
    expect(screen.detail).to_contain_text("The model expected")
    for part in (screen.table, screen.detail):
        expect(part).not_to_contain_text("%")

    for decided in range(1, 20):
        screen.press("r")
        screen.expect_saved(decided)
    expect(screen.table).not_to_contain_text("%")
    screen.press("r")
    message = screen.widget.get_by_role("group", name="There may be nothing to find")
    expect(message).to_contain_text("All 20 suspected rows")
    expect(message).to_be_in_viewport(ratio=1)
    screen.expect_in_view()
    assert serious_findings(laptop.page) == []

    laptop.execute("review.sort(); review.filter(decision='undecided')")
    expect(screen.table.get_by_role("columnheader", name="Suspicion")).to_be_visible()
    chances = screen.rows.locator(".chance").all_inner_texts()
    assert max(int(text.split("%")[0]) for text in chances) < 25
    expect(screen.detail).to_contain_text(re.compile(r"Chance of an error: \d+%"))

    message.get_by_role("button", name="Start a spot check").click()
    screen.button("Draw the sample").click()
    screen.expect_text("A random sample")
    expect(message).to_have_count(0)
