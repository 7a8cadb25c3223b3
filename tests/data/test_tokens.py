import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import clwidgets as clw
from clwidgets.data import profile
from clwidgets.data.tokens import END_CHARACTERS, tokenise


def words_of(texts):
    _, _, words, names = tokenise(pd.Series(texts, dtype=object))
    return [names.take(words.at([row]).codes).to_pylist() for row in range(len(texts))]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("  Don’t\tSTOP,me\n", ["dont", "stop", "me"]),
        ("Straße ﬁne ＡＢ", ["strasse", "fine", "ab"]),
        ("我的 card", ["我", "的", "card"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
        ("?!", []),
        (None, []),
    ],
)
def test_words(text, words):
    assert words_of([text]) == [words]


def test_a_long_text_is_read_at_both_ends():
    [words] = words_of([f"first {'a ' * END_CHARACTERS} middle {'a ' * END_CHARACTERS} last"])
    assert set(words) == {"first", "a", "last"}


@given(st.lists(st.text(max_size=12), min_size=1, max_size=5))
def test_a_text_has_the_same_words_beside_any_others(texts):
    assert words_of(texts) == [words_of([text])[0] for text in texts]


@pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
def test_a_column_is_cut_up_once_for_all_that_reads_it(monkeypatch):
    calls = []
    monkeypatch.setattr(profile, "tokenise", lambda texts: calls.append(1) or tokenise(texts))
    report = clw.find_issues(clw.datasets.make_support_tickets(100)[0], "team")
    _ = report.duplicates, report.outliers, report.map, clw.Review(report).queue()
    assert len(calls) == 1
