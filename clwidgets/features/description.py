"""For each column of X: whether the model saw it, how it was read, and why."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from clwidgets.data.data import Data
from clwidgets.features.encoding import Features
from clwidgets.wording import counted, joined


class Reading(NamedTuple):
    used: bool
    read_as: str
    note: str = ""


_NO_MODEL = Reading(False, "not read", "the probabilities are from a model fitted elsewhere")
_AS_GIVEN = Reading(True, "as given", "passed to your estimator or encoder")
_UNREAD_ROLES = {
    "id": Reading(False, "id", "it only names its row; to use it, name it in features="),
    "empty": Reading(False, "empty", "it has no values"),
}


def describe_columns(data: Data, features: Features | None, has_model: bool) -> pd.DataFrame:
    """From what was settled when X was read and encoded, so no row is looked at.

    `features` is None where the user's estimator was given X as it is.
    """
    encoder = features.transformer if features else None
    if data.frame is not None:
        index = data.frame.columns
        lines = list(_describe_table(data, index, encoder, has_model))
    else:
        index, lines = _describe_array(data, encoder, has_model)
    table = pd.DataFrame(lines, index, list(Reading._fields)).astype({"used": bool})
    return table.rename_axis("column") if index.nlevels == 1 else table


def summarise_columns(table: pd.DataFrame) -> list[str]:
    """A line for the columns that the model saw, and one for those that it did not."""
    if not table["used"].any():
        return []
    table = table[table["read_as"] != "label"]
    used, unused = table[table["used"]], table[~table["used"]]
    kinds = used.groupby("read_as", sort=False).groups.items()
    seen = "; ".join(f"{_names(names)} ({kind})" for kind, names in kinds)
    reasons = unused.groupby("note", sort=False).groups.items()
    unseen = "; ".join(f"{_names(names)} ({note})" for note, names in reasons)
    lines = [f"The model saw {counted(len(used), 'column')}: {seen}."]
    return [*lines, f"It did not see {unseen}."] if unseen else lines


def _names(names: pd.Index) -> str:
    return joined((f"{name!s:.40}" for name in names), len(names))


def _describe_table(
    data: Data, names: pd.Index, encoder: Any, has_model: bool
) -> Iterator[Reading]:
    features, labels, keys = set(data.feature_columns), set(data.label_columns), set()
    for name in names:
        if name in labels:
            yield Reading(False, "label", "the label")
        elif not has_model:
            yield _NO_MODEL
        elif name not in features:
            yield Reading(False, "not read", data.hidden.get(name, "not named in features="))
        else:
            key = "text" if data.is_texts else str(name)
            while key in keys:  # as `flat_columns` tells repeated names apart
                key += "'"
            keys.add(key)
            yield _describe_feature(encoder, name, key)


def _describe_feature(encoder: Any, name: Any, key: str) -> Reading:
    if name in getattr(encoder, "embedders_", ()):
        return Reading(True, encoder.kinds_[name], "as vectors from the encoder")
    roles = getattr(encoder, "roles_", {})
    if key not in roles:
        return Reading(True, "vector") if f"{key}[0]" in roles else _AS_GIVEN
    parsers = getattr(getattr(encoder, "rest_", encoder), "parsers_", {})
    return _UNREAD_ROLES.get(roles[key]) or Reading(True, roles[key], parsers[key].note)


def _describe_array(data: Data, encoder: Any, has_model: bool) -> tuple[pd.Index, list[Reading]]:
    shape = data.array_shape
    usual = _AS_GIVEN if has_model else _NO_MODEL
    if getattr(encoder, "embedders_", None):
        usual = Reading(True, "image", "as vectors from the encoder")
    elif hasattr(encoder, "row_shape_"):
        usual = Reading(True, "image", "as pixels") if len(shape) > 2 else Reading(True, "number")
    if len(shape) != 2:
        return (pd.Index(["X"]), [usual]) if shape else (pd.Index([]), [])
    lines = [usual] * shape[1]
    for column, reason in data.hidden.items() if has_model else ():
        lines[column] = Reading(False, "not read", reason)
    return pd.RangeIndex(shape[1]), lines
