"""Whether a model reads a column of images that the user has not named in `features=`."""

from typing import Any

from clwidgets.data.data import Data
from clwidgets.data.images.detection import any_exists
from clwidgets.errors import Message
from clwidgets.wording import listed


def choose_photographs(data: Data, in_doubt: list[Any]) -> tuple[Data, list[str]]:
    """It does only if no other column has anything to teach, apart from those `in_doubt`."""
    if data.is_texts or not (photographs := data.photographs):
        return data, []
    others = (each for each in data.feature_profiles if each.name not in [*photographs, *in_doubt])
    if not any(each.n_distinct > 1 and not each.is_id for each in others):
        # A table may have both the files' names and their full paths.
        best = max(photographs.values(), key=lambda images: any_exists(images.items, images.folder))
        rest = [name for name in data.feature_columns if name not in (best.column, *in_doubt)]
        return data.hiding(rest, "it adds nothing to the photographs"), []
    warning = Message(
        f"The column {listed(photographs)} holds images, which the model was not shown, since "
        "there are other columns. A file's name is never read, as it can give the label away.",
        "To choose the columns, pass",
        "features",
    )
    return data.hiding(photographs, "images are read only if named as features"), [warning]
