import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from datasets import Array2D, ClassLabel, Dataset, DatasetDict, Features, Image, List, Value
from PIL import Image as Pillow
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import FunctionTransformer

import clwidgets as clw
from clwidgets.protocol.review.pictures import make_picture

NAMES = ["positive", "negative", "neutral"]
N_ROWS = 60

pytestmark = pytest.mark.filterwarnings("ignore:The model agrees with every label")


def make_dataset(names=NAMES):
    """Row 0 is truly positive but labelled negative, and row 7 has no label."""
    rows = range(N_ROWS)
    labels = [1 if row == 0 else -1 if row == 7 else row % 3 for row in rows]
    columns = {
        "key": ([f"k{row}" for row in rows], Value("large_string")),
        "label": (labels, ClassLabel(names=names)),
        "size": ([row % 3 + row / 1000 for row in rows], Value("float32")),
        "image": ([Pillow.new("L", (4, 4), row) for row in rows], Image()),
        "tokens": ([[row] * (row % 4) for row in rows], List(Value("int16"))),
        "grid": ([[[row, 1], [2, 3]] for row in rows], Array2D((2, 2), "int32")),
        "meta": ([{"page": row} for row in rows], {"page": Value("int8")}),
    }
    features = Features({name: feature for name, (_, feature) in columns.items()})
    return Dataset.from_dict({name: cells for name, (cells, _) in columns.items()}, features)


def stored(dataset):
    return dataset.with_format("arrow")[:].to_pylist()


def probabilities(dataset):
    return 0.85 * np.eye(3)[[int(row["key"][1:]) % 3 for row in stored(dataset)]] + 0.05


def review_of(dataset, y="label", **options):
    return clw.Review(clw.find_issues(dataset, y, y_proba=probabilities(dataset)), **options)


@pytest.fixture
def dataset():
    return make_dataset()


class TestReading:
    @pytest.mark.parametrize(
        "y",
        [
            lambda dataset: "label",
            lambda dataset: dataset["label"],
            lambda dataset: list(dataset["label"]),
            lambda dataset: dataset.with_format("pandas")["label"],
            lambda dataset: dataset.with_format("arrow")["label"],
        ],
    )
    def test_classes_are_named_and_in_the_class_labels_order(self, dataset, y):
        review = review_of(dataset, y(dataset))
        assert review.report.classes == NAMES
        assert review.report.issues["given_label"].to_dict() == {0: "negative"}
        assert review.labels.isna().tolist() == [row == 7 for row in range(N_ROWS)]
        review.accept(0)
        assert review.corrected().features == dataset.features
        assert review.corrected()[0]["label"] == 0

    @pytest.mark.parametrize("n_columns", [3, 4])
    def test_a_name_that_no_row_uses_may_have_a_column_or_not(self, n_columns):
        dataset = make_dataset([*NAMES, "mixed"])
        p = np.pad(probabilities(dataset), [(0, 0), (0, n_columns - 3)])
        report = clw.find_issues(dataset, "label", y_proba=p)
        assert report.classes == [*NAMES, "mixed"][:n_columns]
        assert report.issues.index.tolist() == [0]

    @pytest.mark.parametrize("classes", [[2, 1, 0], NAMES[::-1]])
    def test_classes_can_reorder_them_by_number_or_name(self, dataset, classes):
        p = probabilities(dataset)[:, ::-1]
        review = clw.Review(clw.find_issues(dataset, "label", y_proba=p, classes=classes))
        review.accept(0)
        assert review.corrected()[0]["label"] == 0

    @pytest.mark.parametrize("headers", [[2, 1, 0], ["2", "1", "0"], NAMES[::-1]])
    def test_headers_can_name_them_by_number_or_name(self, dataset, headers):
        p = pd.DataFrame(probabilities(dataset)[:, ::-1], columns=headers)
        assert clw.find_issues(dataset, "label", y_proba=p).issues.index.tolist() == [0]

    def test_probabilities_in_another_order_are_noticed(self, dataset):
        with pytest.raises(clw.InputError, match="classes="):
            clw.find_issues(dataset, "label", y_proba=probabilities(dataset)[:, [1, 2, 0]])

    def test_stored_numbers_stand_for_their_classes(self, dataset):
        review = review_of(dataset)
        review.relabel(1, 2)
        assert review.labels[1] == "neutral"
        assert review.report.evaluate(np.arange(N_ROWS) % 3).f1 == 1

    def test_a_number_that_is_also_another_classes_name_is_refused(self):
        with pytest.raises(clw.InputError, match="Pass the name"):
            review_of(make_dataset(["1", "2", "3"])).relabel(0, 1)

    def test_a_split_with_no_labels_is_refused(self, dataset):
        with pytest.raises(clw.InputError, match="no row has a label"):
            review_of(dataset.select([7, 7]))

    def test_a_model_sees_neither_the_label_nor_the_image_files(self, dataset):
        dataset = dataset.select_columns(["size", "image", "label"])
        labels = list(dataset["label"])
        with pytest.warns(clw.LabelWarning, match="'image' holds images"):
            report = clw.find_issues(dataset, labels, estimator=LogisticRegression())
        assert report.data.feature_columns == ["size"]
        assert report.issues.index.tolist() == [0]

    @pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
    def test_images_alone_are_photographs(self, dataset):
        brightness = FunctionTransformer(lambda images: [[np.mean(image)] for image in images])
        dataset = dataset.select_columns(["key", "image", "label"])
        for X, y in [(dataset, "label"), (dataset["image"], dataset["label"])]:
            report = clw.find_issues(X, y, encoder=brightness)
            assert report.encoded.matrix[:, 0].tolist() == list(range(N_ROWS))
            assert "url" in make_picture(clw.Review(report).images, 0, 64)

    def test_a_classifier_predicts_the_stored_numbers(self, dataset):
        labelled = dataset.select(range(8, N_ROWS))
        X = np.array(labelled["size"])[:, None]
        model = clw.CleanClassifier(LogisticRegression()).fit(X, labelled["label"])
        assert model.predict(X).tolist() == list(labelled["label"])

    def test_an_image_column_is_shown_and_a_column_can_be_the_id(self, dataset):
        review_of(dataset, id="key").exclude(3)
        for images in (None, "image", dataset["image"]):
            assert "url" in make_picture(review_of(dataset, id="key", images=images).images, 0, 64)
        backwards = dataset.select(range(N_ROWS)[::-1])
        assert review_of(backwards, id=backwards["key"]).decisions.index.tolist() == [N_ROWS - 4]

    def test_splits_and_streams_are_refused_with_the_fix(self, dataset):
        with pytest.raises(clw.InputError, match=r"dataset\['train'\]"):
            clw.find_issues(DatasetDict(train=dataset), "label")
        with pytest.raises(clw.InputError, match=r"Dataset\.from_list"):
            clw.find_issues(dataset.to_iterable_dataset(), "label")

    def test_other_input_does_not_import_the_library(self, request):
        program = (
            "import sys; sys.path.insert(0, sys.argv[1]); import clwidgets as clw\n"
            "report = clw.find_issues(list('uvwxyz'), list('aaabbb'), y_proba=[.1]*2 + [.9]*4)\n"
            "clw.Review(report).corrected(); print('datasets' in sys.modules)"
        )
        command = [sys.executable, "-c", program, request.config.rootpath]
        assert subprocess.check_output(command, text=True).strip() == "False"


class TestCorrected:
    @pytest.mark.parametrize(
        "prepare",
        [
            lambda dataset: dataset,
            lambda dataset: dataset.shuffle(seed=0),
            lambda dataset: dataset.select([*range(30, 0, -1), 30, 30]),
            lambda dataset: dataset.filter(lambda row: row["key"] != "k4"),
            lambda dataset: dataset.with_format("numpy", columns=["size"]),
            lambda dataset: dataset.with_format("pandas"),
            lambda dataset: dataset.with_transform(lambda batch: {"n": batch["size"]}),
        ],
    )
    def test_is_the_whole_dataset(self, dataset, prepare, capfd):
        self.check(prepare(dataset), slice(2, 3), capfd)

    @pytest.mark.parametrize("excluded", [slice(0), slice(1, None), slice(None)])
    def test_however_many_rows_are_excluded(self, dataset, excluded, capfd):
        self.check(dataset.shuffle(seed=0), excluded, capfd)

    def check(self, dataset, excluded, capfd):
        before, expected = stored(dataset), stored(dataset)
        expected[0]["label"] = 2
        del expected[excluded]
        capfd.readouterr()
        review = review_of(dataset)
        review.relabel(0, "neutral")
        review.exclude(list(range(len(dataset))[excluded]))
        corrected = review.corrected()
        assert stored(corrected) == expected
        assert list(corrected.features.items()) == list(dataset.features.items())
        assert corrected.format == dataset.format
        assert stored(dataset) == before
        assert capfd.readouterr() == ("", "")

    def test_can_be_saved_and_opened_again(self, dataset):
        review = review_of(dataset)
        review.relabel(7, "negative")
        review.corrected().save_to_disk("corrected")
        row = Dataset.load_from_disk("corrected")[7]
        assert (row["label"], row["image"].getpixel((0, 0))) == (1, 7)

    def test_is_untouched_by_a_later_change_of_format(self, dataset):
        review = review_of(dataset)
        dataset.set_format("pandas")
        assert review.corrected().format["type"] is None

    @pytest.mark.parametrize("column", ["key", "image", "size"])
    def test_gives_columns_for_columns(self, dataset, column):
        dataset = dataset.shuffle(seed=0)
        p = probabilities(dataset)
        review = clw.Review(clw.find_issues(dataset[column], dataset["label"], y_proba=p))
        review.exclude(0)
        review.relabel(1, "neutral")
        X, y = review.corrected()
        assert list(X) == dataset[column][1:]
        assert (list(y), y.features.names) == ([2, *dataset["label"][2:]], NAMES)

    def test_rewrites_the_numbers_in_a_frame_made_from_the_dataset(self, dataset):
        dataset = dataset.select_columns(["key", "label"]).select(range(7))
        frame, p = dataset.to_pandas(), probabilities(dataset)
        review = clw.Review(clw.find_issues(frame, dataset["label"], y_proba=p))
        review.relabel(0, 0)
        pd.testing.assert_frame_equal(review.corrected(), frame.assign(label=np.arange(7) % 3))

    def test_adds_a_separate_y(self, dataset):
        bare = dataset.remove_columns("label")
        assert review_of(bare, dataset["label"]).corrected().features == dataset.features
        letters = list("abc" * 20)
        assert list(review_of(bare, letters).corrected()["label"]) == letters

    @pytest.mark.parametrize(("classes", "dtype"), [("abc", "string"), ([-1, 0, 1], "int8")])
    def test_keeps_a_plain_label_column_plain(self, dataset, classes, dtype):
        labels = [*classes] * 20
        dataset = dataset.add_column("plain", labels).cast_column("plain", Value(dtype))
        review = review_of(dataset, "plain")
        review.relabel(0, classes[2])
        assert list(review.corrected()["plain"]) == [classes[2], *labels[1:]]
        assert review.corrected().features == dataset.features

    @pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
    def test_takes_a_list_of_class_labels_as_tags(self, dataset):
        tags = [[0, 1], [], None, *([row % 3] for row in range(3, N_ROWS))]
        dataset = dataset.add_column("tags", tags)
        dataset = dataset.cast_column("tags", List(ClassLabel(names=NAMES)))
        review = review_of(dataset, "tags")
        assert (review.report.classes, review.labels[0]) == (NAMES, NAMES[:2])
        review.toggle([0, 1], "neutral")
        assert list(review.corrected()["tags"]) == [[0, 1, 2], [2], *tags[2:]]
        assert review.corrected().features == dataset.features

    @pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
    def test_takes_columns_of_0_and_1_as_tags(self, dataset):
        for number, name in enumerate(NAMES):
            dataset = dataset.add_column(name, [row % 4 == number for row in range(N_ROWS)])
        review = review_of(dataset, NAMES)
        review.toggle(0, "neutral")
        first, *rest = stored(dataset)
        assert stored(review.corrected()) == [first | {"neutral": True}, *rest]

    def test_is_exported_with_names_and_without_pixels(self, dataset):
        review = review_of(dataset)
        review.accept(0)
        sheet = pd.read_excel(review.export("out.xlsx"))
        assert sheet["label"][:3].tolist() == NAMES
        assert sheet["image"].isna().all()


def test_class_weights_may_go_by_a_class_labels_numbers():
    def qualities(weights):
        model = LogisticRegression(class_weight=weights)
        report = clw.find_issues(make_dataset(), "label", features=["size"], estimator=model)
        return report.rows["label_quality"]

    assert qualities({1: 9}).equals(qualities({"negative": 9}))
    assert not qualities({1: 9}).equals(qualities(None))


def test_decisions_saved_under_a_class_labels_numbers_apply_under_its_names():
    dataset = make_dataset().select_columns(["size", "label"]).select(range(8, N_ROWS))
    p = np.full((len(dataset), 3), 1 / 3)
    clw.Review(clw.find_issues(dataset.to_pandas(), "label", y_proba=p)).relabel(0, 1)
    decisions = clw.Review(clw.find_issues(dataset, "label", y_proba=p)).decisions
    assert decisions["label"].to_dict() == {0: "negative"}
