"""The real models, on small inputs. They are downloaded if they are not on this machine."""

import json
import shutil
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.naive_bayes import GaussianNB

import clwidgets as clw
from clwidgets import progress
from clwidgets.data.data import read_data
from clwidgets.features.embeddings import pretrained
from clwidgets.features.embeddings.checkpoints import DEFAULTS, find_checkpoint
from clwidgets.features.embeddings.items import read_items
from tests.photographs import WRONG, draw, make_photos, worst

pytestmark = [pytest.mark.encoders, pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")]

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
ANIMALS = ["dog", "Hund", "chien", "perro", "cat", "Katze"]
ANIMALS += ["кошка", "gato", "horse", "Pferd", "cheval", "caballo"]
CITIES = ["Paris", "Berlin", "Madrid", "Rome", "London", "Tokyo"]
CITIES += ["Cairo", "Lima", "Oslo", "Vienna", "Moscow", "Lisbon"]
WORDS = [CITIES[0], *ANIMALS[1:], ANIMALS[0], *CITIES[1:]]
KINDS = ["animal"] * 12 + ["city"] * 12


@pytest.fixture(scope="module", autouse=True)
def _models(request):
    if not find_spec("sentence_transformers"):
        # CI asks for these tests by name, and must not pass without them.
        stop = pytest.fail if request.config.option.markexpr == "encoders" else pytest.skip
        stop('the extra is not installed: pip install ".[encoders]"')
    for name in [*DEFAULTS.values(), ENGLISH]:
        find_checkpoint(name)


@pytest.fixture(autouse=True)
def _no_network(monkeypatch):
    attempts = []

    def refuse(*address, **options):
        attempts.append(address)
        raise OSError("The network is down.")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    yield
    assert attempts == []


@pytest.fixture
def batches(monkeypatch):
    """The size of each batch that reaches a network."""
    sizes, run = [], pretrained.PretrainedEmbedder._run

    def counting(self, network, batch):
        sizes.append(len(batch))
        return run(self, network, batch)

    monkeypatch.setattr(pretrained.PretrainedEmbedder, "_run", counting)
    return sizes


def encode(X, encoder="pretrained"):
    y = np.arange(len(X)) % 2
    return clw.find_issues(X, y, y_proba=0.2 + 0.6 * y, encoder=encoder).encoded


def save_tiny(kind, folder="tiny", seed=0):
    """A model with random weights, saved as a user's own would be."""
    import torch
    import transformers as t

    small = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    small |= {"intermediate_size": 8}
    clip = t.CLIPConfig(text_config=small, vision_config=small)
    resnet = t.ResNetConfig(hidden_sizes=[8], depths=[1])
    model, config, processor = {
        "vit": (t.ViTForImageClassification, t.ViTConfig(**small), t.ViTImageProcessorPil),
        "resnet": (t.ResNetForImageClassification, resnet, t.ConvNextImageProcessorPil),
        "clip": (t.CLIPModel, clip, t.CLIPImageProcessorPil),
    }[kind]
    torch.manual_seed(seed)
    model(config).save_pretrained(folder)
    processor().save_pretrained(folder)
    return Path(folder)


def test_a_folder_of_photographs_is_the_whole_job(capsys, caplog, monkeypatch):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    photos = make_photos()
    Path(photos["path"][5]).write_text("not a picture")
    report = clw.find_issues(photos, "label")
    assert report.issues.index.sort_values().tolist() == WRONG
    assert np.flatnonzero(report.rows["label_quality"].isna()).tolist() == [5]
    output = capsys.readouterr()
    assert "Encoding images" in output.err
    assert (output.out, "Loading" in output.err, "Downloading" in caplog.text) == ("", False, False)
    assert str(Path(".cache").absolute()) in caplog.text
    assert clw.Review(report).compare(GaussianNB()).n_rows == 24


def test_a_restart_loads_no_model(request):
    photos = make_photos()
    Path(photos["path"][5]).write_text("not a picture")
    expected = clw.find_issues(photos, "label").encoded.matrix
    program = (
        "import sys; sys.path.insert(0, sys.argv[1]); import clwidgets as clw, numpy as np\n"
        "np.save('again', clw.find_issues(clw.read_images('photos'), 'label').encoded.matrix)\n"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, request.config.rootpath], check=True)
    np.testing.assert_array_equal(np.load("again.npy"), expected)


def test_only_new_content_is_encoded(batches):
    paths = make_photos()["path"].tolist()
    before = encode(paths[:6]).matrix
    draw("stripes", 99).save(paths[1])
    shutil.copy(paths[2], "copy.png")
    after = encode([paths[7], paths[3], "copy.png", paths[1]]).matrix
    assert batches == [6, 2]
    np.testing.assert_array_equal(after[1:3], before[[3, 2]])
    assert after[3] @ before[1] < 0.9


def test_an_interrupted_run_keeps_what_it_did(batches, monkeypatch):
    monkeypatch.setattr(pretrained, "BATCH", 2)
    images, run = [draw("disc", seed) for seed in range(6)], pretrained.PretrainedEmbedder._run
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):

        def interrupted(*arguments):
            if len(batches) == 2:
                raise KeyboardInterrupt
            return run(*arguments)

        patch.setattr(pretrained.PretrainedEmbedder, "_run", interrupted)
        encode(images)
    encode(images)
    assert batches == [2, 2, 2]


@pytest.mark.parametrize(("side", "size"), [(32, 98), (64, 154), (600, 224)])
def test_the_input_size_follows_the_images(side, size):
    images = read_items(
        read_data([draw("disc", seed, side) for seed in range(2)]), "image", "image"
    )
    embedder = pretrained.PretrainedEmbedder(find_checkpoint(DEFAULTS["image"]))
    assert embedder.input_size(images) == size


def test_files_images_and_arrays_get_the_same_vectors():
    paths = make_photos()["path"][:4]
    pixels = np.array([Image.open(path) for path in paths])
    features = encode(paths)
    np.testing.assert_allclose(encode(pixels / 255).matrix, features.matrix, atol=1e-4)
    with pytest.warns(clw.LabelWarning, match="No such file"):
        mixed = encode([*map(Image.open, paths[:3]), "absent.png"]).matrix
    first = features.matrix[:3]
    np.testing.assert_allclose(mixed, [*first, first.mean(axis=0)], atol=1e-4)


def test_the_default_text_model_knows_what_words_mean_in_several_languages():
    report = clw.find_issues(WORDS, KINDS, encoder="pretrained")
    assert worst(report) == WRONG


def test_a_table_of_text_photographs_and_numbers():
    table = make_photos().assign(word=[None, *WORDS[1:]], size=np.sin(np.arange(24)))
    columns = ["size", "word", "path"]
    report = clw.find_issues(table, "label", features=columns, encoder=ENGLISH)
    features, matrix = report.encoded, report.encoded.matrix
    assert (features.n_pictured, features.n_embedded, features.n_dense) == (384, 768, 769)
    assert (matrix.format, matrix.dtype) == ("csr", np.float32)
    dense = clw.find_issues(
        table, "label", features=columns, encoder=ENGLISH, estimator=GaussianNB()
    )
    np.testing.assert_array_equal(dense.encoded.matrix, matrix[:, :769].toarray())


def test_tags():
    tags = [[kind, "short"] if len(w) < 5 else [kind] for w, kind in zip(WORDS, KINDS, strict=True)]
    report = clw.find_issues(pd.DataFrame({"word": WORDS, "tags": tags}), "tags", encoder=ENGLISH)
    assert report.rows["label_quality"].notna().all()
    assert report.encoded.n_embedded == 384


@pytest.mark.parametrize("kind", ["vit", "resnet", "clip"])
def test_a_model_in_a_folder_is_repeatable_and_never_stale(kind):
    import torch

    images, folder = [draw("disc", 0), draw("stripes", 0, 1100)], save_tiny(kind)
    state = torch.get_rng_state()
    first = encode(images, folder).matrix
    assert torch.equal(state, torch.get_rng_state())
    shutil.rmtree(".cache")
    torch.manual_seed(5)
    np.testing.assert_array_equal(encode(images, "tiny").matrix, first)
    assert not np.allclose(encode(images, save_tiny(kind, seed=1)).matrix, first)


def test_code_that_comes_with_a_model_is_not_run():
    folder = save_tiny("vit")
    (folder / "own.py").write_text(f"open({str(Path('ran').absolute())!r}, 'w').close()")
    auto_map = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": auto_map}))
    with pytest.raises(clw.InputError, match="never run"):
        encode([draw("disc", 0)] * 2, folder)
    assert not Path("ran").exists()


def test_a_kernel_that_a_model_names_is_not_fetched():
    file = save_tiny("vit") / "config.json"
    config = json.loads(file.read_text()) | {"attn_implementation": "somebody/attention"}
    file.write_text(json.dumps(config))
    assert encode([draw("disc", 0)] * 2, "tiny").matrix.shape == (2, 8)


@pytest.mark.parametrize(
    ("X", "encoder", "message"),
    [
        (WORDS, DEFAULTS["image"], "reads images, not texts"),
        ([draw("disc", 0)] * 2, ENGLISH, "reads texts, not images"),
        (WORDS, "./models/mine", "neither a folder"),
        (WORDS, ".", "not a whole model"),
    ],
)
def test_the_wrong_model_is_refused(X, encoder, message):
    with pytest.raises(clw.InputError, match=message):
        encode(X, encoder)


def test_a_download_is_announced_and_its_failure_explained(monkeypatch, caplog):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(clw.InputError, match=r"'nobody/nothing' .* Check the name.* network"):
        encode(WORDS, "nobody/nothing")
    assert "Downloading the model nobody/nothing" in caplog.text
