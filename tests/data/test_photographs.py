"""Folders and columns of images. A transformer stands in for the pretrained model."""

import shutil
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from PIL import Image
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import clwidgets as clw
from clwidgets.data.images.decoding import Images
from clwidgets.features.embeddings import checkpoints
from clwidgets.features.embeddings.items import Photographs
from clwidgets.protocol.review.pictures import make_picture
from tests.photographs import MEAN_COLOUR, WRONG, draw, make_photos, worst

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
QUICK = KNeighborsClassifier()
PROBA = [0.2] * 12 + [0.8] * 12


@pytest.fixture
def photos():
    return make_photos()


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setattr(checkpoints, "find_spec", lambda name: None)


def find(X, y="label", **options):
    return clw.find_issues(X, y, encoder=MEAN_COLOUR, **{"cv": 3} | options)


def touch(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()


class TestReadImages:
    def test_it_lists_images_at_any_depth_and_nothing_else(self):
        listed = ["p/cat/A.JPG", "p/cat/old/b.png", "p/dog/c d.webp", "p/loose.jpeg"]
        hidden = ["p/cat/._A.JPG", "p/.ipynb_checkpoints/a.png", "p/__MACOSX/cat/a.jpg"]
        touch(*listed, *hidden, "p/cat/Thumbs.db", "p/notes/read.txt")
        table = clw.read_images(Path("p"))
        assert list(table) == ["path", "label"]
        assert table["path"].tolist() == listed
        assert table["label"].fillna("").tolist() == ["cat", "cat", "dog", ""]

    def test_links_are_followed_but_not_in_circles(self):
        touch("p/cat/a.png", "elsewhere/b.png")
        Path("p/dog").symlink_to(Path("elsewhere").absolute())
        Path("p/cat/up").symlink_to(Path("p").absolute())
        assert clw.read_images("p")["path"].tolist() == ["p/cat/a.png", "p/dog/b.png"]

    @pytest.mark.parametrize(
        ("folder", "message"),
        [("absent", "not a folder"), ("empty", "0 images"), ("flat", "1 image and no folder")],
    )
    def test_a_folder_with_no_classes_is_refused(self, folder, message):
        touch("empty/cat/a.txt", "flat/a.png")
        with pytest.raises(clw.InputError, match=message):
            clw.read_images(folder)

    @pytest.mark.parametrize(
        "above", [["pets"], ["train", "test"], ["all/training_set", "all/val"]]
    )
    def test_folders_above_the_classes_are_passed_over(self, above):
        touch(*(f"p/{top}/{name}/a.png" for top in above for name in ("cat", "dog")))
        assert clw.read_images("p")["label"].tolist() == ["cat", "dog"] * len(above)

    def test_folders_that_may_be_splits_are_pointed_out(self):
        touch(*(f"p/{top}/{name}/a.png" for top in ("2023", "2024") for name in ("cat", "dog")))
        with pytest.warns(clw.LabelWarning, match="as splits do.*p/2023"):
            clw.read_images("p")


FORMS = {
    "list": list,
    "series": lambda paths: paths.set_axis(paths.index[::-1]),
    "array": lambda paths: np.array(paths.tolist()),
    "Path": lambda paths: [Path(path) for path in paths],
    "categories": lambda paths: paths.astype("category").to_frame(),
    "polars": lambda paths: pl.DataFrame({"file": paths.tolist()}),
    "PIL": lambda paths: [Image.open(path) for path in paths],
    "PIL of any size": lambda paths: [Image.open(p).resize((9 + n, 9)) for n, p in paths.items()],
    "PIL column": lambda paths: paths.map(Image.open).to_frame(),
    "bytes": lambda paths: paths.map(lambda path: {"bytes": Path(path).read_bytes()}).to_frame(),
}


@pytest.mark.parametrize("form", FORMS)
def test_photographs_in_any_form_are_encoded_shown_and_remembered(photos, form):
    X, y = FORMS[form](photos["path"]), photos["label"].tolist()
    report = find(X, y, estimator=QUICK)
    assert worst(report) == WRONG
    review = clw.Review(report)
    assert "url" in make_picture(review.images, 0, 64)
    review.exclude(3)
    assert review.export("out.xlsx").exists()
    assert clw.Review(
        find(FORMS[form](photos["path"]), y, y_proba=PROBA)
    ).decisions.index.tolist() == [3]


def test_decisions_on_an_array_of_pixels_follow_it_into_pil_images(photos):
    images = FORMS["PIL"](photos["path"])
    clw.Review(clw.find_issues(np.array(images), photos["label"], y_proba=PROBA)).exclude(3)
    review = clw.Review(clw.find_issues(images, photos["label"], y_proba=PROBA))
    assert review.decisions.index.tolist() == [3]


def test_ids_constants_and_bare_names_leave_the_photographs_to_be_read(photos):
    names = [Path(path).name for path in photos["path"]]
    report = find(pd.DataFrame({"name": names, "id": range(24), "split": "train", **photos}))
    assert report.data.feature_columns == ["path"]
    assert worst(report) == WRONG


def test_beside_other_columns_they_are_shown_but_not_read(photos, no_extra):
    report = clw.find_issues(photos.assign(size=np.sin(photos.index)), "label", cv=2)
    assert report.features["read_as"].tolist() == ["not read", "label", "number"]
    assert "'path' holds images" in report.warnings[0]
    assert clw.Review(report).images.column == "path"


def test_the_names_of_absent_files_are_not_shown_as_pictures(photos):
    table = photos.assign(path="elsewhere/" + photos["path"], size=np.sin(photos.index))
    assert clw.Review(clw.find_issues(table, "label", y_proba=PROBA)).images is None


def test_named_in_features_they_are_read_with_the_rest(photos):
    table = photos.assign(size=np.sin(photos.index))
    table.loc[5, "path"] = None
    report = find(table, features=["size", "path"], cv=2)
    assert report.features["read_as"].tolist() == ["image", "label", "number"]
    assert report.encoded.matrix.shape == (24, 4)
    assert report.rows["label_quality"].notna().all()


@pytest.mark.parametrize("form", ["list", "Path", "polars", "PIL"])
def test_with_probabilities_no_model_is_loaded_and_no_name_is_read(photos, form, no_extra):
    X = FORMS[form](photos["path"])
    features = clw.find_issues(X, photos["label"], y_proba=PROBA).encoded
    assert features.matrix.tolist() == [[0]] * 24


def test_paths_keep_to_the_folder_in_which_they_were_given(photos, monkeypatch):
    report = clw.find_issues(photos, "label", y_proba=PROBA)
    monkeypatch.chdir("photos")
    assert "url" in make_picture(clw.Review(report).images, 0, 64)


@pytest.mark.parametrize("options", [{}, {"estimator": LogisticRegression()}])
def test_without_the_extra_the_error_has_the_install_line(photos, no_extra, options):
    with pytest.raises(clw.InputError, match=r'pip install "\.\[encoders\]"'):
        clw.find_issues(photos, "label", **options)


def test_a_pipeline_that_opens_the_files_itself_gets_their_paths(photos, no_extra):
    model = make_pipeline(MEAN_COLOUR, LogisticRegression())
    assert worst(clw.find_issues(photos["path"], photos["label"], estimator=model)) == WRONG


@pytest.mark.parametrize("as_tags", [False, True])
def test_broken_files_are_named_once_and_left_unscored(photos, as_tags):
    Path(photos["path"][3]).unlink()
    Path(photos["path"][4]).write_text("not a picture")
    Path(photos["path"][15]).write_bytes(Path(photos["path"][15]).read_bytes()[:200])
    report = find(photos[["path"]], [[name] if as_tags else name for name in photos["label"]])
    (warning,) = [warning for warning in report.warnings if "unscored" in warning]
    assert all(photos["path"][row] in warning for row in (3, 4, 15))
    assert np.flatnonzero(report.rows["label_quality"].isna()).tolist() == [3, 4, 15]
    assert not report.rows["is_issue"][[3, 4, 15]].any()
    review = clw.Review(report, Path(photos["path"][0]).with_name("review.db"))
    review.filter("unreadable")
    assert sorted(review.selection.index) == [3, 4, 15]
    np.testing.assert_allclose(report.encoded.matrix[3], report.encoded.matrix.mean(0), rtol=1e-5)


@pytest.mark.parametrize(
    ("start", "message"),
    [("data/", "No such file: data/.*\n.*working folder"), ("https://example.org/", "web address")],
)
def test_when_no_file_opens_the_error_names_the_cause(photos, start, message):
    with pytest.raises(clw.InputError, match=message):
        find(photos.assign(path=start + photos["path"]))


def test_copies_under_other_names_share_a_fold(photos):
    shutil.copy(photos["path"][1], photos["path"][20])
    groups = find(photos).groups
    assert groups[1] == groups[20]
    assert len(set(groups)) == 23


def test_compare_reads_photographs_as_the_report_did(photos):
    review = clw.Review(find(photos[:-3], y_proba=PROBA[:-3]))
    review.exclude(WRONG)
    assert review.compare(LogisticRegression()).n_rows == 21
    comparison = review.compare(None, test=photos[-4:].reset_index(drop=True))
    assert (comparison.n_rows, comparison.after) == (3, 1)


def as_the_network_sees(image, kind="png", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    photographs = Photographs(Images(np.array([file.getvalue()], object), Path()))
    return np.asarray(photographs.for_network([0], 28)[0], float)


@pytest.mark.parametrize(("mode", "kind"), [("P", "gif"), ("CMYK", "tiff"), ("RGBA", "webp")])
def test_colour_modes_look_alike(mode, kind):
    image = draw("disc", 0)
    seen = as_the_network_sees(image.convert(mode), kind)
    assert np.abs(seen - as_the_network_sees(image)).mean() < 10


def test_16_bits_are_scaled_and_not_clipped():
    ramp = np.tile(np.linspace(0, 65535, 28).astype(np.uint16), (28, 1))
    seen = as_the_network_sees(Image.fromarray(ramp))
    np.testing.assert_allclose(seen[..., 0], ramp / 257, atol=1)


def test_what_is_transparent_is_white():
    assert (as_the_network_sees(Image.new("LA", (9, 9))) == 255).all()


def test_a_photograph_is_turned_upright():
    image, exif = draw("stripes", 0), Image.Exif()
    exif[0x0112] = 6
    seen = as_the_network_sees(image.rotate(90), exif=exif)
    np.testing.assert_array_equal(seen, as_the_network_sees(image))


def test_a_large_jpeg_is_decoded_small():
    draw("disc", 0, side=2400).save("large.jpg")
    assert Images(np.array(["large.jpg"], object), Path()).open(0, 224).size == (300, 300)
