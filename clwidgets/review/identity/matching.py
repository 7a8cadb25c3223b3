"""Whether this data is a later version of saved data, and where the rows of that one are now."""

from collections import Counter, defaultdict
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.review.classes.current import Classes
from clwidgets.review.identity.evidence import is_beyond_chance, is_telling, keeps_counts
from clwidgets.review.identity.exact_values import could_be_respelt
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
            n_moved = (differs & among).sum()
            if table.has_consensus and is_beyond_chance(table.labels[here], n_moved):
                n_moved = 0
            return all(is_telling(table.labels[o], n_moved) for o in orders)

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
