"""Images as data URLs. One that cannot be shown becomes the reason why."""

from base64 import b64encode
from io import BytesIO

from PIL import Image

from clwidgets.inputs.images.decoding import Images, in_colour
from clwidgets.protocol.encoding import to_text
from clwidgets.protocol.review.messages import Picture

THUMBNAIL, EXAMPLE, LARGE = 64, 96, 448
_LARGEST_LOSSLESS = 128


class Pictures:
    def __init__(self, images: Images) -> None:
        self._images = images

    def at(self, position: int, size: int) -> Picture:
        try:
            return encode_image(self._images.open(position, size), size)
        except Exception as error:  # Decoders raise all sorts on a damaged file.
            return {"problem": to_text(self._images.explain(position, error), 200)}


def encode_image(image: Image.Image, size: int) -> Picture:
    image = in_colour(image)
    is_tiny = max(image.size) < THUMBNAIL
    image.thumbnail((size, size))
    kind = "png" if max(image.size) <= _LARGEST_LOSSLESS else "webp"
    content = BytesIO()
    image.save(content, kind)
    url = f"data:image/{kind};base64,{b64encode(content.getvalue()).decode()}"
    return {"url": url, "isTiny": is_tiny}
