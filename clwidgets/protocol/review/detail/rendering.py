"""What the user's `render=` function makes of a row."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from clwidgets.data.data import Data
from clwidgets.data.images.decoding import from_array
from clwidgets.protocol.encoding import to_text
from clwidgets.protocol.review.messages import Rendered
from clwidgets.protocol.review.pictures import encode_image

LONGEST_TEXT = 20_000
_LONGEST_HTML = 300_000
_LONGEST_SIDE = 640


def render_row(render: Callable[[Any], Any], data: Data, position: int) -> Rendered:
    try:
        return _encode(render(_row(data, position)))
    except Exception as error:
        return {"problem": to_text(f"render= raised {type(error).__name__}: {error}", 500)}


def _row(data: Data, position: int) -> Any:
    """A row of a table as a Series, a text, or a row of an array; with no X, the index label."""
    if data.frame is not None and data.is_texts:
        return data.frame.iloc[position, 0]
    if data.frame is not None:
        return data.frame.iloc[[position]].astype(object).iloc[0].rename(data.index[position])
    return data.index[position] if data.array is None else data.array[position].copy()


def _encode(result: Any) -> Rendered:
    if (html := _ask(result, "_repr_html_") or _ask(result, "__html__")) is not None:
        if len(html.encode(errors="replace")) > _LONGEST_HTML:
            return {"problem": f"render= returned more than {_LONGEST_HTML // 1000} kB of HTML."}
        return {"html": str(html)}
    if (image := _as_image(result)) is not None:
        return {"image": encode_image(image, _LONGEST_SIDE)}
    return {"text": to_text(result, LONGEST_TEXT)}


def _as_image(result: Any) -> Image.Image | None:
    if isinstance(result, Image.Image):
        return result
    if isinstance(result, np.ndarray) and result.ndim > 1:
        return from_array(result)
    if hasattr(figure := getattr(result, "figure", None), "savefig"):
        content = BytesIO()
        figure.savefig(content, format="png", bbox_inches="tight")  # type: ignore[union-attr]
        return Image.open(content)
    png = _ask(result, "_repr_png_")
    return Image.open(BytesIO(png)) if isinstance(png, bytes) else None


def _ask(result: Any, hook: str) -> Any:
    answer = getattr(result, hook)() if hasattr(type(result), hook) else None
    return answer[0] if isinstance(answer, tuple) else answer
