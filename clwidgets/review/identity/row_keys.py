"""The rows under review, reduced to the hashes by which the review file names them."""

from dataclasses import astuple
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.inputs.tables.named_columns import NamedColumns
from clwidgets.issues.report import Report
from clwidgets.review.columns import is_text
from clwidgets.review.identity import hashing
from clwidgets.review.identity.evidence import are_distinctive, is_telling
from clwidgets.review.identity.hashing import EXACT, LOOSE, Hashes, digest_of, hash_texts, mix
from clwidgets.review.label_codec import LabelCodec
from clwidgets.review.storage.records import ENTRY, SKETCH, Entries, Recipe, Version


class Table:
    """What does not depend on a recipe."""

    def __init__(self, report: Report, id: Any) -> None:
        index, self.columns = report.data.index, NamedColumns(report.data, id)
        self.n_rows, self.quality = len(index), report.findings.quality
        self.label_name = report.labels.name
        literal = report.labels.literal or report.labels
        self.labels = LabelCodec(literal).hash_codes(literal.codes)
        self.index = np.zeros(len(index), np.uint64)
        for level in range(index.nlevels):
            self.index = mix(self.index) + EXACT.of(index.get_level_values(level).to_series())
        self.keys = cache(lambda recipe: RowKeys(self, recipe))

    def are_distinctive(self, names: Any) -> bool:
        sample = slice(0, None, self.n_rows // 1_000 + 1)
        return are_distinctive([self.columns.take(name, sample) for name in names], self.n_rows)

    def whole(self, rows: Ints) -> Hashes:
        """A hash of each of these rows' exact values in every column."""
        total = np.zeros(len(rows), np.uint64)
        for name in self.columns.besides_label if len(rows) else ():
            total = mix(total + EXACT.of(self.columns.take(name, rows)))
        return total


class RowKeys:
    def __init__(self, table: Table, recipe: Recipe) -> None:
        self.table, self.recipe, is_old = table, recipe, recipe.format == 1
        self.ids = table.columns.ids(recipe.id_name)
        if self.ids is not None and not is_old:
            self.ids = _without_csv_space(self.ids)
        self.names = table.index if self.ids is None else EXACT.of(self.ids)
        self.content = np.zeros(table.n_rows, np.uint64)
        self.checksums: dict[str, int] = {}
        for name in filter(table.columns.has, recipe.columns):
            hashes = (EXACT if is_old else LOOSE).of(table.columns.take(name))
            self.content += mix(hashes ^ hash_texts([name]))
            tied = hashes if is_old or self.ids is None else mix(hashes + self.names)
            self.checksums[name] = hashing.one_way(int(tied.sum()) % 2**53)

        self.sketch = np.zeros(table.n_rows, SKETCH)
        is_short = is_old and recipe.id_name is not None
        self.sketch["content"] = self.content.astype(np.uint16) if is_short else self.content
        self.sketch["name"] = self.names
        if self.ids is not None:  # Masked, so that it takes the id to learn the label.
            self.sketch["label"] = table.labels + self._masks(slice(None))

    @cached_property
    def version(self) -> Version:
        table, recipe = self.table, self.recipe
        basis = "id" if self.ids is not None else "content" if recipe.columns else "position"
        keys = {"id": self.names, "content": self.content}.get(basis, numbered(table.n_rows))
        digest = digest_of([basis, recipe.id_name, recipe.columns], mix(keys) + table.labels)
        parts = [] if basis == "position" else [self.content, self.names]
        if not recipe.columns and not is_telling(table.labels):
            parts.append(LOOSE.of(pd.Series(table.quality)))  # Other data has such labels too.
        uid = digest_of([digest, astuple(recipe), table.label_name], *parts)
        sketch = self.sketch[: 0 if basis == "position" else None]
        is_distinctive, checksums = table.are_distinctive(self.checksums), self.checksums.values()
        return Version(uid, recipe, table.label_name, digest, is_distinctive, [*checksums], sketch)

    def entries(self, positions: Ints) -> Entries:
        """Entries for these rows, with the fields that identify them filled in."""
        entries = np.zeros(len(positions), ENTRY)
        entries["position"] = positions
        entries["track"] = hashing.new_tracks(self.version.uid, positions)
        for name, values in self._fields.items():
            entries[name] = values[positions]
        return entries

    def unmasked(self, labels: Any, rows: Ints) -> Any:
        """Another version's bytes for the labels of these rows, without their ids' part."""
        return (labels - self._masks(rows)).astype(np.uint8)

    def _masks(self, rows: Ints | slice) -> Any:
        return np.uint64(0) if self.recipe.format == 1 else self.names[rows] >> 32

    def count(self, keys: Ints) -> Ints:
        """How many rows have each of these keys."""
        here = pd.Series(self.content.view(np.int64))
        return here[here.isin(keys)].value_counts().reindex(keys, fill_value=0).to_numpy()

    @cached_property
    def _fields(self) -> dict[str, Any]:
        copies, twins = (pd.factorize(self.content + more)[0] for more in (0, self.table.labels))
        return {
            "key": self.content.view(np.int64),
            "name": self.names.view(np.int64),
            "copy": pd.Series(copies).groupby(copies).cumcount().to_numpy(np.int32),
            "copies": np.bincount(copies).astype(np.int32)[copies],
            "twins": np.bincount(twins).astype(np.int32)[twins],
        }


def numbered(n_rows: int) -> Hashes:
    """The names of rows under an index of 0, 1, 2."""
    return mix(np.arange(n_rows, dtype=np.uint64))


def _without_csv_space(ids: pd.Series) -> pd.Series:
    """A CSV export puts a space before an id that a spreadsheet would run."""
    if not is_text(ids) or not (is_spaced := ids.str.match(r" [=+\-@]", na=False)).any():
        return ids
    bare = ids.mask(is_spaced, ids.str[1:])
    return bare if bare.is_unique else ids
