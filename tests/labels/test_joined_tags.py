import json
from itertools import compress

import numpy as np
import pandas as pd
import pytest

import clwidgets as clw
from clwidgets.inputs.task import read_task
from tests.cases import find, fit, tagged_case, warning_with

CASE = tagged_case()
TAGS = ["art", "film", "news", "tech"]
SEPARATORS = ["|", " | ", ",", ", ", ";", "\n", " / ", "+", " "]
WRITERS = {
    **{repr(separator): separator.join for separator in SEPARATORS},
    "json": json.dumps,
    "tight json": lambda tags: json.dumps(tags, separators=",:"),
    "list": str,
    "tuple": lambda tags: str(tuple(tags)),
    "numpy": lambda tags: str(np.array(tags)),
    "postgres": lambda tags: "{" + ",".join(tags) + "}",
}
TAGGED = CASE.y.any(axis=1) & CASE.truth.any(axis=1)
X, PROBA = CASE.X[TAGGED], CASE.proba[TAGGED]


def lists_of(matrix=CASE.y, names=TAGS):
    return [list(compress(names, row)) for row in matrix[TAGGED]]


def target_of(y, **options):
    return read_task(np.zeros((len(y), 1)), y, **options).labels


@pytest.mark.parametrize("writer", WRITERS)
def test_joined_tags_give_the_result_of_lists_and_come_back_joined(writer):
    write = WRITERS[writer]
    cells = [write(tags) for tags in lists_of()]
    report = find(y=cells, y_proba=PROBA)
    assert report.rows.equals(find(y=lists_of(), y_proba=PROBA).rows)
    assert target_of(cells).classes == TAGS
    assert warning_with(report, "list of tags", "classes=")
    assert report.evaluate([write(tags) for tags in lists_of(CASE.truth)]).f1 > 0.9
    review, row = clw.Review(report), lists_of().index(["art"])
    for tags in (["art", "news"], ["tech"], []):
        review.relabel([row], tags)
        assert review.corrected() == [*cells[:row], write(tags), *cells[row + 1 :]]


@pytest.mark.parametrize("kind", ["str", "category", "polars"])
def test_in_a_table_with_gaps(kind):
    cells = [None, "?", *("|".join(tags) for tags in lists_of()[2:])]
    columns = {"tags": cells, **dict(zip("abcd", X.T, strict=True))}
    if kind == "polars":
        table = pytest.importorskip("polars").DataFrame(columns)
    else:
        table = pd.DataFrame(columns).astype({"tags": "string" if kind == "str" else kind})
    review = clw.Review(fit(table, "tags"))
    assert review.report.classes == TAGS
    assert "2 with no label" in review.report.headline
    review.relabel([0], "tech|news|film|art")
    assert review.corrected()["tags"].to_list() == ["art|film|news|tech", *cells[1:]]


@pytest.mark.parametrize("write", [json.dumps, lambda tags: ",".join(map(str, tags))])
def test_numbered_tags_are_in_the_order_of_numbers(write):
    cells = [write(tags) for tags in lists_of(names=[1, 2, 10, 11])]
    assert find(y=cells, y_proba=PROBA).classes == [1, 2, 10, 11]


def test_tags_keep_their_own_commas_and_quotes():
    names = ["a, b", "c's (d)", 'e "f"', "g\\é"]
    for write in ("|".join, json.dumps, str):
        assert target_of([write(tags) for tags in lists_of(names=names)]).classes == names


@pytest.mark.parametrize(
    "names",
    [
        ["Paris, France", "Paris, Texas", "Lyon, France", "Austin, Texas"],
        ["married", "married, spouse absent", "single"],
        ["Cat, domestic", "Dog, domestic", "Cat, wild", "Cat"],
        ["Men|Shoes", "Women|Shoes", "Men|Shoes|Boots", "Women"],
        ["good", "very good", "bad", "very bad"],
        ["New York, New York", "Buffalo, New York", "Reno, Nevada"],
        ["1", "1,5", "2", "2,5", "5"],
        ["(0, 10]", "(10, 20]", "(20, 30]"],
        ["[1, 0, 0]", "[0, 1, 0]", "[0, 0, 1]"],
        ["A+", "A", "B+", "B"],
        ["[PAD]", "[CLS]"],
        ["blue", "green", "blue green", "red"],
        ["cat"] * 50 + ["dog"] * 50 + ["cat, dog"],
    ],
    ids=lambda names: names[-1],
)
def test_a_name_with_a_separator_stays_a_class(names):
    target = target_of(np.resize(names, 300))
    assert target.is_exclusive
    assert target.classes == sorted(set(names))


def test_classes_or_columns_settle_it_either_way():
    y = np.resize(["oil", "gas", "oil, gas"], 30)
    assert not target_of(y).is_exclusive
    assert target_of(y, classes=["oil", "gas", "oil, gas"]).is_exclusive
    assert target_of(y, y_proba=np.full((30, 3), 1 / 3)).is_exclusive
    y = np.resize(["news", "news, urgent", "art, urgent", "art"], 30)
    assert target_of(y).is_exclusive
    assert not target_of(y, classes=["urgent", "art", "news"]).is_exclusive
    assert not target_of(y, y_proba=np.full((30, 3), 0.5)).is_exclusive


def test_indicators_saved_as_text_are_refused_with_the_way_to_read_them():
    with pytest.raises(clw.InputError, match=r"tags.*findall"):
        target_of([str(row) for row in CASE.y.astype(int)])


def test_two_separators_are_refused_with_the_line_that_splits_both():
    y = pd.Series([[";", ", "][row % 2].join(tags) for row, tags in enumerate(lists_of())])
    with pytest.raises(clw.InputError, match="tags, joined by both") as raised:
        target_of(y)
    line = str(raised.value).partition("Pass ")[2].partition(" as y=")[0]
    assert eval(line).tolist() == lists_of()


def test_one_bare_tag_among_lists():
    assert target_of(["art", *map(json.dumps, lists_of())]).classes == TAGS


def test_a_tag_outside_the_classes_is_named_alone():
    with pytest.raises(clw.InputError, match="label 'tech' is not among"):
        target_of(list(map("|".join, lists_of())), classes=TAGS[:3])


def test_a_corrected_cell_is_written_as_others_with_its_tags_are():
    target = target_of(["b|a", "a", "b"] * 9)
    assert target.rewritten([1], [[True, True]])[1] == "b|a"
    target = target_of(["b|a", "a", "b", "a|b"] * 9)
    assert target.rewritten([1, 2], [[True, True]] * 2)[1:3] == ["a|b", "b|a"]


def test_an_enum_gains_a_new_combination():
    pl = pytest.importorskip("polars")
    cells = ["a", "b", "c", "a|b"]
    target = target_of(pl.Series(cells * 9, dtype=pl.Enum(cells)))
    assert target.rewritten([0], [[True, False, True]])[0] == "a|c"
