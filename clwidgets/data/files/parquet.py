"""Parquet files. The edits are made on Arrow's own table, so no other column is converted."""

from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from clwidgets.data.files.cells import as_plain, nullable_type
from clwidgets.data.files.data_file import DataFile, Edits, ReadOptions, Rewritten, name_columns
from clwidgets.errors import InputError

MAX_DEPTH = 50


class ParquetFile(DataFile):
    description = "a Parquet file"

    def _read(self, options: ReadOptions) -> pd.DataFrame:
        table = self._open().read()
        self._names = name_columns(table.column_names)
        columns = {
            name: _as_series(column)
            for name, column in zip(self._names, table, strict=True)
            if not name.startswith("__index_level_")  # pandas' name for an index that had none
        }
        return (
            pd.DataFrame(columns).set_axis(np.arange(table.num_rows) + 1)
            if columns
            else pd.DataFrame()
        )

    def _open(self) -> parquet.ParquetFile:
        return parquet.ParquetFile(pa.BufferReader(self._content))

    def rewritten(self, edits: Edits) -> Rewritten:
        table = (file := self._open()).read()
        for name, values in edits.changed.items():
            number = self._names.index(name)
            column = _with_values(table[number], self._places[values.index], values, name)
            table = table.set_column(number, table.field(number), column)
        for name, values in edits.added.items():
            whole = values.set_axis(self._places).reindex(range(table.num_rows))
            table = table.append_column(name, pa.array(whole, from_pandas=True))
        is_kept = np.ones(table.num_rows, bool)
        is_kept[self._places[~edits.kept]] = False
        codec = file.metadata.row_group(0).column(0).compression.replace("UNCOMPRESSED", "NONE")
        parquet.write_table(table.filter(is_kept), content := BytesIO(), compression=codec)
        return Rewritten(content.getvalue())


def _as_series(column: pa.ChunkedArray) -> pd.Series:
    # Within a list or a struct, pandas makes floats of whole numbers that have a gap among them.
    if column.type.num_fields and _holds_integers(column.type):
        return pd.Series(np.fromiter(column.to_pylist(), object, len(column)))
    return column.to_pandas(types_mapper=nullable_type if column.null_count else None)


def _holds_integers(kind: pa.DataType, depth: int = 0) -> bool:
    if depth > MAX_DEPTH:
        raise InputError(f"A column is nested over {MAX_DEPTH} levels deep, which is the limit.")
    inner = [_holds_integers(kind.field(n).type, depth + 1) for n in range(kind.num_fields)]
    return pa.types.is_integer(kind) or any(inner)


def _with_values(column: pa.ChunkedArray, places: Any, values: pd.Series, name: str) -> Any:
    kind, order = column.type, np.arange(len(column))
    order[places] = len(column) + np.arange(len(places))
    try:
        if pa.types.is_dictionary(kind):  # Its classes keep their order, and new ones come last.
            old = column.to_pandas()
            new = old.cat.add_categories(
                values[~values.isin(old.cat.categories)].dropna().unique().tolist()
            )
            new.iloc[places] = values.to_numpy(object)
            return pa.array(new).cast(kind)
        added = pa.array(list(map(as_plain, values)), kind)
        return pa.chunked_array([*column.chunks, added]).take(order)
    except (pa.ArrowException, OverflowError) as error:
        raise InputError(
            f"The column {name!r} is of type {kind}, which cannot hold the labels ({error}).",
            "Export to another format.",
        ) from None
