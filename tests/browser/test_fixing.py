"""The main path on screen: review, check the changes, apply, spot check."""

import re

import pytest
from playwright.sync_api import expect

TAUGHT = """
pets, p, truth = make_pattern(3000)
truth, review = pd.Series(truth), review_of(pets, p)
for _ in range(6):
    review.record(truth[review.queue(10, order="informative").index])
"""
WRONG = "int((review.labels != truth).sum())"


def expect_step(screen, name):
    steps = screen.widget.get_by_role("group", name="Steps")
    expect(steps.locator("[aria-current=step]")).to_contain_text(name)


def judge(screen, rows, labels):
    """Click the right one of the two labels on offer, for each row in turn."""
    for row, label in zip(rows, labels, strict=True):
        screen.expect_current(row)
        screen.actions.get_by_role("button", name=re.compile(f"{label}$")).click()


@pytest.mark.main_path
def test_checked_changes_are_applied_in_one_step_and_undone_in_one(
    show_review, laptop, serious_findings
):
    screen = show_review(TAUGHT)
    expect_step(screen, "Review")
    screen.widget.get_by_text("Check 50 changes").click()
    screen.expect_text("Which label is right")
    expect_step(screen, "Check changes")
    expect(screen.actions).to_be_in_viewport(ratio=0.99)
    assert not serious_findings(screen.page)
    expect(screen.button(re.compile("^(Change to|Keep) "))).to_have_count(0)
    assert not re.search("→|[Ss]uggest|[Gg]iven", screen.detail.inner_text())

    rows = laptop.value("review.proposal.sample.index.tolist()")
    judge(screen, rows, laptop.value(f"truth[{rows}].tolist()"))
    expect(screen.end).to_contain_text("would remove about")
    before = laptop.value(WRONG)
    screen.button(re.compile(r"Apply to \d+ rows")).click()
    screen.expect_text(re.compile(r"Changed \d+ labels. That removes about \d+ errors \("))
    screen.expect_saved(110)
    expect_step(screen, "Spot check")
    assert before > 150 and laptop.value(WRONG) < 25

    screen.button("Undo").click()
    expect_step(screen, "Apply")
    assert laptop.value(WRONG) == before


def test_a_failed_sample_offers_no_way_to_apply(show_review, laptop):
    screen = show_review("""
review = review_of(pets, p)
proposal = review.propose(pets["pet"].map(other_than), n=5)
""")
    rows = laptop.value("proposal.sample.index.tolist()")
    judge(screen, rows, laptop.value(f"pets['pet'][{rows}].tolist()"))
    expect(screen.end).to_contain_text("0 fixed a label and 5 spoilt one")
    expect(screen.button("Apply")).to_have_count(0)


def test_a_bulk_accept_of_unseen_rows_offers_the_check_first(show_review, laptop):
    screen = show_review("review = review_of(*make_pets(900)); review.filter('suspected')")
    screen.button("Decide all").click()
    expect(screen.dialog.get_by_role("button", name="Check 50 first")).to_be_focused()
    screen.press("Enter")
    screen.expect_text("90 changes proposed. Check a random 50")
    assert laptop.value("len(review.decisions)") == 0
