"""What a reviewer is shown of a row, on screen and in a worksheet alike."""

from clwidgets.data.data import Data
from clwidgets.data.images.decoding import Images
from clwidgets.review.columns import own_columns

MOST_COLUMNS = 200
TINY_SIDE = 24
"""Under this side a picture is a grid of values, and smoothing would hide them."""


def text_columns(data: Data, images: Images | None) -> list[int]:
    """The numbers of the user's own columns that are worth showing as text."""
    if images and data.frame is None:
        return []  # unnamed numbers beside a picture: its pixels, or an embedding
    table, holds_pictures = own_columns(data), images and images.column
    return [
        number
        for number, name in enumerate(table.columns)
        if name not in data.vote_columns
        and (name != holds_pictures or isinstance(table.iloc[0, number], str))
    ]
