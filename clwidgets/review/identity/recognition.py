"""Whether this data is a later version of saved data, and whether its rows kept their names."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.review.classes.current import Classes
from clwidgets.review.identity.evidence import is_telling, keeps_counts
from clwidgets.review.identity.row_keys import RowKeys, numbered
from clwidgets.review.storage.records import EXCLUDE, Entries, Version

# The share of rows that must agree, where rows are distinctive and where they are coarse.
_SOME, _NEARLY_ALL = 0.2, 0.99


class Recognition:
    """`saved` has an entry for each decided row. This data may have the decisions applied."""

    def __init__(self, version: Version, keys: RowKeys, saved: Entries, classes: Classes) -> None:
        self.version, self._keys, self._saved, self._classes = version, keys, saved, classes
        sums = zip(version.recipe.columns, version.checksums, strict=True)
        self.steady = [name for name, total in sums if keys.checksums.get(name) == total]
        """The columns that have the same values as before, in any order."""
        placed = version.in_place if version.recipe.format >= 3 else dict.fromkeys(self.steady)
        self.in_place = [n for n in keys.in_place if placed.get(n, 0) in (None, keys.in_place[n])]
        """The columns in which each row's name has the same value as before."""
        self.named = find_unique(saved["name"].view(np.uint64), keys.names)
        own = keys.version
        self.has_same_labels = version.digest == own.digest
        is_as_named = version.uid == own.digest  # Format 1 had no other uid.
        is_as_named &= np.array_equal(version.sketch["content"], own.sketch["content"])
        self.is_identical = self.is_same = version.uid == own.uid or is_as_named
        self.follows_edits = self.is_distinctive = self.may_be_renamed = False
        self.distance = 0
        self.pairing: Ints | None = np.arange(keys.table.n_rows) if self.is_same else None
        """Where each of the version's rows is now, or -1; if ids, index or order name them."""
        if len(version.sketch) and not self.is_identical:
            self._compare(version.sketch, keys.sketch)

    def _compare(self, old: Any, new: Any) -> None:
        version, keys, saved = self.version, self._keys, self._saved
        kinds, distinct = pd.factorize(np.append(old["content"], new["content"]))
        self._old, self._new = kinds[: len(old)], kinds[len(old) :]
        before, now = (np.bincount(k, minlength=len(distinct)) for k in (self._old, self._new))
        self._is_single, self._has_grown = before[self._old] == 1, now > before
        self.distance = int(np.abs(before - now).sum())
        is_varied = version.is_distinctive or keys.version.is_distinctive
        self.is_distinctive = is_varied and self._is_single.mean() > 0.5

        by_name = find_unique(old["name"], new["name"])
        is_reset = keys.ids is None and np.array_equal(keys.names, numbered(len(new)))
        if old["name"].any() and (keys.ids is None) == (version.recipe.id_name is None):
            by_name[saved["position"]] = self.named  # These have longer hashes.
            if not (is_reset or self.is_distinctive or by_name.max() >= 0):
                return  # Two parts of one coarse table can agree in everything but their names.
        if keys.ids is not None and self._ids_vouch_for_edits(by_name, keys.ids):
            self.is_same, self.follows_edits, self.pairing = True, True, by_name
            return

        # An index of 0, 1, 2 may have been made afresh, perhaps after the exclusions were applied.
        is_kept = ~np.isin(np.arange(len(old)), saved["position"][saved["decision"] == EXCLUDE])
        by_order = np.where(is_kept, np.cumsum(is_kept) - 1, -1), np.arange(len(old))
        in_order = [np.where(rows < len(new), rows, -1) for rows in by_order]
        best = max([*in_order, by_name] if is_reset else [by_name, *in_order], key=self._agreement)
        self.pairing = best if self._agreement(best) else None
        is_renumbered = keys.ids is None and pd.Index(keys.names).isin(numbered(len(new))).all()
        self.may_be_renamed = best is by_name and is_renumbered

        shared = np.minimum(before, now).sum() / min(len(old), len(new))
        self.is_same = (
            self._is_proof(best)
            or (self.is_distinctive and shared >= 0.9)
            or (shared >= self._least_share() and keeps_counts(before, now))
        )

    def _least_share(self) -> float:
        return _SOME if self.is_distinctive else _NEARLY_ALL

    def _changes(self, rows: Ints) -> tuple[Ints, Mask, Mask]:
        """The paired positions; which have other content; and which have another saved row's."""
        paired = np.flatnonzero(rows >= 0)
        is_changed = self._old[paired] != self._new[rows[paired]]
        return paired, is_changed, is_changed & ~self._has_grown[self._new[rows[paired]]]

    def _agreement(self, rows: Ints, may_move: bool = False) -> int:
        """How many pairs have the same content; 0 if too few have, or if any row has moved."""
        paired, is_changed, is_moved = self._changes(rows)
        agrees = ~is_changed[self._is_single[paired] | (not self.is_distinctive)]
        holds = agrees.any() and agrees.mean() >= self._least_share()
        return int((~is_changed).sum()) if holds and (may_move or not is_moved.any()) else 0

    def _is_proof(self, rows: Ints, may_move: bool = False) -> bool:
        is_unique = self._is_single[rows >= 0].sum() > max(4, (rows >= 0).sum() / 2)
        is_rare = self.is_distinctive or is_unique or is_telling(self._old[rows >= 0])
        return is_rare and self._agreement(rows, may_move) > 0

    def _ids_vouch_for_edits(self, rows: Ints, ids: pd.Series) -> bool:
        """Ids such as 1, 2, 3 turn up in every table, so something else has to agree as well."""
        table, saved = self._keys.table, self._saved
        paired, is_changed, is_moved = self._changes(rows)
        is_compared = ~np.isin(paired, saved["position"][saved["label"] != saved["given"]])
        differs = is_compared & self._labels_differ(paired, rows[paired])

        def labels_tell(among: Any) -> bool:
            here = np.sort(rows[paired[is_compared & among]])
            texts = list(map(str, ids.iloc[here]))
            orders = here, here[np.lexsort((texts, list(map(len, texts))))]
            return all(is_telling(table.labels[o], (differs & among).sum()) for o in orders)

        if not len(paired) or differs[is_changed].sum() > 2 + is_compared[is_changed].sum() / 10:
            return False
        if is_moved.any() and 2 * is_moved.sum() >= is_changed.sum():
            return labels_tell(is_changed)  # Or else the rows have been numbered afresh.
        has_proof = self._is_proof(rows, True) or self._keys.are_distinctive(self.in_place)
        return has_proof or labels_tell(True)

    def _labels_differ(self, before: Ints, now: Ints) -> Mask:
        """A renamed or merged class may have another hash, so its rows need only move together."""
        keys, old = self._keys, self.version.sketch["label"][before]
        differs = old != keys.sketch["label"][now]
        if len(renamed := np.flatnonzero(self._classes.is_renamed[now])):
            old = keys.unmasked(old, now)[renamed]
            new = keys.table.labels[now[renamed]].astype(np.uint8)
            counts = np.zeros((256, 256), np.int64)
            np.add.at(counts, (old, new), 1)
            is_usual = 2 * counts > counts.sum(axis=1, keepdims=True) + 1
            differs[renamed] &= ~is_usual[old, new]
        return differs


def find_unique(wanted: Any, among: Any) -> Ints:
    """Where each wanted value is; -1 if it is missing, or repeated on either side."""
    unique = np.flatnonzero(~pd.Index(among).duplicated(keep=False))
    found = np.append(unique, -1)[pd.Index(among[unique]).get_indexer(wanted)]
    return np.where(pd.Index(wanted).duplicated(keep=False), -1, found)
