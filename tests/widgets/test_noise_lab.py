import json
from pathlib import Path

import nbformat
import numpy as np
import pytest
from sklearn.datasets import load_digits, make_blobs
from sklearn.naive_bayes import GaussianNB

import clwidgets as clw
from tests.lesson import NOISE
from tests.protocol.asking import ask

X, Y = clw.datasets.make_pump_faults()


class Counting(GaussianNB):
    n_fits = 0

    def fit(self, X, y, sample_weight=None):
        Counting.n_fits += 1
        return super().fit(X, y, sample_weight)


def run(lab, noise):
    lab.value = noise
    return ask(lab._service, "run", matrix=lab.value)


def drawn(lab, cell=None):
    options = {"matrix": lab.value, "axes": lab.axes, "cell": cell, "followed": None}
    return ask(lab._service, "points", **options)["result"]


def page(lab, cell=None, offset=0):
    return ask(lab._service, "cell_rows", matrix=lab.value, cell=cell, offset=offset)["result"]


def test_an_edit_is_one_run_of_simulate():
    lab = clw.NoiseLab(X, Y, GaussianNB())
    lab.noise_matrix = NOISE
    (expected,) = clw.simulate(X, Y, NOISE, estimator=GaussianNB(), repeats=1).trials
    assert lab.trial.figures == expected.figures


def test_the_points_add_up_to_the_joint_and_the_figures():
    lab, sent = clw.NoiseLab(X, Y), []
    lab.send = sent.append
    result = run(lab, NOISE)["result"]
    points = {name: np.array(values) for name, values in drawn(lab).items()}
    counts = np.zeros((4, 5), dtype=int)
    np.add.at(counts, (points["given"], points["likely"]), 1)
    assert counts[:, :4].tolist() == result["joint"]["counts"]
    is_error = points["given"] != points["truth"]
    assert (is_error & points["flagged"]).sum() == result["figures"]["found"]
    assert [message["events"]["progress"] for message in sent] == [(done, 8) for done in range(9)]


def test_nothing_is_fitted_twice():
    Counting.n_fits = 0
    lab = clw.NoiseLab(X, Y, Counting(), NOISE)
    assert Counting.n_fits == 0
    run(lab, lab.value)
    assert lab.trial.figures["flips_made"] == 46
    assert Counting.n_fits == 8
    run(lab, 0.2)
    assert Counting.n_fits == 15


def test_the_selection_is_the_cell_of_the_joint():
    lab = clw.NoiseLab(X, Y, GaussianNB(), NOISE)
    lab.select(given=4, likely=0)
    assert lab.selection.equals(lab.trial.report.cell(4, 0).sort_index())
    lab.select()
    assert len(lab.selection) == 353


def test_an_interrupt_is_answered_and_the_next_run_works():
    stops = [KeyboardInterrupt()]

    class Interrupted(GaussianNB):
        def fit(self, X, y):
            if stops:
                raise stops.pop()
            return super().fit(X, y)

    lab = clw.NoiseLab(X, Y, Interrupted())
    assert run(lab, 0.1)["error"] == "The kernel was interrupted. Try again."
    assert "result" in run(lab, 0.1)


@pytest.mark.parametrize("level", [0, 1])
def test_the_extremes_of_noise_run(level):
    assert "result" in run(clw.NoiseLab(X, Y), level)


def test_no_row_is_saved_with_the_notebook():
    lab = clw.NoiseLab(X.rename(index="pump-{}".format), Y.to_numpy())
    run(lab, lab.value)
    state = {name: value for name, value in lab.get_state().items() if name != "_esm"}
    saved = json.dumps([state, lab._repr_mimebundle_()])
    assert "pump-" not in saved
    assert len(saved) < 6_000


def test_messages_stay_small_at_the_most_classes():
    features, labels = make_blobs(6_000, 4, centers=100, random_state=0)
    lab = clw.NoiseLab(features, labels, GaussianNB())
    lab.apply_preset("random", sparsity=0)
    messages = [
        ask(lab._service, "setup"),
        drawn(lab),
        page(lab),
        ask(lab._service, "explain", matrix=lab.value, cell=None, followed=0),
        ask(lab._service, "run", matrix=lab.value),
    ]
    assert not any("error" in message for message in messages)
    assert max(len(json.dumps(message)) for message in [*messages, lab.get_state()]) < 1_000_000


@pytest.mark.parametrize(("trait", "value"), [("axes", ["flow_mean", "nope"]), ("step", "magic")])
def test_a_bad_choice_raises(trait, value):
    with pytest.raises(clw.InputError):
        setattr(clw.NoiseLab(X, Y), trait, value)


def test_a_cell_lists_and_draws_all_its_rows_though_the_scatter_is_a_sample():
    features, labels = make_blobs(6_000, 4, centers=3, random_state=0)
    lab, cell = clw.NoiseLab(features, labels, GaussianNB()), {"given": 0, "likely": 1}
    expected = [str(row) for row in lab.trial.report.cell(0, 1).index]
    pages = [page(lab, cell, offset) for offset in range(0, len(expected), 25)]
    assert [row["name"] for each in pages for row in each["rows"]] == expected
    assert page(lab, cell, 10_000) == pages[-1] != pages[0]
    assert set(expected) - set(drawn(lab)["names"])
    assert set(expected) <= set(drawn(lab, cell)["names"])


def test_the_rows_on_screen_cost_no_fit_while_the_next_edit_runs():
    lab = clw.NoiseLab(X, Y, Counting())
    for noise in (0.1, 0.2, 0.1):
        run(lab, noise)
    on_screen = lab.value
    run(lab, 0.3)
    Counting.n_fits = 0
    assert "result" in ask(lab._service, "cell_rows", matrix=on_screen, cell=None, offset=0)
    assert Counting.n_fits == 0


def test_flat_pixels_are_shown_as_the_pictures_passed():
    digits = load_digits(n_class=3)
    marked = np.zeros_like(digits.images)
    lab = clw.NoiseLab(digits.data, digits.target, images=marked)
    worst = lab.trial.report.issues.index[0]
    marked[worst] = 1
    first, second, *others = page(lab)["rows"]
    assert (first["name"], first["fields"]) == (str(worst), [])
    assert first["picture"] != second["picture"] == others[0]["picture"]


def test_a_table_shows_its_text_and_other_columns_but_not_its_true_label():
    tickets, _ = clw.datasets.make_support_tickets(120)
    table = tickets[["text", "team"]].assign(words=tickets.text.str.count(" "))
    row = page(clw.NoiseLab(table, "team"))["rows"][0]
    text, _, words = table.loc[int(row["name"])]
    assert (row["text"], row["fields"]) == (text, [str(words)])


def test_only_a_training_row_can_be_followed():
    lab = clw.NoiseLab(X, Y)
    lab.row = label = lab.selection.index[7]
    assert lab.row == label
    with pytest.raises(clw.InputError, match="not a training row"):
        lab.row = X.index.difference(lab.selection.index)[0]
    lab.row = None
    assert lab.row is None


def test_a_hidden_truth_is_neither_printed_nor_saved_as_html():
    lab = clw.NoiseLab(X, Y, noise_matrix=NOISE)
    assert "%" not in lab._repr_mimebundle_()[0]["text/html"]
    assert "Test error" in repr(lab.trial)
    lab.show_truth = False
    suspected = lab.trial.figures["flagged"]
    assert repr(lab.trial).startswith(f"{suspected} of 353 training rows are suspected.")
    assert "%" not in repr(lab.trial)


@pytest.mark.parametrize("show_editor", [False, True])
def test_the_matrix_travels_by_request_and_not_in_the_state(show_editor):
    report = clw.NoiseLab(X, Y).trial.report
    lab, seen = clw.NoiseLab(X, Y, noise_matrix=report, show_editor=show_editor), []
    lab.observe(seen.append, "value")
    before = lab.get_state()
    lab.value = 0.3
    after = lab.get_state()
    assert not {"value", "_start", "_estimate"} & set(after)
    assert [name for name in after if after[name] != before[name]] == ["_revision"]
    assert ask(lab._service, "matrices")["result"]["value"][0][0] == 0.7
    ask(lab._service, "value", edited=NOISE.tolist())
    assert [change.new[0][0] for change in seen] == [0.7, 0.8]


@pytest.mark.parametrize("seed", range(3))
def test_heavy_noise_is_not_taken_for_a_poor_model(seed):
    lab = clw.NoiseLab(X, Y, random_state=seed)
    assert [run(lab, level)["result"]["warnings"] for level in (0, 0.5, 0.6)] == [[]] * 3
    (warning,) = lab.trial.report.warnings
    assert "or the labels are very noisy" in warning


def test_a_model_that_is_poor_on_the_true_labels_is_warned_of():
    lab = clw.NoiseLab(np.random.default_rng(0).normal(size=X.shape), Y)
    assert "Even on the true labels" in run(lab, 0.1)["result"]["warnings"][-1]


def test_the_class_hour_holds_whatever_was_clicked():
    notebook = nbformat.read(Path(__file__).parents[2] / "notebooks/class-hour.ipynb", 4)
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    *opening, sweep, _ = cells
    names = {}
    exec("\n".join(opening), names)
    breaking = names["breaking"]
    breaking.reset()
    assert breaking.noise_matrix.loc["healthy", "blocked"] == 0.45

    breaking.apply_preset("swap", 0.9, pair=("healthy", "blocked"))
    assert 1 - np.diag(breaking.trial.report.noise_matrix).mean() < 0.1  # the teacher's note

    breaking.apply_preset("uniform")
    exec(sweep.partition("\n\n")[0], names)
    assert {trial.noise_matrix.loc["leak", "leak"] for trial in names["sweep"].trials} == {1}
