"""`encoder=` as a scikit-learn transformer, which needs no extra."""

import numpy as np
import pytest
from scipy import sparse
from sklearn import clone
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from skrub import StringEncoder

import clwidgets as clw

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
TICKETS, TRUTH = clw.datasets.make_support_tickets(200)
TABLE = TICKETS.assign(age=np.sin(np.arange(200)))
LSA = make_pipeline(TfidfVectorizer(), TruncatedSVD(20, random_state=0))


@pytest.mark.parametrize(
    ("encoder", "n_embedded", "n_dense"),
    [(LSA, 20, 21), (StringEncoder(20, random_state=0), 20, 21), (TfidfVectorizer(), 0, 1)],
)
def test_it_encodes_the_text_column_beside_the_others(encoder, n_embedded, n_dense):
    report = clw.find_issues(TABLE, "team", encoder=encoder, cv=3)
    features, matrix = report.encoded, report.encoded.matrix
    assert (features.n_embedded, features.n_dense) == (n_embedded, n_dense)
    assert (matrix.dtype, sparse.issparse(matrix)) == (np.float32, not n_embedded)
    assert report.features["read_as"].tolist() == ["id", "text", "label", "number"]
    # With sixteen errors, F1 varies by 0.2 with the folds alone.
    others = (clw.find_issues(TABLE, "team", encoder=encoder, cv=3, random_state=n) for n in (1, 2))
    assert np.mean([each.evaluate(TRUTH).f1 for each in (report, *others)]) > 0.55


def test_the_estimator_gets_the_vectors_as_they_are():
    report = clw.find_issues(TICKETS["text"], TICKETS["team"], encoder=LSA, estimator=GaussianNB())
    vectors = clone(LSA).fit(TICKETS["text"]).transform(TICKETS["text"])
    np.testing.assert_allclose(report.encoded.matrix, vectors, atol=1e-6)
    alone = clw.find_issues(
        report.encoded.matrix, TICKETS["team"], estimator=GaussianNB(), groups=report.groups
    )
    assert report.rows.equals(alone.rows)
    assert not hasattr(LSA[0], "vocabulary_")


def test_it_serves_tags():
    tickets, _ = clw.datasets.make_tagged_tickets(200)
    encoder = make_pipeline(TfidfVectorizer(), TruncatedSVD(80, random_state=0))
    report = clw.find_issues(tickets, "tags", encoder=encoder)
    assert report.encoded.matrix.shape == (200, 80)
    assert report.agreement > 0.6


def test_a_column_transformer_gets_the_table_less_the_label():
    encoder = make_column_transformer((LSA, "text"), ("drop", ["ticket"]), remainder="passthrough")
    features = clw.find_issues(TABLE, "team", encoder=encoder, estimator=GaussianNB()).encoded
    assert features.matrix.shape == (200, 21)
    np.testing.assert_allclose(features.matrix[:, -1], TABLE["age"], atol=1e-6)


def test_an_array_is_given_whole():
    digits = load_digits()
    report = clw.find_issues(digits.images[:200], digits.target[:200], encoder=PCA(12), cv=3)
    assert report.encoded.matrix.shape == (200, 12)
    assert report.agreement > 0.9


def test_with_probabilities_it_runs_on_first_use():
    calls = []
    encoder = FunctionTransformer(lambda texts: calls.append(texts) or [[len(t)] for t in texts])
    report = clw.find_issues(["a", "", "ccc"], [0, 0, 1], y_proba=[0.1, 0.2, 0.9], encoder=encoder)
    assert calls == []
    assert report.encoded.matrix.tolist() == [[1], [2], [3]]


def test_compare_lets_a_text_pipeline_read_the_text():
    review = clw.Review(clw.find_issues(TICKETS["text"], TICKETS["team"], encoder=LSA, cv=2))
    for model in (make_pipeline(TfidfVectorizer(), LogisticRegression()), GaussianNB()):
        assert review.compare(model).before > 0.6


@pytest.mark.parametrize(
    ("X", "encoder", "message"),
    [
        (TABLE[["age"]], LinearDiscriminantAnalysis(), "given no labels"),
        (TABLE[["text"]], FunctionTransformer(lambda texts: [[1.0]]), r"shape \(1, 1\) for 200"),
        (TABLE[["text"]], True, 'must be "pretrained"'),
        (TABLE[["text"]], TfidfVectorizer, 'must be "pretrained"'),
        (TABLE[["age"]], "pretrained", "is for texts or images"),
        (TABLE[["age"]].assign(file="a.png"), "pretrained", "'file', name it in features="),
    ],
)
def test_an_encoder_that_does_not_fit_is_refused(X, encoder, message):
    with pytest.raises(clw.InputError, match=message):
        clw.find_issues(X, TABLE["team"], encoder=encoder)
