"""`clwidgets check` and `clwidgets export`."""

import json
import subprocess
import sys

import pandas as pd
import pytest

import clwidgets as clw
from clwidgets import cli
from tests.app.commands import make_tickets


@pytest.fixture
def run(capsys, monkeypatch):
    """The rows 1 and 150 are copies with two labels, and the row 2 is in the training set too."""
    tickets = make_tickets(300)[["text", "team"]]
    pd.concat([tickets[:150], tickets[1:2].assign(team="billing")]).to_csv("a.csv", index=False)
    pd.concat([tickets[150:], tickets[2:3]]).to_csv("train.csv", index=False)
    monkeypatch.setattr(cli, "on_stop", lambda handler: None)

    def run(command, *arguments):
        status = cli.main([command, "a.csv", "--label", "team", *arguments])
        return status, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ([], 0, "Passed."),
        (["--max-suspected", "50%"], 0, "151 rows"),
        (["--max-suspected", "0.01"], 1, "Failed on: suspected."),
        (["--fail-on", "conflicts"], 1, "another label (1.3%): rows 3, 152"),
        (["--fail-on", "leaks", "--train", "train.csv"], 1, "training set (0.7%): rows 4"),
        (["--fail-on", "leaks"], 2, "Name that set with --train."),
        (["--train", "absent.csv"], 2, "no file or folder"),
        (["--review-file", "absent.db"], 2, "no review file"),
    ],
)
def test_a_check_fails_only_past_a_limit(run, arguments, status, said):
    found, output = run("check", *arguments)
    assert found == status and said in output


def test_settled_rows_do_not_fail_again_and_are_exported(run):
    strictest = (
        "--json",
        "--train",
        "train.csv",
        "--fail-on",
        "leaks,conflicts",
        "--max-suspected",
        "0",
    )
    before = json.loads(run("check", *strictest)[1])
    assert before["failed"] == ["leaks", "conflicts", "suspected"]
    review = clw.Review(clw.find_issues(pd.read_csv("a.csv", keep_default_na=False), "team"))
    review.reject([number - 2 for number in before["row_numbers"]["suspected"]])
    review.relabel(150, "delivery")
    review.unsure(2)
    assert json.loads(run("check", *strictest)[1])["failed"] == ["leaks"]
    review.exclude(2)
    status, output = run("check", *strictest)
    assert status == 0 and json.loads(output)["unexported"] == 2

    status, output = run("export", "--output", "out.csv", "--record", "record.xlsx")
    assert status == 0 and "1 label changed, and 1 row excluded" in output
    assert clw.open_data("out.csv").frame["team"].tolist() == review.corrected()["team"].tolist()
    assert len(pd.read_excel("record.xlsx", "decisions")) == len(review.decisions)


def test_a_check_needs_no_jupyter_and_writes_nothing(run, tmp_path):
    program = (
        "import sys; sys.modules.update(jupyter_server=None, anywidget=None, IPython=None)\n"
        "from clwidgets.cli import main; sys.exit(main(['check', 'a.csv', '--label', 'team']))"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "train.csv"]
