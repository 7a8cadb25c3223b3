from io import BytesIO

import pandas as pd
import pytest

import clwidgets as clw


@pytest.mark.parametrize(
    ("top", "row", "mistake", "options"),
    [
        ('"size";"légume"', '1;"pea"', {}, {"sep": ";"}),
        ("size\tlégume", "1\tpea", {}, {"sep": "\t"}),
        ("sep=;\nsize;légume", "1;pea", {}, {"sep": ";", "skiprows": 1}),
        ("Harvest\nlégume,size,age", "pea,1,2", {}, {"skiprows": 1}),
        ("Harvest,,\nMay,,\nsize,age,légume", "1,2,pea", {}, {"skiprows": 2}),
        ("\ufefflégume,size", "pea,1", {"encoding": "latin-1"}, {"encoding": "utf-8-sig"}),
        ("size;légume", "1;pea", {"encoding": "cp1252"}, {"sep": ";", "encoding": "utf-8-sig"}),
        ("size,légume", "1,pea", {"header": None}, {"header": 0}),
        ("size, légume,,,", "1,pea,,,", {}, {}),
    ],
)
def test_the_advice_names_just_the_options_that_find_the_column(top, row, mistake, options):
    content = "\n".join([top, row, row]).encode()
    with pytest.raises(clw.InputError) as raised:
        clw.find_issues(pd.read_csv(BytesIO(content), **mistake), "légume")
    advice = str(raised.value).partition("Read the file with")[2]
    assert all(f"{name}={value!r}" in advice for name, value in options.items())
    assert advice.count("=") == len(options)
    if options:
        assert "légume" in pd.read_csv(BytesIO(content), **options)
    else:
        assert "Did you mean ' légume'" in str(raised.value)


def test_a_class_given_as_the_column_is_not_taken_for_a_header():
    with pytest.raises(clw.InputError, match="Choose from"):
        clw.find_issues(pd.DataFrame({"text": list("wxyz"), "kind": ["ham", "spam"] * 2}), "spam")
