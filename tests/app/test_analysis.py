import pickle
import re

import pytest
from PIL import Image

from clwidgets import InputError, find_issues
from clwidgets.app import analysis
from clwidgets.app.options import SPELLINGS
from clwidgets.datasets import make_voted_tickets
from clwidgets.errors import reword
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
        (["--id", "account"], "team", "names each row once as --id."),
        (["--id", "items"], "team", "id is missing in row 0"),
        (["--review-file", "tickets.csv"], "team", "Choose another file with --review-file"),
        (["--review-file", "absent/a.db"], "team", "does not exist. Pass --review-file"),
    ],
)
def test_bad_options_are_refused_before_any_model(file, monkeypatch, arguments, label, message):
    monkeypatch.delattr(analysis, "find_issues")
    with pytest.raises(InputError) as error:
        analysis.analyse(options_for(file, *arguments, label=label))
    assert message in reword(error.value.message, SPELLINGS)


@pytest.mark.parametrize("labels", [["a", "b", "a"], list("abcdefgh"), [0.1, 0.2, 0.3] * 3])
def test_labels_that_cannot_be_checked_are_refused_with_no_word_of_python(file, labels):
    make_tickets(len(labels)).assign(team=labels).to_csv(file, index=False)
    with pytest.raises(InputError) as error:
        analysis.analyse(options_for(file))
    assert not re.search(r"=|\bcv\b|\bpd\.", reword(error.value.message, SPELLINGS))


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
    ("fields", "in_python", "in_the_command"),
    [
        (("No 'id='.", "Name it in", "id"), " Name it in id=.", " Name it in --id."),
        (("No 'id='.", "Or pass", "y_proba"), " Or pass y_proba=.", ""),
        (("No 'id='.", "Add rows."), " Add rows.", " Add rows."),
    ],
)
def test_each_interface_words_the_remedy_and_keeps_the_cause(fields, in_python, in_the_command):
    error = pickle.loads(pickle.dumps(InputError(*fields)))
    assert str(error) == fields[0] + in_python
    assert reword(error.message, SPELLINGS) == fields[0] + in_the_command


@pytest.mark.parametrize("form", ["columns", "long", "long by id", "wide by id"])
def test_votes_come_as_columns_or_in_a_second_file(tmp_path, form):
    tickets, long, _ = make_voted_tickets(200)
    wide = long.pivot(index="item", columns="annotator", values="label")
    file, second = tmp_path / "tickets.csv", tmp_path / "votes.csv"
    table, votes, arguments = {
        "columns": (tickets.join(wide), long, ["--votes", ",".join(wide)]),
        "long": (tickets.assign(item=range(200)), long, ["--votes", second]),
        "long by id": (
            tickets,
            long.assign(item=tickets["ticket"][long["item"]].to_numpy()),
            ["--votes", second, "--id", "ticket"],
        ),
        "wide by id": (
            tickets,
            tickets[["ticket"]].join(wide),
            ["--votes", second, "--id", "ticket"],
        ),
    }[form]
    table.to_csv(file, index=False)
    votes[::-1].to_csv(second, index=False)
    report, _ = analysis.analyse(options_for(file, *map(str, arguments), label=None))
    expected = find_issues(tickets, votes=long).consensus["label"]
    assert report.consensus["label"].tolist() == expected.tolist()
