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
from sklearn.preprocessing import normalize

import clwidgets as clw
from clwidgets import progress
from clwidgets.data.data import read_data
from clwidgets.features.embeddings import checkpoints, networks, pretrained
from clwidgets.features.embeddings.checkpoints import DEFAULTS, find_checkpoint
from clwidgets.features.embeddings.items import read_items
from clwidgets.features.embeddings.networks import precision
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


@pytest.fixture(autouse=True)
def _float32(monkeypatch):
    """So that the tests can ask for equal vectors on any processor."""
    monkeypatch.setattr(networks, "precision", lambda: "float32")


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
    stages = {"depths": [1], "sr_ratios": [1], "patch_sizes": [7], "strides": [4]}
    stages |= {"num_attention_heads": [1], "mlp_ratios": [1], "hidden_sizes": [8]}
    segformer = t.SegformerConfig(num_encoder_blocks=1, **stages)
    model, config, processor = {
        "masked": (t.ViTMAEModel, t.ViTMAEConfig(**small), t.ViTImageProcessorPil),
        "patches": (t.IJepaModel, t.IJepaConfig(**small), t.ViTImageProcessorPil),
        "grid": (t.SegformerModel, segformer, t.ViTImageProcessorPil),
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


@pytest.mark.parametrize("kind", ["vit", "resnet", "clip", "masked"])
def test_a_model_in_a_folder_is_repeatable_and_never_stale(kind):
    import torch

    images, folder = [draw("disc", 0), draw("stripes", 0, 1100)], save_tiny(kind)
    state = torch.get_rng_state()
    first = encode(images, folder).matrix
    assert torch.equal(state, torch.get_rng_state())
    shutil.rmtree(".cache")
    torch.manual_seed(5)
    # A masked autoencoder adds up its patches in a random order.
    np.testing.assert_allclose(encode(images, "tiny").matrix, first, 0, 1e-6 * (kind == "masked"))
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


@pytest.mark.parametrize(("kind", "places"), [("patches", 1), ("grid", (2, 3))])
def test_with_no_class_token_every_part_of_the_picture_counts(kind, places):
    import transformers as t

    images, folder = [draw("disc", 0), draw("stripes", 0)], save_tiny(kind)
    pixels = t.AutoImageProcessor.from_pretrained(folder)(images, return_tensors="pt")
    states = t.AutoModel.from_pretrained(folder)(**pixels).last_hidden_state
    expected = normalize(states.mean(places).detach().numpy())
    np.testing.assert_allclose(encode(images, folder).matrix, expected, atol=1e-5)


def test_a_short_name_is_one_of_sentence_transformers_own():
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(find_checkpoint(ENGLISH).folder))
    ours = encode(WORDS, "all-MiniLM-L6-v2").first_columns(384)
    np.testing.assert_allclose(ours, model.encode(WORDS), atol=1e-5)


def save_static(folder):
    """As sentence-transformers publishes them: no configuration, and each module in a folder."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Dense, StaticEmbedding
    from tokenizers import Tokenizer, models

    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, WORDS[0]))
    static = StaticEmbedding(tokenizer, np.eye(len(WORDS), dtype=np.float32))
    model = SentenceTransformer(modules=[static, Dense(len(WORDS), 4)])
    model.save(str(folder), create_model_card=False)
    (folder / "0_StaticEmbedding").mkdir()
    for name in "model.safetensors", "tokenizer.json":
        (folder / name).rename(folder / "0_StaticEmbedding" / name)
    first, second = json.loads((folder / "modules.json").read_text())
    (folder / "modules.json").write_text(
        json.dumps([first | {"path": "0_StaticEmbedding"}, second])
    )
    return model


@pytest.mark.parametrize("lost", ["1_Dense/model.safetensors", "0_StaticEmbedding/tokenizer.json"])
def test_a_download_that_was_cut_short_is_taken_up_again(lost, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(Path("hub").absolute()))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    repository = Path("hub", "models--somebody--static")
    model = save_static(snapshot := repository / "snapshots" / ("a" * 40))
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(snapshot.name)
    expected = normalize(model.encode(WORDS))
    np.testing.assert_allclose(encode(WORDS, "somebody/static").first_columns(4), expected, 1e-4)

    (snapshot / lost).rename("lost")

    def finish(names):
        Path("lost").rename(snapshot / lost)
        return checkpoints.Checkpoint(names[0], snapshot)

    monkeypatch.setattr(checkpoints, "_download", finish)
    find_checkpoint("somebody/static")
    assert (snapshot / lost).exists()


@pytest.mark.skipif(bool(find_spec("timm")), reason="timm is installed")
def test_a_model_that_needs_another_library_names_it():
    folder = save_tiny("resnet")
    (folder / "preprocessor_config.json").unlink()
    config = {"architecture": "resnet18", "num_classes": 2, "pretrained_cfg": {}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(clw.InputError, match=r"pip install .*timm"):
        encode([draw("disc", 0)] * 2, folder)


@pytest.mark.parametrize("has_instructions", [True, False])
def test_bfloat16_is_used_only_where_the_processor_has_it(has_instructions, monkeypatch):
    import torch

    abilities = {"avx512_f": True, "avx512_bf16": has_instructions}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: abilities, raising=False)
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    monkeypatch.setattr(networks, "_device", lambda: "cpu")
    assert precision() == ("bfloat16" if has_instructions else "float32")


@pytest.mark.parametrize("bits", ["bfloat16", "float16"])
@pytest.mark.parametrize(
    "X", [WORDS[:4], [draw("disc", 0), draw("stripes", 0)]], ids=["text", "image"]
)
def test_sixteen_bits_give_nearly_the_same_vectors(X, bits, monkeypatch):
    exact = encode(X).first_columns(384)
    shutil.rmtree(".cache")
    monkeypatch.setattr(networks, "precision", lambda: bits)
    rounded = encode(X).first_columns(384)
    assert not np.array_equal(exact, rounded)
    assert (exact * rounded).sum(axis=1).min() > 0.999


def test_a_model_that_overflows_float16_goes_on_in_float32(monkeypatch):
    import transformers as t

    model, images = t.AutoModel.from_pretrained(save_tiny("resnet")), [draw("disc", 0)] * 2
    model.embedder.embedder.convolution.weight.data.fill_(5000)
    model.embedder.embedder.convolution.weight.data[::2] *= -1
    model.save_pretrained("tiny")
    monkeypatch.setattr(networks, "precision", lambda: "float16")
    np.testing.assert_allclose(np.linalg.norm(encode(images, "tiny").matrix, axis=1), 1, 1e-5)


def textures(n):
    """Smooth patterns of colour, no two alike."""
    grids = np.random.default_rng(0).integers(256, size=(n, 5, 5, 3), dtype=np.uint8)
    return [Image.fromarray(grid).resize((48, 36), Image.Resampling.BICUBIC) for grid in grids]


def test_a_turned_or_mirrored_photograph_is_a_copy():
    images, y = textures(60), np.arange(67) % 2
    images += [images[turn].transpose(turn) for turn in Image.Transpose]
    report = clw.find_issues(images, y, y_proba=0.2 + 0.6 * y, encoder=save_tiny("resnet"))
    groups = report.duplicates["group"]
    assert [groups[turn] for turn in Image.Transpose] == groups[list(range(60, 67))].tolist()


@pytest.mark.parametrize(("label", "are_outliers"), [(0, True), (2, False)])
def test_a_blank_frame_fits_no_class_but_one_of_blank_frames(label, are_outliers):
    images = textures(40) + [Image.new("RGB", (48, 36), (level,) * 3) for level in range(6)]
    y = np.r_[np.arange(40) % 2, [label] * 6]
    y_proba = np.eye(y.max() + 1)[y]
    report = clw.find_issues(images, y, y_proba=y_proba, encoder=save_tiny("resnet"))
    assert np.isin(range(40, 46), report.outliers.index).tolist() == [are_outliers] * 6
