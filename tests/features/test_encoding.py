"""The matrix that the default model reads."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import sparse
from sklearn import config_context
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from clwidgets.data.data import read_data
from clwidgets.features import pipelines
from clwidgets.features.fitting import fit_features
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


def encode(X, training=None):
    return fit_features(read_data(X), training)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", FORMS)
def test_only_training_rows_shape_it_whatever_the_blocks_and_the_output(form, monkeypatch):
    alone = encode(FORMS[form][:45]).matrix
    monkeypatch.setattr(pipelines, "BLOCK_VALUES", 200)
    with config_context(transform_output="pandas"):
        matrix = encode(FORMS[form], N < 45).matrix
    assert matrix.dtype == np.float32 and np.isfinite(dense(matrix)).all()
    assert sparse.issparse(matrix) == (form in ("table", "texts", "wide sparse"))
    np.testing.assert_allclose(dense(matrix)[:45], dense(alone), atol=1e-3)


def test_words_come_last():
    features, others = encode(TABLE), encode(TABLE.drop(columns="note"))
    np.testing.assert_array_equal(features.first_columns(features.n_dense), others.matrix)
    assert features.matrix[:, features.n_dense :].getnnz(axis=1).all()


def test_a_full_column_of_a_sparse_matrix_is_a_number():
    X = sparse.hstack([FORMS["wide sparse"], 1000.0 + N[:, None]], "csr")
    features, words = encode(X), encode(FORMS["wide sparse"])
    assert (features.n_dense, words.n_dense) == (1, 0)
    np.testing.assert_allclose(dense(features.matrix[:, 1:]), dense(words.matrix), atol=1e-6)


def test_an_unseen_category_is_none_of_the_known_ones():
    matrix = encode(pd.DataFrame({"grade": list("ab" * 29 + "bc")}), N < 58).matrix
    assert matrix[-2:].tolist() == [[0, 1], [0, 0]]


def test_an_unreadable_value_is_a_gap():
    odd, gaps = TABLE.copy(), TABLE.copy()
    odd.loc[5, ["weight", "seen"]], gaps.loc[5, ["weight", "seen"]] = ["heavy", "soon"], None
    assert (encode(odd).matrix != encode(gaps).matrix).nnz == 0


def test_texts_that_share_nothing_give_a_column_of_zeros():
    assert encode([word * 9 for word in ("a ", "b ", "c ")]).matrix.tolist() == [[0]] * 3


@pytest.mark.parametrize("first", [0x4E00, 0x3041, 0x0E01], ids=["Chinese", "kana", "Thai"])
def test_spaces_change_nothing_in_a_script_that_needs_none(first):
    texts = ["".join(map(chr, first + row)) for row in RNG.integers(40, size=(60, 20))]
    spaced = [f"{text[:7]} {text[7:]}" for text in texts]
    plain, other = (encode(each).matrix for each in (texts, spaced))
    assert plain.nnz
    assert (plain != other).nnz == 0


def test_the_place_of_the_channels_changes_nothing():
    last = RNG.integers(256, size=(20, 40, 40, 3))
    matrices = (encode(X).matrix for X in (last, last.transpose(0, 3, 1, 2)))
    np.testing.assert_allclose(*map(np.sort, matrices), atol=1e-3)


def test_scikit_learn_is_not_imported_until_something_is_fitted():
    program = "import sys, clwidgets.models.predicting; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


@pytest.mark.parametrize(("lengths", "n_words"), [((1, 3), 2), ((4, 4), 9), (None, 120)])
def test_texts_lie_as_scikit_learn_would_lay_them(lengths, n_words):
    """A short code keeps its case in the pieces, and a long text has no pieces."""
    vocabulary = ["Cat", "cat,", "scatter", "день", "(dog)", "dogs!", "ab12", "héron", "of", "THE"]
    texts = [" \t".join(RNG.choice(vocabulary, n_words)) for _ in range(40)] + ["once", ""]
    shared = {"min_df": 2, "sublinear_tf": True}
    kinds = [TfidfVectorizer(ngram_range=(1, 2), **shared)]
    if lengths:
        options = {"analyzer": "char_wb", "ngram_range": lengths, "lowercase": n_words > 2}
        kinds.append(TfidfVectorizer(**options, **shared))
    theirs = normalize(sparse.hstack([kind.fit_transform(texts) for kind in kinds]))
    ours = encode(texts).matrix
    np.testing.assert_allclose(dense(ours @ ours.T), dense(theirs @ theirs.T), atol=1e-5)


def test_the_order_of_the_rows_changes_nothing():
    forward, backward = (dense(encode(texts).matrix) for texts in (TEXTS, TEXTS[::-1]))
    np.testing.assert_allclose(forward, backward[::-1], atol=1e-6)


@pytest.mark.parametrize("other", ["some more words", 3, Image.new("RGB", (2, 2))])
@pytest.mark.parametrize("is_table", [True, False])
def test_a_lone_surrogate_is_read_as_a_question_mark(other, is_table):
    def encoded(mark):
        cells = pd.Series([f"half {mark} an emoji", "plain text", other] * 9, dtype=object)
        X = pd.DataFrame({"cell": cells, "x": np.sqrt(range(27))}) if is_table else cells
        matrix = find(X, [0, 1, 1] * 9, y_proba=[0.2, 0.8, 0.7] * 9).encoded.matrix
        return sparse.csr_matrix(matrix).toarray()

    assert (encoded("\ud83d") == encoded("?")).all()
