"""Images as data URLs. One that cannot be shown becomes the reason why."""

from base64 import b64encode
from functools import cached_property
from io import BytesIO

from PIL import Image

from clwidgets.data.images.argument import images_to_show
from clwidgets.data.images.decoding import Images, in_colour
from clwidgets.inputs.task import Task
from clwidgets.protocol.background import Background
from clwidgets.protocol.encoding import to_text
from clwidgets.protocol.review.messages import Picture, PicturePart, PictureSize, SizedPicture
from clwidgets.review.shown import TINY_SIDE

SIDES: dict[PictureSize, int] = {"tile": 320, "item": 1000}
# A JPEG is decoded at the coarsest scale that keeps the first figure, so 200 MP come as 50.
_FINEST_DRAFT, _LARGEST_ZOOM = 6000, 8192
_LARGEST_LOSSLESS = 128
_CHARACTERS_A_MESSAGE = 900_000


class Pictures:
    """The positions of a training set follow those of the data."""

    def __init__(self, images: Images, train: Task | None = None) -> None:
        self._images, self._train = images, train
        self._sized = Background(self._make_sized, kept=200, threads=2)
        self._originals = Background(self._make_original, kept=1)

    def ready(self, wanted: list[tuple[int, PictureSize]]) -> list[SizedPicture]:
        """As many as are made and fit in one message."""
        pictures: list[SizedPicture] = []
        room = _CHARACTERS_A_MESSAGE
        for (position, size), picture in self._sized.ready(wanted).items():
            room -= len(picture.get("url", ""))
            if room < 0 and pictures:
                break
            pictures.append((position, size, picture))
        return pictures

    def original(self, position: int, start: int) -> PicturePart | None:
        """A message's worth of the full-size picture's URL, once that is made."""
        if (picture := self._originals.ready([position]).get(position)) is None:
            return None
        url = picture.get("url", "")
        return {"text": url[start : start + _CHARACTERS_A_MESSAGE], "length": len(url)}

    def _make_sized(self, wanted: tuple[int, PictureSize]) -> Picture:
        position, size = wanted
        if (in_train := position - len(self._images.items)) < 0:
            return make_picture(self._images, position, SIDES[size])
        if self._training_images is None:
            return {"problem": "The training set holds no pictures."}
        return make_picture(self._training_images, in_train, SIDES[size])

    @cached_property
    def _training_images(self) -> Images | None:
        if self._train is None:
            return None
        data, column = self._train.data, self._images.column
        return images_to_show(
            data, column if column in getattr(data.frame, "columns", ()) else None
        )

    def _make_original(self, position: int) -> Picture:
        return make_picture(self._images, position, _LARGEST_ZOOM, _FINEST_DRAFT)


def make_picture(images: Images, position: int, side: int, draft: int | None = None) -> Picture:
    try:
        # One more than asked for, so that a reduced JPEG is not taken for the whole picture.
        return encode_image(images.open(position, (draft or side) + 1), side)
    except Exception as error:  # Decoders raise all sorts on a damaged file.
        return {"problem": to_text(images.explain(position, error), 200)}


def encode_image(image: Image.Image, side: int) -> Picture:
    image, longest = in_colour(image), max(image.size)
    image.thumbnail((side, side))
    is_transparent = image.mode == "RGBA" and image.getchannel("A").getextrema()[0] != 255
    kind = "png" if longest <= _LARGEST_LOSSLESS else "webp" if image.mode == "RGBA" else "jpeg"
    content = BytesIO()
    image.save(content, kind, quality=90)
    url = f"data:image/{kind};base64,{b64encode(content.getvalue()).decode()}"
    return {
        "url": url,
        "isTiny": longest < TINY_SIDE,
        "isTransparent": is_transparent,
        "isWhole": longest <= side,
    }
