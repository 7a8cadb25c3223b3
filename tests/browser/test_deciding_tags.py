"""Deciding rows that have several tags."""

import pytest
from playwright.sync_api import expect

# Rows 0 to 2 are tagged bird and fish, and probably lack cat and dog.
TAGGED = """
names = np.array(["bird", "cat", "dog", "fish"])
true = np.random.default_rng(0).random((120, 4)) < 0.4
true[:3] = True
given = true.copy()
given[:3, 1:3] = False
tags = [names[row].tolist() for row in given]
photos = pd.DataFrame({"text": [f"photo {n}" for n in range(120)], "tags": tags})
review = clw.Review(clw.find_issues(photos, "tags", y_proba=np.where(true, 0.97, 0.02)))
review.sort("row")
"""
CAT_LIST = TAGGED + "review.select(tag='cat', given=False)"
TAGS = "[sorted(tags) for tags in review.labels[:3]]"
GIVEN, SUGGESTED = ["bird", "fish"], ["bird", "cat", "dog", "fish"]


def toggle(screen, row, tag):
    screen.rows.nth(row).get_by_role("button", name=tag).first.click()


@pytest.mark.parametrize(
    ("key", "button", "decision", "tags"),
    [
        ("a", "Add dog", "relabel", ["bird", "cat", "dog"]),
        ("r", "Keep the edited tags", "relabel", ["bird", "cat"]),
        ("u", "Unsure, keep edits", "unsure", ["bird", "cat"]),
    ],
)
def test_a_key_builds_on_the_toggles_of_the_clicked_row(
    show_review, laptop, key, button, decision, tags
):
    screen = show_review(TAGGED)
    toggle(screen, 1, "cat")
    toggle(screen, 1, "fish")
    screen.expect_current(1)
    named = screen.actions.get_by_role("button", name=button, exact=True)
    expect(named).to_have_attribute("aria-keyshortcuts", key.upper())
    screen.press(key)
    screen.expect_current(2)
    screen.expect_saved(1)
    assert laptop.value(TAGS) == [GIVEN, tags, GIVEN]
    assert laptop.value("review.decisions['decision'].tolist()") == [decision]


def test_rejecting_an_accepted_row_restores_its_tags_past_a_menu(show_review, laptop):
    screen = show_review(TAGGED)
    screen.button("Show the method").click()
    screen.widget.get_by_label("Aggregator").click()
    screen.press("Escape", "k", "a", "k")
    expect(screen.actions.get_by_role("button", name="Restore the given tags")).to_be_visible()
    screen.press("r")
    screen.expect_saved(1)
    assert laptop.value(TAGS) == [GIVEN] * 3


def test_a_bulk_accept_in_one_tags_list_changes_that_tag_alone(show_review, laptop):
    screen = show_review(CAT_LIST)
    toggle(screen, 0, "fish")
    screen.press("Space", "a", "Enter")
    screen.button("Decide all 2").click()
    screen.button("Accept the suggestions for cat").click()
    screen.expect_saved(3)
    assert laptop.value(TAGS) == [["bird", "cat"], *[["bird", "cat", "fish"]] * 2]


def test_a_bulk_accept_takes_the_other_tags_when_asked(show_review, laptop, serious_findings):
    screen = show_review(CAT_LIST)
    screen.press("b")
    screen.dialog.get_by_role("checkbox", name="other tags").check()
    assert serious_findings(laptop.page) == []
    screen.button("Accept the suggestions").click()
    screen.expect_saved(3)
    assert laptop.value(TAGS) == [SUGGESTED] * 3


def list_tag(screen, tag):
    screen.button(f"{tag} probably missing").click()
    screen.expect_text(f"Probably missing: {tag}")


@pytest.mark.parametrize(
    ("for_cat", "for_dog", "tags"),
    [
        ("Accept", "Accept", SUGGESTED),
        ("Accept", "Keep", ["bird", "cat", "fish"]),
        ("Keep", "Accept", ["bird", "dog", "fish"]),
    ],
)
@pytest.mark.parametrize("picks", [False, True])
def test_each_tags_list_is_decided_in_its_turn(show_review, laptop, picks, for_cat, for_dog, tags):
    screen = show_review(TAGGED)
    for tag, choice in [("cat", for_cat), ("dog", for_dog)]:
        list_tag(screen, tag)
        expect(screen.button("Decide all 3")).to_be_visible()
        expect(screen.button(f"{tag} probably missing").locator(".reviewed")).to_have_count(0)
        if picks:
            screen.table.get_by_role("checkbox", name="Pick this page").click()
        screen.button("Decide 3 picked" if picks else "Decide all 3").click()
        screen.dialog.get_by_role("button", name=choice).click()
        screen.expect_text("All decided")
    assert laptop.value(TAGS) == [tags] * 3
    list_tag(screen, "cat")
    screen.expect_text("All decided")


def test_a_key_in_the_second_tags_list_builds_on_the_first_tag(show_review, laptop):
    screen = show_review(CAT_LIST)
    screen.press("b")
    screen.button("Accept the suggestions for cat").click()
    screen.expect_saved(3)
    list_tag(screen, "dog")
    screen.start().press("r")
    screen.actions.get_by_role("button", name="Add dog", exact=True).click()
    expect(screen.button("Decide all 1")).to_be_visible()
    with_cat = ["bird", "cat", "fish"]
    assert laptop.value(TAGS) == [with_cat, SUGGESTED, with_cat]
