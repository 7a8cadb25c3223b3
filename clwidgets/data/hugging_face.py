"""A Hugging Face `Dataset`, or a `Column` of one, as Arrow and back.

`datasets` is optional, so it is imported only once one of its objects is in hand.
"""

from typing import Any
from uuid import uuid4

import pandas as pd
import pyarrow as pa

from clwidgets.core.arrays import Mask
from clwidgets.errors import InputError
from clwidgets.wording import listed

_NO_LABEL = -1
_BATCH_ROWS = 1000


def is_dataset(value: Any) -> bool:
    return _is_a(value, "Dataset")


def is_column(value: Any) -> bool:
    """Whether this is a stored column. A struct's field or a transform's output is not."""
    if not _is_a(value, "Column") or not is_dataset(value.source):
        return False
    return value.source.format["type"] != "custom"


def is_hugging_face(value: Any) -> bool:
    return is_dataset(value) or is_column(value)


def refuse_splits_and_streams(value: Any) -> None:
    kind = type(value).__name__
    if _is_a(value, "DatasetDict", "IterableDatasetDict"):
        raise InputError(
            f"This {kind} holds the splits {listed(value)}. Pass one of them, such as "
            f"dataset[{next(iter(value), 'train')!r}]."
        )
    if _is_a(value, "IterableDataset", "IterableColumn"):
        raise InputError(
            f"An {kind} is a stream, whose rows cannot be looked up. Load it without "
            "streaming=True, or pass Dataset.from_list(list(stream), features=stream.features)."
        )


def class_names(value: Any) -> list[str]:
    """The names in a lone column of `ClassLabel`, or of lists of them. Anything else has none."""
    features = list(_features(value).values())
    return _names_of(features[0]) if len(features) == 1 else []


def class_label_columns(value: Any) -> list[str]:
    return [name for name, feature in _features(value).items() if _names_of(feature)]


def image_columns(value: Any) -> list[str]:
    return [name for name, feature in _features(value).items() if _is_a(feature, "Image")]


def as_arrow(value: Any) -> pa.Table:
    """The rows in their present order, as stored: classes are numbers and images are files."""
    dataset = _as_dataset(value).with_format("arrow")
    # After a shuffle each row comes as a chunk of its own, and one chunk cannot pass 2 GB.
    batches = [batch.combine_chunks() for batch in dataset.iter(_BATCH_ROWS)]
    return pa.concat_tables(batches) if batches else dataset[:]


def with_class_names(stored: pd.DataFrame, value: Any) -> pd.DataFrame:
    """The stored columns of `value`, with each `ClassLabel` number replaced by its name."""
    named = stored.copy(deep=False)
    for column, feature in _features(value).items():
        if not (names := _names_of(feature)):
            continue
        if _is_a(feature, "ClassLabel"):
            numbers = stored[column].fillna(_NO_LABEL).astype(int).clip(lower=_NO_LABEL)
            named[column] = pd.Categorical.from_codes(numbers, names)
        else:
            by_number = dict(enumerate(names))
            named[column] = [row and [by_number.get(n) for n in row] for row in stored[column]]
    return named


def own_copy(value: Any) -> Any:
    """Out of reach of a later `set_format`. The rows are shared, as they cannot be edited."""
    return _in_form_of(value, _as_dataset(value).with_format(**_format_of(value)))


def with_column(value: Any, name: str, cells: Any, feature: Any = None) -> Any:
    """A copy with one column replaced or added. `cells` is a list, or a lone column to move in."""
    from datasets import Features

    table, features = as_arrow(value), _features(value) | ({name: feature} if feature else {})
    if is_hugging_face(cells):
        (features[name],) = _features(cells).values()
        column = as_arrow(cells).column(0)
    elif name in features:
        numbers = {name: number for number, name in enumerate(_names_of(features[name]))}
        column = pa.array(_translated(cells, numbers), table.schema.field(name).type)
    else:
        column = pa.array(cells)
        features |= Features.from_arrow_schema(pa.schema({name: column.type}))
    columns = dict(zip(table.column_names, table.columns, strict=True)) | {name: column}
    return _rebuilt(value, pa.table(columns), features)


def named_cells(value: Any) -> list[Any]:
    """Those of a lone column, with names for classes. No label stays as it is stored."""
    return _translated(as_arrow(value).column(0).to_pylist(), dict(enumerate(class_names(value))))


def refilled(value: Any, cells: list[Any], names: list[str] | None) -> Any:
    """A lone column with these cells, and perhaps other `names` in its `ClassLabel`."""
    from datasets import ClassLabel, Sequence

    ((name, feature),) = _features(value).items()
    if names:
        label = ClassLabel(names=names)
        feature = label if _is_a(feature, "ClassLabel") else Sequence(label)
    return with_column(value, name, cells, feature)


def filtered(value: Any, kept: Mask) -> Any:
    return _rebuilt(value, as_arrow(value).filter(kept), _features(value))


def _is_a(value: Any, *names: str) -> bool:
    return any(
        kind.__name__ in names and kind.__module__.startswith("datasets.")
        for kind in type(value).__mro__
    )


def _features(value: Any) -> dict[str, Any]:
    if is_column(value):
        return {value.column_name: value.features}
    return dict(value.features) if is_dataset(value) else {}


def _names_of(feature: Any) -> list[str]:
    # Before version 4, a list of labels could be declared as [ClassLabel(...)].
    item = feature[0] if isinstance(feature, list) else getattr(feature, "feature", feature)
    return list(item.names) if _is_a(item, "ClassLabel") else []


def _translated(cells: list[Any], table: dict[Any, Any]) -> list[Any]:
    """Each of the cells is a class or a list of them."""
    if not table:
        return cells
    return [_translated(c, table) if isinstance(c, list) else table.get(c, c) for c in cells]


def _as_dataset(value: Any) -> Any:
    return value.source.select_columns(value.column_name) if is_column(value) else value


def _in_form_of(value: Any, dataset: Any) -> Any:
    from datasets import arrow_dataset

    return arrow_dataset.Column(dataset, value.column_name) if is_column(value) else dataset


def _format_of(value: Any) -> dict[str, Any]:
    dataset = _as_dataset(value)
    shows_all = dataset.format["columns"] == dataset.column_names
    return dataset.format | ({"columns": None} if shows_all else {})


def _rebuilt(value: Any, table: pa.Table, features: dict[str, Any]) -> Any:
    """Made in memory: the library's own edits draw progress bars and write cache files."""
    from datasets import Dataset, Features

    source = _as_dataset(value)
    info = source.info.copy()
    info.features = Features(features)
    # With the old fingerprint, map() could answer from the cache of the old labels.
    dataset = Dataset(table, info, source.split, fingerprint=uuid4().hex[:16])
    dataset.set_format(**_format_of(value))
    return _in_form_of(value, dataset)
