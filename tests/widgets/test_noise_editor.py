import re

import numpy as np
import pytest

import clwidgets as clw
from tests.lesson import CLASSES, NOISE
from tests.protocol.asking import ask


@pytest.fixture
def editor():
    return clw.NoiseMatrixEditor(CLASSES, NOISE)


@pytest.fixture
def report():
    labels = ["b"] * 5 + ["a"] * 5
    return clw.find_issues(y=labels, y_proba=[0.9, 0.9, 0.9, 0.9, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1])


def test_it_starts_with_no_noise():
    assert clw.NoiseMatrixEditor(["a", "b"]).value == ((1, 0), (0, 1))


def test_the_page_gets_the_swap_that_python_builds(editor):
    recipe = {"preset": "swap", "level": 0.45, "pair": [0, 2], "sparsity": 0.5, "seed": 0}
    editor.apply_preset("swap", 0.45, pair=(0, 2))
    assert np.array_equal(ask(editor._service, "preset", **recipe)["result"], editor.value)


def test_value_is_observed_once_for_each_change(editor):
    seen = []
    editor.observe(seen.append, "value")
    editor.value = NOISE.tolist()
    editor.value = np.eye(4)
    editor.reset()
    assert [change.new[0][0] for change in seen] == [1, 0.8]


@pytest.mark.parametrize("value", [NOISE.T, NOISE * 100, -NOISE, np.eye(3), "uniform", None])
def test_a_bad_value_raises_and_changes_nothing(editor, value):
    with pytest.raises(clw.InputError):
        editor.value = value
    assert np.allclose(editor.value, NOISE)


def test_the_named_matrix_goes_into_add_noise(editor):
    matrix = editor.noise_matrix
    assert (matrix.index.name, matrix.columns.name, matrix.loc[4, 0]) == ("given", "true", 0.1)
    assert clw.add_noise(CLASSES * 10, matrix) == clw.add_noise(CLASSES * 10, editor.value)


@pytest.mark.parametrize(
    ("preset", "options", "first_column"),
    [
        ("none", {}, [1, 0, 0, 0]),
        ("uniform", {}, [0.7, 0.1, 0.1, 0.1]),
        ("next_class", {}, [0.7, 0.3, 0, 0]),
        ("swap", {"pair": (4, 0)}, [0.7, 0, 0, 0.3]),
        ("custom", {}, [0.52, 0, 0.24, 0.24]),
    ],
)
def test_presets(editor, preset, options, first_column):
    editor.apply_preset(preset, 0.3, **options)
    assert editor.noise_matrix[0].tolist() == pytest.approx(first_column)


def test_a_report_gives_the_estimated_preset(report):
    editor = clw.NoiseMatrixEditor(report)
    editor.apply_preset("estimated")
    assert np.allclose(editor.value, report.noise_matrix)
    editor.apply_preset("estimated", 0.25)
    assert editor.value == ((0.5, 0), (0.5, 1))


def test_a_report_as_the_value_is_matched_by_class_name(report):
    editor = clw.NoiseMatrixEditor(["b", "a"], report)
    assert editor.value[0][1] == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda editor: editor.apply_preset("uniforn"), "Did you mean 'uniform'"),
        (lambda editor: editor.apply_preset("swap", pair=(1, 1)), "two different"),
        (lambda editor: editor.apply_preset("estimated"), "Report"),
        (lambda _: clw.NoiseMatrixEditor(["a"]), "2 to 100"),
        (lambda _: clw.NoiseMatrixEditor(range(101)), "2 to 100"),
    ],
)
def test_what_is_refused(editor, action, message):
    with pytest.raises(clw.InputError, match=message):
        action(editor)


def test_the_view_with_no_kernel_shows_the_matrix_and_keeps_names_as_text():
    data, _ = clw.NoiseMatrixEditor(["<b>", "c"], 0.25)._repr_mimebundle_()
    assert "&lt;b&gt;" in data["text/html"]
    assert "75%" in data["text/html"]


def test_the_columns_of_the_view_with_no_kernel_sum_to_100():
    data, _ = clw.NoiseMatrixEditor(CLASSES, 0.2)._repr_mimebundle_()
    percents = np.array(re.findall(r">(\d+)%<", data["text/html"]), dtype=int).reshape(4, 4)
    assert percents.sum(axis=0).tolist() == [100] * 4
    assert percents.diagonal().tolist() == [80] * 4


def test_the_saved_summary_follows_an_edit(editor):
    editor.value = 0.25
    assert "25.0% noise" in editor.get_state()["_summary"]
