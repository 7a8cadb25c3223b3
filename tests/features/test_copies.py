"""Which rows are copies. The data is simulated, or scikit-learn's, unless it is the public data."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_digits, load_iris, make_blobs
from sklearn.neighbors import NearestNeighbors

import clwidgets as clw
from clwidgets.features.copies.groups import Copies, copy_groups, later_copies
from clwidgets.features.distances.search import neighbours
from tests.cases import find

WORDS = [f"{a}{b}{c}" for a in "bcdfgklmnp" for b in "aeiou" for c in "rstvz"]


def groups_in(X, y=None):
    n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
    y = np.arange(n_rows) % 2 if y is None else y
    duplicates = find(X, y, y_proba=np.eye(y.max() + 1)[y]).duplicates
    return sorted(rows.tolist() for rows in duplicates.groupby("group").groups.values())


def sentences(n_rows, n_words=12):
    return [" ".join(row) for row in np.random.default_rng(0).choice(WORDS, (n_rows, n_words))]


def measurements(n_rows=500):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(n_rows, 6)), columns=list("abcdef"))
    return table.assign(site=random.choice(["north", "south"], n_rows), id=range(n_rows))


@pytest.mark.parametrize(
    "change",
    [{}, {"site": "NORTH"}, {"a": 9.0}, {"a": np.nan}, "jitter"],
    ids=["the id", "case", "a cell", "a gap", "jitter"],
)
def test_one_copy_in_a_table_is_found(change):
    table = measurements(3000)
    table.loc[7, "site"] = "north"
    table.loc[40] = table.loc[7].to_dict() | {"id": 40}
    for name, value in (table.loc[7, "a":"f"] + 0.003 if change == "jitter" else change).items():
        table.loc[40, name] = value
    assert groups_in(table) == [[7, 40]]


def test_repeated_measurements_are_grouped_by_item():
    X = np.random.default_rng(0).normal(size=(600, 12))
    X = X[:100].repeat(6, axis=0) + 0.01 * X
    assert groups_in(X) == np.arange(600).reshape(-1, 6).tolist()


@pytest.mark.parametrize("n_copies", [3, 20, 150])
def test_every_copy_among_rounded_measurements_is_found(n_copies):
    X, y = load_iris(return_X_y=True)
    copied = 7 * np.arange(n_copies) % 150
    rows = np.append(range(150), copied)
    groups = groups_in(X[rows], y[rows])
    assert all(any({row, 150 + n} <= set(g) for g in groups) for n, row in enumerate(copied))
    assert len(groups) <= n_copies + 2


@pytest.mark.parametrize("seed", range(3))
def test_near_copies_in_a_small_table_of_clusters_are_found(seed):
    X, y = make_blobs(50, 5, random_state=seed)
    X[-3:], y[-3:] = X[:3] + np.random.default_rng(seed).normal(0, 0.03, (3, 5)), y[:3]
    assert groups_in(X, y) == [[0, 47], [1, 48], [2, 49]]


@pytest.mark.parametrize("ids", [{"n": range(6)}, {"ticket_id": list("fcadbe")}])
def test_an_id_does_not_hide_copies_among_a_few_rows(ids):
    texts = ["refund please", "late parcel", "refund please", "broken", "Late parcel?", "no login"]
    assert groups_in(pd.DataFrame(ids | {"text": texts})) == [[0, 2], [1, 4]]


def coarse_tables():
    random = np.random.default_rng(0)
    for levels, width in [(3, 4), (5, 8), (2, 16), (100, 2), (40, 1)]:
        yield random.integers(levels, size=(2000, width))
    categories = pd.DataFrame(random.integers(12, size=(2000, 4))).astype(str).radd("v")
    yield categories.assign(id=range(2000))
    yield pd.get_dummies(categories)
    yield random.poisson(0.7, (2000, 12))
    city = random.integers(200, size=2000)
    places = {"city": city, "state": city // 10, "latitude": random.normal(size=200)[city]}
    yield pd.DataFrame(places)
    yield pd.DataFrame(places).assign(age=random.integers(18, 80, 2000), site=categories[0] < "v3")
    yield sparse.csr_matrix((np.ones(2000), (range(2000), random.integers(400, size=2000))))
    yield list(random.choice(["it was good", "it was bad", "no comment at all"], 2000))
    yield random.normal(size=(2000, 2))
    yield (random.lognormal(3, 1, (2000, 5)) * (random.random((2000, 5)) < 0.3)).round(2)


@pytest.mark.parametrize("X", list(coarse_tables()))
def test_rows_that_are_alike_by_chance_are_not_copies(X):
    assert groups_in(X) == []


def customers(n_rows):
    """After one month the total is the price, so new customers differ in little else."""
    random = np.random.default_rng(0)
    months = np.where(random.random(n_rows) < 0.15, 1, random.integers(2, 60, n_rows))
    price = 20 + 10 * random.integers(5, size=n_rows) + random.integers(40, size=n_rows) / 20
    total = months * price * np.where(months > 1, random.normal(1, 0.05, n_rows), 1)
    options = pd.DataFrame(random.random((n_rows, 8)) < 0.25).add_prefix("option")
    return options.assign(months=months, price=price.round(2), total=total.round(2))


@pytest.mark.parametrize("n_rows", [2000, 4000])
def test_new_customers_on_one_plan_are_not_copies_but_an_old_one_entered_twice_is(n_rows):
    table = customers(n_rows)
    assert table.duplicated().any() and groups_in(table) == []
    old = table.index[table.months > 30][:10]
    twice = pd.concat([table, table.loc[old]], ignore_index=True)
    assert groups_in(twice) == [[row, n_rows + number] for number, row in enumerate(old)]


@pytest.fixture(scope="module")
def telco(shared_data):
    return pd.read_csv(shared_data / "real" / "telco_churn.csv", na_values=" ").iloc[:, :-1]


NUMBERS = ["tenure", "MonthlyCharges", "TotalCharges"]
TELCO_FORMS = {
    "as saved": lambda table: table,
    "no id or tenure": lambda table: table.drop(columns=["customerID", "tenure"]),
    "a part as indicators": lambda table: pd.get_dummies(table.iloc[:3000, 1:]),
    "its numbers": lambda table: table[NUMBERS],
    "a few of its numbers": lambda table: table[NUMBERS][:700],
}


@pytest.mark.parametrize("form", TELCO_FORMS)
def test_the_customers_of_telco_are_not_copies(telco, form):
    assert groups_in(TELCO_FORMS[form](telco)) == []


def test_but_one_that_is_entered_twice_is(telco):
    twice = pd.concat([telco, telco.loc[[8]]], ignore_index=True).drop(columns="customerID")
    assert groups_in(twice) == [[8, len(telco)]]


def test_small_classes_that_lie_far_apart_are_not_copies():
    X, y = make_blobs(500, 30, centers=50, cluster_std=0.3, random_state=0)
    X[9] = X[4] + 0.001
    assert groups_in(X, y) == [[4, 9]]


def test_blank_rows_are_not_copies():
    table, texts, images = measurements(), sentences(50), load_digits().images
    table.loc[3:5, "a":"site"], texts[3:6], images[3:6] = None, ["", " ", None], 0
    assert groups_in(table) == groups_in(texts) == groups_in(images) == []


def test_pixels():
    images = load_digits().images.copy()
    images[50], images[60] = images[5], images[6] + np.random.default_rng(0).normal(0, 0.2, (8, 8))
    assert groups_in(images) == [[5, 50], [6, 60]]


@pytest.mark.parametrize(
    "edit",
    [
        str.upper,
        lambda text: f" {text.replace(' ', ',  ')}?!",
        lambda text: text.replace(" ", "", 3),
        lambda text: f"{text} please",
        lambda text: f"zebra {text[4:]}",
    ],
)
def test_a_text_with_a_small_change_is_a_copy(edit):
    texts = sentences(400)
    texts[30] = edit(texts[3])
    assert groups_in(texts) == [[3, 30]]
    assert groups_in(measurements(400).assign(text=texts)) == [[3, 30]]


def test_texts_from_one_template_are_not_copies():
    assert groups_in([f"{sentences(1)[0]} order {word}" for word in WORDS]) == []


def test_where_all_come_from_templates_only_equal_texts_are():
    texts = clw.datasets.make_support_tickets()[0].text
    assert sorted(itertools.chain(*groups_in(texts))) == list(texts.index[texts.duplicated(False)])


def test_a_symbol_tells_texts_apart_and_a_script_needs_no_spaces():
    texts = ["😀", "😡", "我的银行卡还没有寄到家里", "我的银行卡 还没有寄到家里呢。", "?", "!"]
    assert groups_in(texts) == [[2, 3]]


def test_every_text_of_a_row_must_match():
    table = pd.DataFrame({"premise": np.repeat(sentences(30, 60), 2), "claim": sentences(60, 4)})
    table.loc[9] = table.loc[8]
    assert groups_in(table) == [[8, 9]]


def test_a_stock_remark_does_not_make_rows_copies():
    table = measurements(200).assign(remark=sentences(160) + ["nothing to report here"] * 40)
    table.loc[199] = table.loc[198]
    assert groups_in(table) == [[198, 199]]


def test_nor_does_the_name_of_a_product_beside_a_measurement():
    table = measurements(200).assign(product=sentences(100, 4) * 2)
    assert groups_in(table) == []
    assert len(groups_in(table[["product", "site"]])) == 100


def test_a_sparse_matrix():
    X = sparse.random(300, 2000, 0.01, random_state=0).toarray()
    X[20], X[30], X[40:43] = X[2], X[3], 0
    X[30, 0] = 0.5
    assert groups_in(sparse.csr_matrix(X)) == [[2, 20], [3, 30]]


def test_a_chain_is_cut_into_short_groups():
    groups = copy_groups(Copies(np.arange(100), np.array([range(99), range(1, 100)])), 100)
    assert groups.min() == 0 and np.bincount(groups).max() <= 5


def test_a_leak_is_the_exact_copy_or_else_the_closest():
    copies = Copies(np.array([0, 1, 2, 3, 0, 5]), np.array([[5, 0, 1, 1], [1, 3, 3, 2]]))
    assert later_copies(copies, 3).tolist() == [1, 2, -1]


def test_close_pairs_are_found_among_too_many_rows_to_compare_all():
    X = np.random.default_rng(0).normal(size=(3000, 40))
    X[-50:] = X[:50] + 0.1 * X[-50:]
    assert groups_in(X) == [[n, 2950 + n] for n in range(50)]


@pytest.mark.parametrize(("n_rows", "least_share"), [(300, 1), (3000, 0.9)])
def test_neighbours_are_the_nearest_other_rows_each_once(n_rows, least_share):
    X = np.random.default_rng(0).normal(1000, 1, (n_rows, 3))
    distances, others = neighbours(X, 5)
    exact = NearestNeighbors(n_neighbors=5).fit(X).kneighbors()[0]
    np.testing.assert_allclose(distances, np.linalg.norm(X[:, None] - X[others], axis=2), 1e-3)
    assert np.isclose(distances, exact, 1e-3).mean() >= least_share
    assert np.diff(np.sort(others)).all()


def test_banking77_has_near_twins_with_other_labels(shared_data):
    table = pd.read_csv(shared_data / "banking77_train.csv")
    duplicates = find(table, "category", y_proba=pd.get_dummies(table.category) * 1.0).duplicates
    assert 48 <= duplicates.labels_differ.sum() < 200
    assert duplicates.group.value_counts().max() < 12
