import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import sparse
from sklearn import clone, config_context
from sklearn.feature_extraction.text import CountVectorizer

import clwidgets as clw
from clwidgets.data.data import read_data
from clwidgets.features import encoder
from clwidgets.features.encoder import FeatureEncoder
from clwidgets.features.encoding import fit_features
from clwidgets.features.word_pieces import PieceCounter
from clwidgets.features.words import lower_opening
from tests.cases import find

RNG = np.random.default_rng(0)
N = np.arange(60)
TEXTS = [f"note {n} about {word}" for n, word in enumerate(["cats", "dogs", "hens"] * 20)]
TABLE = pd.DataFrame(
    {
        "id": N,
        "weight": ["1.234 kg", *(f"{n},5 kg" for n in N[1:])],
        "seen": [f"{n % 28 + 1:02}/03/2024" for n in N],
        "sex": ["Male ", *["Male", "Female"] * 29, None],
        "grade": pd.Categorical(N % 3),
        "is_tame": [True, False, None] * 20,
        "note": TEXTS,
        "blank": None,
    }
)
FORMS = {
    "table": TABLE,
    "vectors": pd.DataFrame({"embedding": list(RNG.normal(size=(60, 4)))}),
    "texts": TEXTS,
    "array": np.c_[RNG.normal(size=60), np.where(N % 7, N, np.inf), np.full(60, np.nan)],
    "images": RNG.integers(256, size=(60, 40, 40, 3), dtype=np.uint8),
    "narrow sparse": sparse.random(60, 5, 0.5, "csr", random_state=0),
    "wide sparse": sparse.random(60, 500, 0.1, "csr", random_state=0),
}


def dense(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else matrix


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", FORMS)
def test_a_saved_transformer_reads_one_row_as_it_did_among_all(form):
    X = FORMS[form]
    features = fit_features(read_data(X), None)
    row = pickle.loads(pickle.dumps(features.transformer)).transform(X[:1])
    assert row.dtype == features.matrix.dtype == np.float32
    assert sparse.issparse(row) == sparse.issparse(features.matrix)
    assert np.isfinite(dense(features.matrix)).all()
    np.testing.assert_allclose(dense(row), dense(features.matrix[:1]), atol=1e-5)


@pytest.mark.parametrize("form", FORMS)
def test_a_clone_agrees_whatever_the_blocks_and_the_output_setting(form, monkeypatch):
    features = fit_features(read_data(FORMS[form]), None)
    monkeypatch.setattr(encoder, "BLOCK_VALUES", 50)
    with config_context(transform_output="pandas"):
        matrix = clone(features.transformer).fit(FORMS[form]).transform(FORMS[form])
    np.testing.assert_allclose(dense(matrix), dense(features.matrix), atol=1e-5)


def test_each_column_has_a_role_and_words_come_last():
    transformer = FeatureEncoder().fit(TABLE)
    roles = ["id", "number", "date", "category", "category", "number", "text", "empty"]
    assert transformer.roles_ == dict(zip(TABLE, roles, strict=True))
    before, after = (dense(transformer.transform(t)) for t in (TABLE, TABLE.assign(note="")))
    n = transformer.n_dense_
    assert (before[:, :n] == after[:, :n]).all()
    assert before[:, n:].any(axis=0).all()
    assert not after[:, n:].any()


def test_a_full_column_of_a_sparse_matrix_is_a_number():
    X = sparse.hstack([FORMS["wide sparse"], 1000.0 + N[:, None]], "csr")
    features, words = (fit_features(read_data(each), None) for each in (X, FORMS["wide sparse"]))
    assert (features.transformer.n_dense_, words.transformer.n_dense_) == (1, 0)
    np.testing.assert_allclose(dense(features.matrix[:, 1:]), dense(words.matrix), atol=1e-6)


def test_new_rows_may_come_typed_reordered_and_with_other_columns():
    transformer = FeatureEncoder().fit(TABLE)
    typed = {"note": TEXTS[0], "weight": 1234, "seen": pd.Timestamp("2024-03-01"), "sex": "Male"}
    row = pd.DataFrame([typed | {"is_tame": True, "grade": 0.0, "label": "cat"}])
    assert (dense(transformer.transform(row)) == dense(transformer.transform(TABLE[:1]))).all()


def test_an_unseen_category_is_none_of_the_known_ones():
    transformer = FeatureEncoder().fit(TABLE[["grade"]])
    assert transformer.transform(pd.DataFrame({"grade": [1, 7]})).tolist() == [[0, 1, 0], [0, 0, 0]]


def test_an_unreadable_value_is_a_gap():
    transformer = FeatureEncoder().fit(TABLE)
    odd, gaps = TABLE.assign(weight="heavy", seen="soon"), TABLE.assign(weight=None, seen=None)
    assert (dense(transformer.transform(odd)) == dense(transformer.transform(gaps))).all()
    assert np.isfinite(dense(transformer.transform(gaps))).all()


def test_only_typical_rows_set_the_scales():
    X = RNG.normal(size=(60, 2)) + 100 * (N >= 40)[:, None]
    matrix = fit_features(read_data(X), N < 40).matrix
    np.testing.assert_allclose(matrix[:40], FeatureEncoder().fit_transform(X[:40]))


def test_texts_that_share_nothing_give_a_column_of_zeros():
    assert (
        FeatureEncoder().fit_transform([word * 9 for word in ("a ", "b ", "c ")]).tolist()
        == [[0]] * 3
    )


@pytest.mark.parametrize(
    ("first", "new", "message"),
    [
        (TABLE, TABLE.drop(columns="sex"), "lacks the column 'sex'"),
        (TABLE, TABLE[:0], "no rows"),
        (TABLE, FORMS["array"], "Pass a table or texts"),
        (FORMS["array"], TABLE, r"rows of shape \(3,\)"),
        (FORMS["images"], FORMS["images"][:, 1:], r"rows of shape \(40, 40, 3\)"),
    ],
)
def test_new_rows_of_another_form_are_refused(first, new, message):
    with pytest.raises(clw.InputError, match=message):
        FeatureEncoder().fit(first).transform(new)


def test_scikit_learn_is_not_imported_until_something_is_fitted():
    program = "import sys, clwidgets.models.predicting; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


@pytest.mark.parametrize("texts", [["A cat\tand  a CAT", "", "İ 我的 银行卡 scatter"], ["", " "]])
def test_pieces_are_counted_as_scikit_learn_counts_them(texts):
    settings = {"analyzer": "char_wb", "ngram_range": (1, 4), "preprocessor": lower_opening}
    ours, theirs = (
        kind(**settings).fit(["a cat scatters", "我的银行卡 İ"]).transform(texts).toarray()
        for kind in (PieceCounter, CountVectorizer)
    )
    assert (ours == theirs).all()


@pytest.mark.parametrize("other", ["some more words", 3, Image.new("RGB", (2, 2))])
@pytest.mark.parametrize("is_table", [True, False])
def test_a_lone_surrogate_is_read_as_a_question_mark(other, is_table):
    def encoded(mark):
        cells = pd.Series([f"half {mark} an emoji", "plain text", other] * 9, dtype=object)
        X = pd.DataFrame({"cell": cells, "x": np.sqrt(range(27))}) if is_table else cells
        matrix = find(X, [0, 1, 1] * 9, y_proba=[0.2, 0.8, 0.7] * 9).encoded.matrix
        return sparse.csr_matrix(matrix).toarray()

    assert (encoded("\ud83d") == encoded("?")).all()
