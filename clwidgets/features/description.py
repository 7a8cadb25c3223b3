"""For each column of X: whether the model saw it, how it was read, and why."""

from collections.abc import Iterator
from typing import NamedTuple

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
_AS_VECTORS = "as vectors from the encoder"


def describe_columns(data: Data, features: Features | None, has_model: bool) -> pd.DataFrame:
    """From what was settled when X was read and encoded, so no row is looked at.

    `features` is None where the user's estimator was given X as it is.
    """
    if data.frame is not None:
        index, lines = data.frame.columns, list(_describe_table(data, features, has_model))
    else:
        index, lines = _describe_array(data, features, has_model)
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


def _describe_table(data: Data, features: Features | None, has_model: bool) -> Iterator[Reading]:
    labels, readings = set(data.label_columns), dict.fromkeys(data.feature_profiles, _AS_GIVEN)
    if features and features.embedded is not None:
        readings = dict(zip(readings, _encoded_columns(features), strict=True))
    for column in data.profiles:
        if column.name in labels:
            yield Reading(False, "label", "the label")
        elif not has_model:
            yield _NO_MODEL
        else:
            reason = data.hidden.get(column.name, "not named as a feature")
            yield readings.get(column) or Reading(False, "not read", reason)


def _encoded_columns(features: Features) -> Iterator[Reading]:
    informative = set(features.source.informative)
    for column in features.source.feature_profiles:
        if column.name in (features.embedded or ()):
            yield Reading(True, "image" if column.images else "text", _AS_VECTORS)
        elif column in informative:
            yield Reading(True, column.kind, column.note)
        elif column.is_id:
            yield Reading(False, "id", "it only names its row; to use it, name it as a feature")
        else:
            yield Reading(False, "empty", "it has no values")


def _describe_array(
    data: Data, features: Features | None, has_model: bool
) -> tuple[pd.Index, list[Reading]]:
    shape = data.array_shape
    if features is None or features.embedded is None:
        usual = _AS_GIVEN if has_model else _NO_MODEL
    elif len(shape) > 2:
        usual = Reading(True, "image", _AS_VECTORS if features.embedded else "as pixels")
    else:
        usual = Reading(True, "number")
    if len(shape) != 2:
        return (pd.Index(["X"]), [usual]) if shape else (pd.Index([]), [])
    lines = [usual] * shape[1]
    for column, reason in data.hidden.items() if has_model else ():
        lines[column] = Reading(False, "not read", reason)
    return pd.RangeIndex(shape[1]), lines
