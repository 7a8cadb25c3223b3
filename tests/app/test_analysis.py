import re

import pytest
from PIL import Image

from clwidgets import InputError
from clwidgets.app import analysis
from clwidgets.app.wording import in_options
from tests.app.commands import make_tickets, options_for


@pytest.fixture
def file(tmp_path):
    make_tickets().to_csv(tmp_path / "tickets.csv", index=False)
    return tmp_path / "tickets.csv"


@pytest.mark.parametrize(
    ("arguments", "label", "message"),
    [
        ([], None, "Pass --label with the column to check. 'tickets.csv' has 'number', 'text'"),
        ([], "teams", "no column 'teams', named in --label. Did you mean 'team'?"),
        (["--features", "text,itms"], "team", "named in --features. Did you mean 'items'?"),
        (["--id", "account"], "team", "--id must be unique"),
        (["--id", "items"], "team", "--id is missing in row 0"),
        (["--review-file", "tickets.csv"], "team", "Choose another --review-file"),
        (["--review-file", "absent/a.db"], "team", "does not exist. Pass --review-file"),
    ],
)
def test_bad_options_are_refused_before_any_model(file, monkeypatch, arguments, label, message):
    monkeypatch.delattr(analysis, "find_issues")
    with pytest.raises(InputError) as error:
        analysis.analyse(options_for(file, *arguments, label=label))
    assert message in in_options(str(error.value))


@pytest.mark.parametrize("labels", [["a", "b", "a"], list("abcdefgh"), [0.1, 0.2, 0.3] * 3])
def test_labels_that_cannot_be_checked_are_refused_with_no_word_of_python(file, labels):
    make_tickets(len(labels)).assign(team=labels).to_csv(file, index=False)
    with pytest.raises(InputError) as error:
        analysis.analyse(options_for(file))
    assert not re.search(r"=|\bcv\b|\bpd\.", in_options(str(error.value)))


def test_case_and_spaces_in_a_columns_name_do_not_count(file):
    file.write_text(file.read_text().replace("number", "Number").replace(",team", ", TEAM "))
    _, options = analysis.analyse(options_for(file, "--id", "number", "--features", "Text"))
    assert (options.label, options.id, options.features) == (" TEAM ", "Number", ["text"])


def test_images_are_found_from_the_tables_folder(tmp_path):
    folder = tmp_path / "elsewhere"
    folder.mkdir()
    Image.new("RGB", (4, 4)).save(folder / "1.png")
    tickets = make_tickets(60).assign(scan="1.png", team=["1", "2", "-1"] * 20)
    tickets.to_csv(folder / "a.csv", index=False)
    arguments = "--features", "text", "--classes", "1,2"
    report, _ = analysis.analyse(options_for(folder / "a.csv", *arguments))
    assert report.data.images["scan"].open(0, 4).size == (4, 4)
    assert report.classes == [1, 2]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            "X has no column 'X. id= y'. Pass features=.",
            "The data has no column 'X. id= y'. Pass --features.",
        ),
        (
            "encoder='a' isn't a model's name. Or pass y_proba.",
            "--encoder 'a' isn't a model's name.",
        ),
        (
            "/data/X is corrupt. Choose another path=",
            "/data/X is corrupt. Choose another --review-file",
        ),
        ("Read as tags. If not, pass y.fillna('').str.split('|').", "Read as tags."),
        ("", ""),
    ],
)
def test_messages_name_options_and_keep_the_users_text(message, expected):
    assert in_options(message) == expected
