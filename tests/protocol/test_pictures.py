import threading
import time
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from clwidgets.data.images.decoding import Images
from clwidgets.protocol.background import Background
from clwidgets.protocol.review.pictures import Pictures


def pictures_of(*items):
    return Pictures(Images(np.fromiter(items, object), Path.cwd()))


def decoded(url):
    return Image.open(BytesIO(b64decode(url.partition(",")[2])))


def made(pictures, size):
    while not (ready := pictures.ready([(0, size)])):
        pass
    return ready[0][2]


def test_the_original_comes_whole_in_parts_under_a_megabyte():
    noise = np.random.default_rng(0).integers(256, size=(1200, 1600, 3), dtype=np.uint8)
    Image.fromarray(noise).save("noise.jpg")
    pictures, parts, length = pictures_of("noise.jpg"), [], None
    while len("".join(parts)) != length:
        if part := pictures.original(0, len("".join(parts))):
            parts.append(part["text"])
            length = part["length"]
    assert len(parts) > 1
    assert max(map(len, parts)) < 1_000_000
    assert decoded("".join(parts)).size == (1600, 1200)
    assert not made(pictures, "item")["isWhole"]


def test_a_jpeg_that_decodes_to_just_a_tiles_size_is_not_called_whole():
    Image.new("RGB", (640, 640)).save("double.jpg")
    assert not made(pictures_of("double.jpg"), "tile")["isWhole"]


def test_an_unread_pil_image_gives_its_tile_and_its_item_at_once():
    class SlowFile(BytesIO):
        def read(self, size=-1):
            time.sleep(0.002)
            return super().read(size)

    file, noise = SlowFile(), np.random.default_rng(0).integers(256, size=(600, 600, 3))
    Image.fromarray(noise.astype(np.uint8)).save(file, "png")
    sized = pictures_of(Image.open(file))._sized
    while len(ready := sized.ready([(0, "tile"), (0, "item")])) < 2:
        pass
    assert all("url" in picture for picture in ready.values())


def test_a_picture_is_upright_and_known_to_be_transparent():
    image, exif = Image.new("RGBA", (200, 100)), Image.Exif()
    exif[0x0112] = 6
    image.save("turned.png", exif=exif)
    picture = made(pictures_of(Image.open("turned.png")), "item")
    assert (decoded(picture["url"]).size, picture["isTransparent"]) == ((100, 200), True)


@pytest.mark.parametrize(("name", "key"), [("huge.jpg", "url"), ("huge.png", "problem")])
def test_past_pillows_limit_a_jpeg_opens_and_another_kind_is_explained(monkeypatch, name, key):
    Image.new("RGB", (1600, 1200)).save(name)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100_000)
    picture = made(pictures_of(name), "tile")
    assert key in picture
    assert "bomb" not in picture.get("problem", "")


def test_slow_work_holds_up_no_reply_and_a_new_wish_replaces_the_last():
    go_on, started, done = threading.Event(), threading.Event(), []

    def work(key):
        started.set()
        go_on.wait(60)
        done.append(key)
        return key

    background = Background(work, kept=10)
    assert background.ready("abc") == {}
    started.wait(60)
    assert background.ready("dc") == {}
    go_on.set()
    while len(background.ready("dc")) < 2:
        pass
    assert done == ["a", "d", "c"]
