import json

import numpy as np
import pytest
from sklearn.datasets import make_blobs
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


def test_an_edit_is_one_run_of_simulate():
    lab = clw.NoiseLab(X, Y, GaussianNB())
    lab.noise_matrix = NOISE
    (expected,) = clw.simulate(X, Y, NOISE, estimator=GaussianNB(), repeats=1).trials
    assert lab.trial.figures == expected.figures


def test_the_points_add_up_to_the_joint_and_the_figures():
    lab, sent = clw.NoiseLab(X, Y), []
    lab.send = sent.append
    result = run(lab, NOISE)["result"]
    points = {name: np.array(values) for name, values in result["points"].items()}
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
    assert "Interrupt" in run(lab, 0.1)["error"]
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
        ask(lab._service, "coordinates", axes=["0", "principal component 2"]),
        ask(lab._service, "run", matrix=lab.value),
    ]
    assert not any("error" in message for message in messages)
    assert max(len(json.dumps(message)) for message in [*messages, lab.get_state()]) < 1_000_000


@pytest.mark.parametrize(("trait", "value"), [("axes", ["flow_mean", "nope"]), ("step", "magic")])
def test_a_bad_choice_raises(trait, value):
    with pytest.raises(clw.InputError):
        setattr(clw.NoiseLab(X, Y), trait, value)
