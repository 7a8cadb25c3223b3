"""`corrected()` with other classes, for each way of holding labels."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import clwidgets as clw
from clwidgets.data.containers import as_pandas
from tests.review.cases import CLASSES, make_tagged

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")

ORDER = ["dog", "unused", "cat", "bird"]
TODAY = {"bird": "dog", "cat": "a much longer name", "dog": "dog"}


def changed(*data, **options):
    """Row 1 is a fish, and the other rows follow `TODAY`."""
    review = clw.Review(clw.find_issues(*data, **options))
    review.rename_class("cat", TODAY["cat"])
    review.rename_class("bird", "dog")
    review.add_class("fish")
    review.add_class("newt")
    review.relabel(1, ["fish"] if review.report.is_multilabel else "fish")
    review.export("out.xlsx")
    return review


def expected_labels(pets):
    return pets["pet"].map(TODAY).mask(pets.index == 1, "fish").tolist()


def expected_tags(photos):
    rows = [{TODAY[tag] for tag in tags} for tags in photos["tags"]]
    return [rows[0], {"fish"}, *rows[2:]]


@pytest.mark.parametrize(
    "holder",
    [
        list,
        tuple,
        lambda y: np.array(y, "U4"),
        lambda y: np.array(y, object)[:, None],
        pd.Index,
        lambda y: pd.Series(y, dtype="string[pyarrow]"),
        lambda y: pd.DataFrame({"pet": y}, dtype="category"),
        pd.Categorical,
        pd.CategoricalIndex,
        pl.Series,
        lambda y: pl.Series(y, dtype=pl.Categorical),
        lambda y: pl.DataFrame({"pet": y}, {"pet": pl.Enum(ORDER)}),
        lambda y: pa.chunked_array([y]).dictionary_encode(),
    ],
)
def test_each_container_of_labels_comes_back_as_itself(pets, p, holder):
    y = holder(pets["pet"].tolist())
    review = changed(None, y, y_proba=p)
    result = review.corrected()
    assert type(result) is type(y)
    assert np.ravel(as_pandas(result)).tolist() == review.labels.tolist() == expected_labels(pets)


@pytest.mark.parametrize("y_is_named", [True, False])
def test_categories_keep_their_order(pets, p, y_is_named):
    typed = pets.astype({"pet": pd.CategoricalDtype(ORDER, ordered=True)})
    result = changed(typed, "pet" if y_is_named else pets["pet"].to_numpy(), y_proba=p).corrected()
    assert result["pet"].tolist() == expected_labels(pets)
    categories = ["dog", "unused", TODAY["cat"], "fish", "newt"]
    assert result["pet"].dtype == pd.CategoricalDtype(categories, ordered=True)


def test_an_enum_keeps_its_order(pets, p):
    table = pl.from_pandas(pets).cast({"pet": pl.Enum(ORDER)})
    result = changed(table, "pet", y_proba=p).corrected()
    assert result["pet"].to_list() == expected_labels(pets)
    assert result["pet"].dtype == pl.Enum(["dog", "unused", TODAY["cat"], "fish", "newt"])
    assert result.drop("pet").equals(table.drop("pet"))


def test_a_class_label_gets_todays_names(pets, p):
    datasets = pytest.importorskip("datasets")
    feature = datasets.ClassLabel(names=["dog", "cat", "bird"])
    numbers = [*feature.str2int(pets["pet"].tolist()[:-1]), -1]
    table = datasets.Dataset.from_pandas(pets.assign(pet=numbers)).cast_column("pet", feature)
    result = changed(table, "pet", y_proba=p).corrected()
    assert result.features["pet"].names == ["dog", TODAY["cat"], "fish", "newt"]
    assert result.features["pet"].int2str(result["pet"][:-1]) == expected_labels(pets)[:-1]
    assert result["pet"][-1] == -1


@pytest.mark.parametrize("dtype", ["int8", "Int64", "float32", "category"])
def test_numbers_stay_numbers_of_their_type(pets, p, dtype):
    y = pd.Series(pd.factorize(pets["pet"], sort=True)[0]).astype(dtype)
    review = clw.Review(clw.find_issues(y=y, y_proba=p.to_numpy()))
    for name in ("one", 2.5, True):
        with pytest.raises(clw.InputError, match=r"whole numbers|already"):
            review.add_class(name)
    review.rename_class(0, "10")
    review.rename_class(1, 2)
    assert review.corrected().dtype == dtype
    assert review.corrected().tolist() == [[10, 2, 2][int(label)] for label in y]


@pytest.mark.parametrize("holder", [np.array, pd.Series, pl.Series, pa.array])
@pytest.mark.parametrize(("dtype", "name"), [("int8", 300), ("uint8", -2), ("float32", 2**24 + 1)])
def test_a_number_that_the_type_would_alter_is_refused(pets, p, holder, dtype, name):
    y = holder(pd.factorize(pets["pet"], sort=True)[0].astype(dtype))
    review = clw.Review(clw.find_issues(y=y, y_proba=p.to_numpy()))
    for call in (review.add_class, lambda name: review.rename_class(0, name)):
        with pytest.raises(clw.InputError, match="type cannot hold"):
            call(name)
    assert not review.path.exists()
    review.rename_class(0, 100)


def test_booleans_have_no_room_for_a_change(pets, p):
    review = clw.Review(clw.find_issues(y=pets["pet"] == "cat", y_proba=p["cat"].to_numpy()))
    with pytest.raises(clw.InputError, match="type bool"):
        review.rename_class(True, "cat")
    with pytest.raises(clw.InputError, match="type bool"):
        review.add_class(2)
    with pytest.raises(clw.InputError, match="At least two"):
        review.rename_class(True, False)


def as_dataset(frame):
    return pytest.importorskip("datasets").Dataset.from_pandas(frame)


TABLES = [pd.DataFrame, pl.from_pandas, pa.table, as_dataset]


@pytest.mark.parametrize("holder", TABLES)
def test_one_hot_columns_are_renamed_joined_and_added_in_their_place(pets, p, holder):
    columns = pd.get_dummies(pets["pet"], dtype="int8")[["cat", "dog", "bird"]]
    table = holder(pd.concat([pets[["tag"]], columns, pets[["weight"]]], axis=1))
    review = changed(table, list(columns), y_proba=p, classes=list(CLASSES))
    result = as_pandas(review.corrected())
    assert list(result) == ["tag", TODAY["cat"], "dog", "fish", "newt", "weight"]
    hot = result.iloc[:, 1:-1]
    assert hot.idxmax(axis=1).tolist() == review.labels.tolist() == expected_labels(pets)
    assert (hot.sum(axis=1) == 1).all()
    assert set(hot.dtypes) == {np.dtype("int8")}
    with pytest.raises(clw.InputError, match="already has a column 'weight'"):
        review.add_class("weight")


def indicators(photos):
    return np.array([np.isin(CLASSES, tags) for tags in photos["tags"]]).astype(int)


@pytest.mark.parametrize("holder", TABLES)
def test_indicator_columns_can_swap_names(holder):
    photos, p = make_tagged()
    table = photos[["text"]].join(pd.DataFrame(indicators(photos), columns=CLASSES.tolist()))
    review = clw.Review(clw.find_issues(holder(table), CLASSES.tolist(), y_proba=p))
    for old, new in [("cat", "t"), ("dog", "cat"), ("t", "dog")]:
        review.rename_class(old, new)
    swapped = table.rename(columns={"cat": "dog", "dog": "cat"})
    pd.testing.assert_frame_equal(as_pandas(review.corrected()), swapped)


MATRICES = [np.array, sparse.csr_matrix, sparse.coo_array, np.ndarray.tolist]


def dense(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else np.array(matrix)


@pytest.mark.parametrize("holder", MATRICES)
def test_a_named_matrix_has_a_column_for_each_of_todays_tags(holder):
    photos, p = make_tagged()
    y = holder(indicators(photos))
    review = changed(None, y, y_proba=p, classes=list(CLASSES))
    result, classes = review.corrected(), np.array(review.report.classes)
    assert type(result) is type(y)
    assert [set(classes[row == 1]) for row in dense(result)] == expected_tags(photos)


@pytest.mark.parametrize("holder", MATRICES)
def test_an_unnamed_matrix_keeps_each_tag_in_its_column(holder):
    photos, p = make_tagged()
    bird, cat, dog = indicators(photos).T
    review = clw.Review(clw.find_issues(y=holder(indicators(photos)), y_proba=p))
    for call in (lambda: review.rename_class(0, 5), lambda: review.add_class(5)):
        with pytest.raises(clw.InputError, match="a new one is 3"):
            call()
    review.rename_class(0, 1)
    review.add_class(3)
    review.toggle(0, 3)
    expected = np.column_stack([0 * bird, bird | cat, dog, np.arange(len(dog)) == 0])
    assert np.array_equal(dense(review.corrected()), expected)
    review.export("out.xlsx")


def test_lists_of_a_fixed_length_cannot_take_another_tag():
    photos, p = make_tagged()
    y = pl.Series("tags", indicators(photos).tolist(), pl.Array(pl.Int8, 3))
    review = clw.Review(clw.find_issues(y=y, y_proba=p, classes=list(CLASSES)))
    with pytest.raises(clw.InputError, match="type cannot hold"):
        review.add_class("fish")


def with_class_labels(photos):
    datasets = pytest.importorskip("datasets")
    feature = datasets.Sequence(datasets.ClassLabel(names=CLASSES.tolist()))
    features = datasets.Features({"text": datasets.Value("string"), "tags": feature})
    return datasets.Dataset.from_dict(photos.to_dict("list"), features)


@pytest.mark.parametrize(
    "holder",
    [
        *TABLES,
        lambda photos: photos.assign(tags=photos["tags"].map(frozenset)),
        lambda photos: photos.assign(tags=photos["tags"].map(np.array)),
        lambda photos: pl.from_pandas(photos).cast({"tags": pl.List(pl.Enum(ORDER))}),
        with_class_labels,
    ],
)
def test_lists_of_tags(holder):
    photos, p = make_tagged()
    review = changed(holder(photos), "tags", y_proba=p)
    rows = as_pandas(review.corrected())["tags"]
    assert list(map(set, rows)) == list(map(set, review.labels)) == expected_tags(photos)
    assert list(map(len, rows)) == list(map(len, expected_tags(photos)))


@pytest.mark.parametrize("dtype", [object, "category"])
def test_joined_tags(dtype):
    photos, p = make_tagged()
    cells = photos["tags"].map("|".join).astype(dtype)
    review = changed(None, cells, y_proba=p)
    result = review.corrected()
    assert result.dtype == dtype
    assert [sorted(filter(None, cell.split("|"))) for cell in result] == [
        sorted(tags) for tags in expected_tags(photos)
    ]
    with pytest.raises(clw.InputError, match=r"joined by '\|'"):
        review.add_class("cat|dog")
