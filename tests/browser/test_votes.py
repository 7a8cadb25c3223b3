"""Several annotators' votes on screen."""

from playwright.sync_api import expect

VOTED = """
tickets, votes, truth = clw.datasets.make_voted_tickets()
few = pd.DataFrame({"item": range(5), "annotator": "<b>new</b>", "label": "billing"})
votes = pd.concat([votes, few])
review = clw.Review(clw.find_issues(tickets, votes=votes))
"""


def test_the_votes_show_and_an_annotators_cell_lists_its_rows(
    show_review, laptop, serious_findings
):
    screen = show_review(VOTED)
    screen.expect_text("1,805 votes from 9 annotators")
    for name in laptop.value(f"votes.annotator[votes.item == {screen.names()[0]}].tolist()"):
        expect(screen.detail.get_by_role("list", name="Votes")).to_contain_text(name)

    screen.tab("Annotators").click()
    lines = screen.widget.get_by_role("table", name="Annotators").get_by_role("row")
    expect(lines.nth(1)).to_contain_text("annotator 8")
    expect(lines.last).to_have_text("<b>new</b>5too few votes")
    assert serious_findings(laptop.page) == []
    lines.first.get_by_role("button", name="Accuracy").click()
    expect(lines.nth(8)).to_contain_text("annotator 8")
    expect(lines.last).to_contain_text("too few votes")

    screen.button("annotator 8").click()
    n_rows = laptop.value(
        "int(review.annotator_confusion('annotator 8').at['delivery', 'returns'])"
    )
    matrix = screen.widget.get_by_role("grid", name="Confusion matrix")
    matrix.get_by_role("gridcell", name=f"voted delivery, likely returns: {n_rows} rows").click()
    screen.expect_text("annotator 8: voted delivery, suggested returns")
    assert laptop.value("len(review.selection)") == n_rows
    screen.start().press("l", *"deliv", "Enter")
    expect(matrix.get_by_role("gridcell", selected=True)).to_have_text(str(n_rows - 1))

    laptop.execute("review.spot_check(5)")
    screen.expect_text("A random sample")
    expect(screen.detail.get_by_role("list", name="Votes")).to_have_count(0)
