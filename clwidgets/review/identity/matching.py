"""Find the rows of one saved version in this data."""

from collections import Counter, defaultdict
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.review.classes.current import Classes
from clwidgets.review.identity.evidence import is_telling
from clwidgets.review.identity.exact_values import could_be_respelt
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
        self._part_look_alikes()
        if self.is_same:
            is_bare = (self.verdicts == Verdict.EDITED) & (keys.ids is None)
            self.rows[is_bare & ~self._have_something_in_common(self.rows)] = -1
            self._by_correction()
        else:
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

    def _part_look_alikes(self) -> None:
        """A row that has "N/A" is not the one that had "None", though a file makes gaps of both."""
        spelling = self._keys.spelling[self.rows]
        is_other = (self.rows >= 0) & ~could_be_respelt(self._saved["spelling"], spelling)
        is_other &= ~((self.verdicts == Verdict.BY_NAME) & self.follows_edits)
        self.verdicts[is_other] = Verdict.EDITED
        self.rows[is_other & (self.rows != self.named)] = -1

    def _by_correction(self) -> None:
        """A row that has taken on its correction may have a new code for its label as well."""
        saved = self._saved
        is_open = np.isin(self.verdicts, (Verdict.EDITED, Verdict.ABSENT))
        if (is_open := is_open & (saved["label"] != saved["given"])).any():
            rows = self._by_likeness()
            fits = is_open & (rows >= 0) & (self._labels[rows] == saved["label"])
            fits &= self._is_free[rows] & ~np.isin(rows, self.rows[~is_open])
            self.verdicts[fits], self.rows[fits] = Verdict.BY_CONTENT, rows[fits]

    def _by_likeness(self) -> Ints:
        """The one row that has each saved row's features, if those are distinctive; or -1."""
        keys, likeness = self._keys, self._saved["likeness"]
        if not (likeness.any() and keys.are_distinctive(self.version.recipe.features)):
            return np.full(len(likeness), -1)
        return np.where(likeness == 0, -1, find_unique(likeness, keys.likeness.view(np.int64)))

    def _have_something_in_common(self, rows: Ints) -> Mask:
        """Whether each of these rows has more of its saved row than a number or an index label."""
        keys, saved = self._keys, self._saved
        agrees = saved["key"] == keys.content[rows].view(np.int64)
        agrees |= (saved["likeness"] != 0) & (saved["likeness"] == keys.likeness[rows].view("i8"))
        is_open = (rows >= 0) & ~agrees & (rows == self.named)
        if is_open.any() and self.in_place:
            columns = list(map(keys.hashes, self.in_place))
            if keys.are_distinctive(self.in_place) or any(map(is_telling, columns)):
                # Sorting afresh may have moved a row among neighbours that have the same values.
                is_tied = np.pad(np.all([each[1:] == each[:-1] for each in columns], axis=0), 1)
                agrees |= is_open & ~is_tied[rows] & ~is_tied[rows + 1]
        return agrees & (rows >= 0)

    def _offer_candidates(self) -> None:
        """Nothing shows that this is the same data, so nothing is applied."""
        keys, named, recipe = self._keys, self.named, self.version.recipe
        is_steady = self.has_same_labels or 2 * len(self.steady) >= len(recipe.columns) > 0
        do_labels_fit, is_unlikely = self._compare_labels()
        has_columns = 2 * len(keys.checksums) >= len(recipe.columns)
        self.is_alike = is_steady or (do_labels_fit and is_unlikely and has_columns)

        is_offered = self._have_something_in_common(named)
        # With no X a row has nothing but its place, and older formats kept no checksums in place.
        is_old = recipe.format < 3 and is_steady and is_telling(keys.table.labels)
        is_offered |= do_labels_fit and (is_old or (self.has_same_labels and not recipe.columns))
        if keys.ids is not None:
            self.rows = np.where(named >= 0, named, self.rows)
        self.rows = np.where(self.rows < 0, self._by_likeness(), self.rows)
        self.rows = np.where((self.rows < 0) & is_offered, named, self.rows)
        self.verdicts[:] = np.where(self.rows >= 0, Verdict.UNPROVEN, Verdict.OTHER_DATA)

    def _compare_labels(self) -> tuple[bool, bool]:
        """Whether the rows under the saved names have the saved labels, and not by mere luck."""
        saved, labels = self._saved, self._labels[self.named]
        fits = ((labels == saved["given"]) | (labels == saved["label"]))[self.named >= 0]
        chance = pd.Series(self._labels).value_counts(normalize=True).reindex(saved["given"]).mean()
        is_unlikely = len(fits) > 2 and chance ** len(fits) < 0.2
        return (~fits).sum() <= len(fits) * (1 - chance) / 10, is_unlikely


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
