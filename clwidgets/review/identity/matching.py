"""Find the rows of one saved version in this data."""

from collections import Counter, defaultdict
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.review.classes.today import Classes
from clwidgets.review.identity.recognition import Recognition, find_unique
from clwidgets.review.identity.row_keys import RowKeys
from clwidgets.review.storage.records import EXCLUDE, Entries, Version


class Verdict(IntEnum):
    """The tens rank the evidence: names, then content, then its absence, then none."""

    BY_NAME, ONLY_ITS_COPIES = 0, 10
    BY_CONTENT, AMONG_COPIES, STILL_GONE, EDITED, WHICH_COPY = range(20, 25)
    ABSENT, UNPROVEN, OTHER_DATA, LABEL_CHANGED, CLASS_GONE = range(30, 80, 10)


FOUND = (Verdict.BY_NAME, Verdict.BY_CONTENT, Verdict.AMONG_COPIES)
GONE = (Verdict.ONLY_ITS_COPIES, Verdict.STILL_GONE, Verdict.ABSENT)


class VersionMatch(Recognition):
    """For each saved row a verdict, and its row here, its candidate or -1."""

    def __init__(self, version: Version, keys: RowKeys, saved: Entries, classes: Classes) -> None:
        super().__init__(version, keys, saved, classes)
        self.verdicts, self.rows = np.full(len(saved), Verdict.ABSENT), np.full(len(saved), -1)
        self.is_alike = self.is_same
        self._labels, self._is_free = classes.label_texts, np.ones(keys.table.n_rows, bool)
        if self.is_identical:
            self.verdicts[:], self.rows = Verdict.BY_NAME, saved["position"]
            return
        if self.is_same and self.pairing is not None:
            self._by_name(self.pairing)
        self._by_content()
        if not self.is_same:
            self._offer_candidates()

    def _by_name(self, pairing: Ints) -> None:
        positions, is_excluded = self._saved["position"], self._saved["decision"] == EXCLUDE
        is_sure = (pairing >= 0) & (self._old == self._new[pairing])
        # A new row takes the id after the last, which an excluded row may have held.
        is_last = is_sure.any() and positions > np.flatnonzero(is_sure)[-1]
        if self.follows_edits:
            is_sure = pairing >= 0
            is_sure[positions[is_excluded & is_last]] = False
        self.rows, self._is_free[pairing[is_sure]] = pairing[positions], False
        self.verdicts[self.rows >= 0] = Verdict.EDITED
        self.verdicts[is_sure[positions]] = Verdict.BY_NAME

    def _by_content(self) -> None:
        keys, saved, content = self._keys, self._saved, self._keys.content.view(np.int64)
        is_open = (self.rows < 0) & np.isin(saved["key"], content[content != 0])
        # Where names hold, a copy under a new name is a new row; if rare, it may be the old one.
        repeated = keys.names[pd.Index(keys.names).duplicated()].view(np.int64)
        may_apply = np.isin(saved["name"], repeated) | self._is_free.all() | self.may_be_renamed
        self.verdicts[is_open] = Verdict.ONLY_ITS_COPIES
        is_open &= may_apply | (self.is_distinctive and keys.ids is None)
        rows = find_unique(saved["key"], content)
        is_alone = is_open & (rows >= 0) & (saved["copies"] == 1) & self._is_free[rows] & may_apply
        self.verdicts[is_alone], self.rows[is_alone] = Verdict.BY_CONTENT, rows[is_alone]

        crowded = np.flatnonzero(is_open & ~is_alone)
        alike = np.flatnonzero(pd.Index(content).isin(saved["key"][crowded]) & self._is_free)
        groups, whole = _group(content[alike]), keys.table.whole(alike)
        for key, members in _group(saved["key"][crowded]).items():
            if (group := groups.get(key)) is not None:
                asked, copies = crowded[members], alike[group]
                are_alike = may_apply[asked].all() and len(set(whole[group])) == 1
                merged = set(self._labels[copies[self._classes.is_merged[copies]]])
                wanted = are_alike and _labels_of(saved[asked], self._labels[copies], merged)
                self.verdicts[asked] = Verdict.AMONG_COPIES if wanted else Verdict.WHICH_COPY
                self._share_out(asked, copies, wanted or saved["given"][asked])

    def _share_out(self, asked: Ints, copies: Ints, wanted: Any) -> None:
        """Give each a copy with the label wanted: in its old place if it can, as order may hold."""
        saved, spare = self._saved[asked], defaultdict(list)
        in_place = copies[saved["copy"] % len(copies)]
        fits = (self._labels[in_place] == np.array(wanted)) & (saved["copy"] < len(copies))
        for row in np.setdiff1d(copies, in_place[fits])[::-1]:
            spare[self._labels[row]].append(row)
        self.rows[asked] = in_place
        for n in np.flatnonzero(~fits):
            self.rows[asked[n]] = (spare[wanted[n]] or spare[saved["label"][n]] or [-1]).pop()

    def _offer_candidates(self) -> None:
        """Apply nothing. The index offers a row only if the labels there are the saved ones."""
        saved, named, columns = self._saved, self.named, self.version.recipe.columns
        labels = self._labels[named]
        fits = ((labels == saved["given"]) | (labels == saved["label"]))[named >= 0]
        is_steady = 2 * len(self.steady) >= len(columns) > 0
        is_steady |= self._keys.version.digest == self.version.digest
        has_columns = 2 * len(self._keys.checksums) >= len(columns)
        chance = pd.Series(self._labels).value_counts(normalize=True).reindex(saved["given"]).mean()
        is_unlikely = len(fits) > 2 and chance ** len(fits) < 0.2
        do_labels_fit = (is_steady or is_unlikely) and (~fits).sum() <= len(fits) * (
            1 - chance
        ) / 10
        self.is_alike = is_steady or (do_labels_fit and has_columns)
        is_offered = self._keys.ids is not None or (
            do_labels_fit and self.is_alike and self.rows < 0
        )
        self.rows = np.where(is_offered & (named >= 0), named, self.rows)
        self.verdicts[:] = np.where(self.rows >= 0, Verdict.UNPROVEN, Verdict.OTHER_DATA)


def _labels_of(saved: Entries, labels: Any, merged: set[str]) -> list[str] | None:
    """The labels that the saved copies have now, if none is missing and `labels` leave no doubt.

    A `merged` label may be on more copies than were counted before the merge.
    """
    given, now = saved["given"].tolist(), Counter(labels)
    twins, n_new = dict(saved[["given", "twins"]].tolist()), len(labels) - saved["copies"].max()

    def fits(wanted: list[str]) -> bool:
        expected = Counter(twins) + Counter(wanted) - Counter(given)
        n_more = sum(now[label] - expected[label] for label in twins.keys() - merged)
        return expected <= now and n_more <= n_new

    fitting = list(filter(fits, (saved["label"].tolist(), given)))
    return fitting[0] if fitting and Counter(fitting[0]) == Counter(fitting[-1]) else None


def _group(keys: Ints) -> dict[Any, Any]:
    return pd.Series(keys).groupby(keys).indices
