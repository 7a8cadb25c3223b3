"""The rows under review, reduced to the hashes by which the review file names them."""

from collections.abc import Iterable
from functools import cache, cached_property
from itertools import combinations, islice
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.data.named_columns import NamedColumns, item_ids
from clwidgets.data.profile import holds_strings
from clwidgets.issues.report import Report
from clwidgets.review.classes.codec import class_hashes, label_hashes
from clwidgets.review.identity import exact_values, hashing
from clwidgets.review.identity.evidence import are_distinctive, is_beyond_guessing, is_telling
from clwidgets.review.identity.exact_values import PRECISE_VALUES, VALUES, is_precise
from clwidgets.review.identity.hashing import EXACT, LOOSE, Hashes, digest_of, hash_texts, mix
from clwidgets.review.storage.records import ENTRY, SKETCH, Entries, Recipe, Version

_SAMPLE_ROWS, _PROBES = 1_000, 200
_MOST_RENAMINGS = 50

Renamed = tuple[tuple[str, str], ...]
"""Pairs of a recipe's name for a column, and this data's."""


class Table:
    """What does not depend on a recipe."""

    def __init__(self, report: Report, id: Any) -> None:
        if report.votes and id is None:
            id = item_ids(report.data)
        index, self.columns = report.data.index, NamedColumns(report.data, id)
        self.has_consensus = bool(report.votes and report.votes.give_labels)
        """Whether the labels may move as more votes arrive."""
        self.n_rows, self.quality = len(index), report.findings.quality
        self.label_name = report.labels.name
        labels = report.labels.format.face_value or report.labels
        self.labels = label_hashes(class_hashes(labels.classes), labels.codes)
        self.index = np.zeros(len(index), np.uint64)
        for level in range(index.nlevels):
            self.index = mix(self.index) + EXACT.of(index.get_level_values(level).to_series())
        self._keys = cache(lambda recipe, renamed: RowKeys(self, recipe, renamed))
        self._renamed: dict[str, Renamed] = {}
        self._sample = slice(0, None, self.n_rows // _SAMPLE_ROWS + 1)

    def keys(self, recipe: Recipe) -> "RowKeys":
        return self._keys(recipe, ())

    def keys_like(self, version: Version) -> "RowKeys":
        """Hashed as that version's rows were, whatever its columns are called here."""
        if version.uid not in self._renamed:
            self._renamed[version.uid] = self._find_renamed(version)
        return self._keys(version.recipe, self._renamed[version.uid])

    def new_recipe(self, names: Iterable[str], id_name: str | None) -> Recipe:
        samples = {n: self.columns.content(n, self._sample) for n in names if n != id_name}
        precise = [name for name, sample in samples.items() if is_precise(sample)]
        # Less those whose last digits a spreadsheet or a narrower type would cut.
        features = [n for n in self.columns.features if n in samples and n not in precise]
        features = [name for name in features if samples[name].dtype.kind not in "mM"]
        # The hash of one number would give it away.
        is_one_number = len(features) == 1 and samples[features[0]].dtype.kind in "biuf"
        is_part = len(features) < len(samples) and not is_one_number
        return Recipe(tuple(samples), id_name, precise=(*precise,), features=(*features,) * is_part)

    def are_distinctive(self, names: Any) -> bool:
        return are_distinctive([self.columns.content(n, self._sample) for n in names], self.n_rows)

    def are_new_since(self, version: Version) -> Mask:
        """The rows beyond as many as that version had with their id, or else with their content."""
        keys = self.keys_like(version)
        if not len(version.sketch):
            return np.zeros(self.n_rows, bool)
        field = "content" if keys.ids is None else "name"
        now = pd.Series(keys.sketch[field])
        n_before = pd.Series(version.sketch[field]).value_counts().reindex(now, fill_value=0)
        return now.groupby(now).cumcount().to_numpy() >= n_before.to_numpy()

    def whole(self, rows: Ints) -> Hashes:
        """A hash of each of these rows' exact values in every column."""
        total = np.zeros(len(rows), np.uint64)
        for name in self.columns.besides_label if len(rows) else ():
            total = mix(total + EXACT.of(self.columns.content(name, rows)))
        return total

    def hashes(self, recipe: Recipe, name: str, source: str, rows: Any = slice(None)) -> Hashes:
        """Those of this data's column `source`, which stands for the recipe's `name`."""
        if recipe.format < 3:
            return (EXACT if recipe.format == 1 else LOOSE).of(self.columns.take(source, rows))
        hasher = PRECISE_VALUES if name in recipe.precise else VALUES
        return hasher.of(self.columns.content(source, rows))

    def _find_renamed(self, version: Version) -> Renamed:
        """Try the new columns in place of those that are gone. The rows' hashes are the proof."""
        recipe, columns = version.recipe, self.columns
        of_id: Renamed = ()
        if recipe.id_name and columns.id_name and columns.ids(recipe.id_name) is None:
            of_id = ((recipe.id_name, columns.id_name),)
        gone = [name for name in recipe.columns if not columns.has(name)]
        known = {*recipe.columns, recipe.id_name}
        new = [name for name in columns.besides_label if name not in known]
        if not 0 < len(gone) <= len(new):
            return of_id
        rows = slice(0, None, self.n_rows // _PROBES + 1)
        term = cache(lambda name, source: _term(self.hashes(recipe, name, source, rows), name))

        def share_found(sources: tuple[str, ...]) -> float:
            names = dict(zip(gone, sources, strict=True))
            total = sum(term(name, names.get(name, name)) for name in recipe.columns)
            return pd.Index(_sketched(recipe, _sealed(recipe, total))).isin(saved).mean()

        saved = np.unique(version.sketch["content"])
        best = max(islice(combinations(new, len(gone)), _MOST_RENAMINGS), key=share_found)
        return (*of_id, *zip(gone, best, strict=True)) if share_found(best) else of_id


class RowKeys:
    def __init__(self, table: Table, recipe: Recipe, renamed: Renamed) -> None:
        self.table, self.recipe, is_current = table, recipe, recipe.format >= 3
        here = {name: name for name in (*recipe.columns, recipe.id_name or "")} | dict(renamed)
        self.sources = {n: here[n] for n in recipe.columns if table.columns.has(here[n])}
        """This data's name for each of the recipe's columns that it has."""
        self.id_name = None if recipe.id_name is None else here[recipe.id_name]
        self.ids = table.columns.ids(self.id_name)
        if self.ids is not None and recipe.format > 1:
            self.ids = _without_csv_space(self.ids)
        self.names = table.index if self.ids is None else EXACT.of(self.ids)
        content, features = np.zeros((2, table.n_rows), np.uint64)
        self.checksums: dict[str, int] = {}
        self.in_place: dict[str, int] = {}
        """Checksums that hold only while each value stays under its row's name."""
        for name, source in self.sources.items():
            hashes = table.hashes(recipe, name, source)
            content += (term := _term(hashes, name))
            if name in recipe.features:
                features += term
            self._add_checksums(name, hashes)
        self.content, self.likeness = _sealed(recipe, content), _sealed(recipe, features)
        self.sketch = np.zeros(table.n_rows, SKETCH)
        self.sketch["content"], self.sketch["name"] = _sketched(recipe, self.content), self.names
        if self.ids is not None:  # Masked, so that it takes the id to learn the label.
            self.sketch["label"] = table.labels + self._masks(slice(None))
        self.spelling = self._spelling() if is_current else np.zeros(table.n_rows, np.int64)

    @cached_property
    def version(self) -> Version:
        table, recipe = self.table, self.recipe
        basis = "id" if self.ids is not None else "content" if recipe.columns else "position"
        keys = {"id": self.names, "content": self.content}.get(basis, numbered(table.n_rows))
        digest = digest_of([basis, recipe.id_name, recipe.columns], mix(keys) + table.labels)
        parts = [] if basis == "position" else [self.content + self.spelling.view("u8"), self.names]
        if not recipe.columns and not is_telling(table.labels):
            parts.append(LOOSE.of(pd.Series(table.quality)))  # Other data has such labels too.
        return Version(
            digest_of([digest, recipe.as_hashed, table.label_name], *parts),
            recipe,
            table.label_name,
            digest,
            table.are_distinctive(self.sources.values()),
            [*self.checksums.values()],
            self.sketch[: 0 if basis == "position" else None],
            self.in_place,
        )

    def entries(self, positions: Ints) -> Entries:
        """Entries for these rows, with the fields that identify them filled in."""
        entries = np.zeros(len(positions), ENTRY)
        entries["position"] = positions
        entries["row_uid"] = hashing.new_row_uids(self.version.uid, positions)
        for name, values in self._fields.items():
            entries[name] = values[positions]
        return entries

    def hashes(self, name: str) -> Hashes:
        return self.table.hashes(self.recipe, name, self.sources[name])

    def are_distinctive(self, names: Iterable[str]) -> bool:
        return self.table.are_distinctive([self.sources[n] for n in names if n in self.sources])

    def unmasked(self, labels: Any, rows: Ints) -> Any:
        """Another version's bytes for the labels of these rows, without their ids' part."""
        return (labels - self._masks(rows)).astype(np.uint8)

    def count(self, keys: Ints) -> Ints:
        """How many rows have each of these keys."""
        here = pd.Series(self.content.view(np.int64))
        return here[here.isin(keys)].value_counts().reindex(keys, fill_value=0).to_numpy()

    def _add_checksums(self, name: str, hashes: Hashes) -> None:
        plain, tied = (
            hashing.one_way(int(each.sum()) % 2**53) for each in (hashes, mix(hashes + self.names))
        )
        self.checksums[name] = tied if self.recipe.format == 2 and self.ids is not None else plain
        if self.recipe.format < 3:
            self.in_place = self.checksums if self.ids is not None else {}
        elif is_beyond_guessing(hashes[:_SAMPLE_ROWS]):
            self.in_place[name] = tied

    def _spelling(self) -> Ints:
        totals = np.zeros((exact_values.N_SPELLINGS, self.table.n_rows), np.uint64)
        for name, source in self.sources.items():
            if (spelt := exact_values.spellings(self.table.columns.content(source))) is not None:
                totals += mix(spelt * (hash_texts([name]) | np.uint64(1)))
        return exact_values.pack_spellings(totals, self.content)

    def _masks(self, rows: Ints | slice) -> Any:
        return np.uint64(0) if self.recipe.format == 1 else self.names[rows] >> 32

    @cached_property
    def _fields(self) -> dict[str, Any]:
        copies, twins = (pd.factorize(self.content + more)[0] for more in (0, self.table.labels))
        is_shared = pd.Index(self.likeness).duplicated(keep=False)
        return {
            "key": self.content.view(np.int64),
            "name": self.names.view(np.int64),
            "copy": pd.Series(copies).groupby(copies).cumcount().to_numpy(np.int32),
            "copies": np.bincount(copies).astype(np.int32)[copies],
            "twins": np.bincount(twins).astype(np.int32)[twins],
            "spelling": self.spelling,
            "likeness": np.where(is_shared, 0, self.likeness.view(np.int64)),
        }


def numbered(n_rows: int) -> Hashes:
    """The names of rows under an index of 0, 1, 2."""
    return mix(np.arange(n_rows, dtype=np.uint64))


def _term(hashes: Hashes, name: str) -> Hashes:
    return mix(hashes ^ hash_texts([name]))


def _sealed(recipe: Recipe, total: Any) -> Hashes:
    return total if recipe.format < 3 else hashing.seal(total)


def _sketched(recipe: Recipe, content: Hashes) -> Any:
    is_short = recipe.format == 1 and recipe.id_name is not None
    return content.astype(np.uint16 if is_short else np.uint32).astype(np.uint32)


def _without_csv_space(ids: pd.Series) -> pd.Series:
    """A CSV export puts a space before an id that a spreadsheet would run."""
    if not holds_strings(ids) or not (is_spaced := ids.str.match(r" [=+\-@]", na=False)).any():
        return ids
    bare = ids.mask(is_spaced, ids.str[1:])
    return bare if bare.is_unique else ids
