import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import clwidgets as clw
from tests.cases import NAMES, base_case, find, fit, flags

CASE = base_case()
ORDER = ["dog", "bird", "cat"]
FORMS = {
    "integers": lambda hot: hot.astype(np.uint8),
    "floats": lambda hot: hot.astype(np.float32),
    "lists": lambda hot: hot.astype(int).tolist(),
    "frame": lambda hot: pd.DataFrame(hot, columns=NAMES),
    "sparse": lambda hot: sparse.csr_matrix(hot.astype(int)),
    "polars": lambda hot: pytest.importorskip("polars").DataFrame(hot, NAMES.tolist()),
}


def one_hot(codes):
    return np.eye(3, dtype=bool)[codes]


@pytest.mark.parametrize("form", FORMS)
def test_one_hot_rows_are_one_class_each_and_come_back_one_hot(form):
    y, truth = FORMS[form](one_hot(CASE.y)), FORMS[form](one_hot(CASE.truth))
    report = find(y=y, y_proba=CASE.proba)
    assert not report.is_multilabel
    assert (flags(report) == CASE.wrong).all()
    assert report.evaluate(truth).f1 == 1
    review = clw.Review(report)
    review.accept(report.issues.index)
    corrected = review.corrected()
    assert type(corrected) is type(y)
    assert getattr(corrected, "dtype", None) == getattr(y, "dtype", None)
    assert np.array_equal(
        corrected.toarray() if form == "sparse" else corrected, one_hot(CASE.truth)
    )
    assert review.labels.tolist() == [report.classes[code] for code in CASE.truth]


def test_indicator_columns_in_a_table():
    table = pd.DataFrame(CASE.X).join(pd.get_dummies(NAMES[CASE.y], dtype=float))
    table.loc[0, ORDER] = np.nan
    review = clw.Review(find(table, ORDER, y_proba=CASE.proba[:, [2, 0, 1]]))
    assert review.report.classes == ORDER
    review.accept(review.report.issues.index)
    review.relabel([0], [NAMES[CASE.truth[0]]])
    assert list(review.corrected()) == list(table)
    assert (review.corrected()[NAMES] == one_hot(CASE.truth)).all().all()


def test_classes_name_the_columns_or_put_them_in_order():
    assert find(y=one_hot(CASE.y), y_proba=CASE.proba, classes=NAMES).classes == NAMES.tolist()
    y = pd.get_dummies(NAMES[CASE.y])[ORDER]
    with pytest.raises(clw.InputError, match=r"classes=\['bird', 'cat', 'dog'\]"):
        find(y=y, y_proba=CASE.proba)
    review = clw.Review(find(y=y, y_proba=CASE.proba, classes=NAMES))
    review.accept(review.report.issues.index)
    assert review.corrected().equals(pd.get_dummies(NAMES[CASE.truth])[ORDER])


def test_what_stays_tags():
    assert fit(CASE.X, [[name] for name in NAMES[CASE.y]]).is_multilabel
    assert find(y=one_hot(CASE.y), y_proba=CASE.proba * 0.9).is_multilabel
    assert fit(CASE.X, one_hot(CASE.y) & (np.arange(300) > 0)[:, None]).is_multilabel
