import re

import pytest

import clwidgets as clw
from tests.exchange.spreadsheets import review_with_classes
from tests.review.cases import make_tagged, review_of


def page(review):
    return review.export("out.html").read_text(encoding="utf-8")


def table(html, title):
    """A section's lines of counts, by their headers."""
    section = html.split(f"<h2>{title}</h2>")[1].split("</section>")[0]
    lines = (re.findall(r">([^<]+)<", line) for line in section.split("<tr>")[1:])
    (_, *header), *body = lines
    return {name: dict(zip(header, map(int, cells), strict=True)) for name, *cells in body}


@pytest.fixture
def worked(pets, p):
    review = review_of(pets.set_index("tag"), p.set_axis(pets["tag"]), reviewer="first")
    review.accept(["p000", "p010"], note="a private remark")
    review.session.rename_reviewer("second")
    review.reject("p020")
    review.exclude("p030")
    review.unsure("p040")
    return review


def test_counts_by_reviewer_and_by_class(worked, pets):
    html = page(worked)
    nothing = dict.fromkeys(["Checked", "In bulk", "Kept", "Changed", "Excluded", "Unsure"], 0)
    assert table(html, "By reviewer") == {
        "first": nothing | {"In bulk": 2, "Changed": 2},
        "second": nothing | {"Checked": 3, "Kept": 1, "Excluded": 1, "Unsure": 1},
    }
    for name, line in table(html, "By class").items():
        assert line["Rows"] == (pets["pet"] == name).sum()
        assert line["Rows now"] == (worked.corrected()["pet"] == name).sum()
        assert (
            line["Rows"] - line["Changed"] - line["Excluded"] + line["Gained"] == line["Rows now"]
        )
    assert "Given label" in html and "Likely true label" in html


def test_stands_alone_and_gives_no_row_away(worked, tmp_path):
    assert not re.search(r"p0\d\d|seen on|private|review\.db|<script|http|url\(|src=", page(worked))
    assert str(tmp_path) not in page(worked)


def test_gives_an_upper_bound_only_after_a_spot_check(review, pets):
    assert "there is none on this data" in page(review)
    review.record(pets["pet"][review.spot_check(30).index])
    assert f"0 to {review.remaining().high}." in page(review)
    review.record(pets["pet"])
    assert "Every labelled row has been checked" in page(review)


def test_escapes_names_and_copes_with_many_classes():
    review = review_with_classes([f"<i>{number}" for number in range(210)])
    review.session.rename_reviewer("<i>me")
    review.relabel(0, "<i>1")
    html = page(review)
    assert "<i>" not in html
    assert "12 most confused of 210 classes" in html
    assert sum(line["Rows"] for line in table(html, "By class").values()) == 840


def test_a_label_that_was_filled_in_is_a_change(pets, p):
    review = review_of(pets.assign(pet=pets["pet"].mask(pets.index < 2)), p)
    review.relabel(0, "cat")
    line = table(page(review), "By class")["(no label)"]
    assert (line["Rows"], line["Changed"], line["Rows now"]) == (2, 1, 1)


def test_tags():
    photos, p = make_tagged()
    review = clw.Review(clw.find_issues(photos, "tags", y_proba=p))
    review.accept([0, 1])
    lines = table(page(review), "By tag")
    assert (lines["cat"]["Added"], lines["bird"]["Removed"], lines["dog"]["Added"]) == (1, 1, 0)


def test_changes_to_the_classes_are_listed(worked):
    worked.rename_class("cat", "<b>")
    assert re.search("second renamed \\S*cat\\S* to \\S*&lt;b&gt;", page(worked))


def test_a_later_round_counts_the_rows_that_have_gone(review, p):
    review.exclude([0, 10])
    assert "earlier round" not in page(review)
    assert "no longer in this data: 2 rows" in page(review_of(review.corrected(), p))
