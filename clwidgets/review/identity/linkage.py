"""Where each row that a log follows is in this data, by the best evidence of any version."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.labels.target import Target
from clwidgets.review.classes.changes import ClassHistory
from clwidgets.review.classes.current import Classes
from clwidgets.review.classes.keys import find_keys
from clwidgets.review.identity.matching import FOUND, GONE, Verdict, VersionMatch, find_unique
from clwidgets.review.identity.row_keys import Table
from clwidgets.review.storage.log import Log, last_of_each
from clwidgets.review.storage.records import EXCLUDE, FORMAT, UNDECIDED, Recipe, Version


class Linkage:
    """For each row uid in the log: a verdict, and its row in this data, its candidate or -1.

    A row keeps its uid through every version of the data.
    """

    def __init__(self, log: Log, table: Table, classes: Classes) -> None:
        self._table, self._entries, self.classes = table, log.entries, classes
        self._of_entry, self.uids = pd.factorize(log.entries["row_uid"])
        actions, n_uids = log.entries["action"], len(self.uids)
        kinds = np.where(log.stands(actions), log.field("kind", actions), "undone")
        decided, noted = self._last(kinds == "decide"), self._last(kinds == "note")
        self.latest = np.where(decided >= 0, decided, noted)
        """The entry of each uid's last decision, or else of its last note; or -1."""
        self._decisions = np.append(log.entries["decision"], UNDECIDED)[decided]
        self.verdicts, self.rows = np.full(n_uids, Verdict.OTHER_DATA), np.full(n_uids, -1)
        self._ranks = np.full(n_uids, np.iinfo(np.int64).max)
        self.matches: list[VersionMatch] = []
        self.classless_rows = np.full(n_uids, -1)
        """The row of each uid that is withheld because its label is no class; or -1."""

        self._versions = np.where(log.rests_on_undone_adoption(), "", log.field("version", actions))
        self._formats = np.zeros(n_uids, int)
        for version in sorted(log.versions.values(), key=lambda v: v.recipe.format)[::-1]:
            anchors = self._last(self._versions == version.uid)
            if not _is_foreign(version, table) and (self._ranks[anchors >= 0] >= 0).any():
                self._consult(version, anchors)
        if n_uids:
            self._withhold_the_doubtful(np.isin(kinds, ("decide", "adopt")))
        self.is_found = np.isin(self.verdicts, FOUND)
        self.is_gone = np.isin(self.verdicts, GONE) & (self._decisions == EXCLUDE)
        self.positions = np.where(self.is_found, self.rows, -1)[self._of_entry]
        self.is_overruled = self._find_overruled(log, kinds == "decide")
        """Whether a label that is no class has given way to a later decision on its row."""

    def likeliest_rows(self) -> tuple[Ints, bool]:
        """Each entry's row, candidate or -1; or else a guess from the index, and False."""
        if (self.rows >= 0).any():
            return self.rows[self._of_entry], True
        names, places = np.unique(self._entries["name"].view(np.uint64), return_inverse=True)
        return find_unique(names, self._table.index)[places], False

    def are_in(self, version: Version) -> Mask:
        return self._last(self._versions == version.uid) >= 0

    def recipe(self) -> Recipe:
        """Keeping to the file's columns means that one added later, say a score, never counts."""
        table, columns = self._table, self._table.columns
        same = [m for m in self.matches if m.is_same and not m.version.is_excerpt]
        same.sort(key=lambda m: (-m.version.recipe.format, not m.is_identical))
        if not same:
            return table.new_recipe(columns.besides_label, columns.id_name)
        old = table.keys_like(same[0].version)
        id_name = (
            old.id_name if columns.id_name is None and old.ids is not None else columns.id_name
        )
        if old.recipe.format < FORMAT or not 0 < len(old.sources) == len(old.recipe.columns):
            return table.new_recipe(columns.besides_label, id_name)
        kept, precise, features = (
            tuple(old.sources[name] for name in names if name != id_name)
            for names in (old.recipe.columns, old.recipe.precise, old.recipe.features)
        )
        return Recipe(kept, id_name, FORMAT, precise, features)

    def _last(self, among: Mask) -> Ints:
        lasts = np.full(len(self.uids), -1)
        np.maximum.at(lasts, self._of_entry[among], np.flatnonzero(among))
        return lasts

    def _consult(self, version: Version, anchors: Ints) -> None:
        respell, keys = self.classes.codec.respell, self._table.keys_like(version)
        links = np.flatnonzero(anchors >= 0)
        links = links[np.argsort(self.latest[links], kind="stable")]
        entries, last = self._entries[anchors[links]], self._entries[self.latest[links]]
        entries["decision"], entries["given"] = self._decisions[links], respell(entries["given"])
        is_changed = (last["label"] != last["given"]) & (entries["decision"] != UNDECIDED)
        entries["label"] = np.where(is_changed, respell(last["label"]), entries["given"])
        is_here = entries["position"] >= 0
        saved = entries[is_here][last_of_each(entries["position"][is_here])]
        self.matches.append(match := VersionMatch(version, keys, saved, self.classes))

        places = pd.Index(saved["position"]).get_indexer(entries["position"])
        verdicts = np.append(match.verdicts, Verdict.OTHER_DATA)[places]
        if match.is_same and not is_here.all():
            has_no_new_copy = keys.count(entries["key"]) <= entries["copies"]
            verdicts[~is_here & has_no_new_copy] = Verdict.STILL_GONE
        # Among equals, the version most like this data has the say.
        ranks = np.where(match.is_identical, -1, verdicts // 10 * 2**40 + match.distance)
        # An older format takes look-alikes for a row, so it has no say once a newer one has had.
        is_better = (ranks < self._ranks[links]) & (self._formats[links] <= version.recipe.format)
        if match.is_same:
            np.maximum.at(self._formats, links[is_here], version.recipe.format)
        better, rows = links[is_better], np.append(match.rows, -1)[places][is_better]
        self.verdicts[better], self.rows[better] = verdicts[is_better], rows
        self._ranks[better] = ranks[is_better]

    def _withhold_the_doubtful(self, is_firm: Mask) -> None:
        codec, labels = self.classes.codec, self.classes.label_texts
        # Another version's decision on the same copy may have been about its twin.
        rows = np.where(np.isin(self.verdicts, FOUND), self.rows, -1)
        is_shared = pd.Series(self._ranks).groupby(rows).transform("nunique").to_numpy() > 1
        self.verdicts[is_shared & (self.verdicts == Verdict.AMONG_COPIES)] = Verdict.WHICH_COPY
        entries = codec.reread(self._entries, rows[self._of_entry])
        # A row may since have been given a label that no decision here knows of.
        firm, at = entries[is_firm], rows[self._of_entry[is_firm]]
        fits = [codec.respell(firm[name]) == labels[at] for name in ("given", "label")]
        is_strange = (rows >= 0) & ~np.isin(rows, at[np.any(fits, axis=0)])
        is_strange &= not self._table.has_consensus
        self.verdicts[is_strange & (self._decisions >= 0)] = Verdict.LABEL_CHANGED
        is_void = ~codec.read(entries["label"][self.latest])[1] & (self.rows >= 0)
        is_void &= ~np.isin(self._decisions, (UNDECIDED, EXCLUDE))
        self.verdicts[is_void], self.rows[is_void] = Verdict.CLASS_GONE, -1
        self.classless_rows[is_void] = rows[is_void]

    def _find_overruled(self, log: Log, is_decision: Mask) -> Mask:
        is_overruled = np.zeros(len(self.uids), bool)
        classless = np.flatnonzero(self.classless_rows >= 0)
        is_rival = is_decision & np.isin(self.positions, self.classless_rows[classless])
        rivals, rows = self._entries[["action", "seen"]][is_rival], self.positions[is_rival]
        for link in classless[np.isin(self.classless_rows[classless], rows)]:
            action = self._entries["action"][self.latest[link]]
            on_its_row = rivals[rows == self.classless_rows[link]].tolist()
            is_overruled[link] = any(log.overrules(n, seen, action) for n, seen in on_its_row)
        return is_overruled


def follow(log: Log, table: Table, labels: Target) -> Linkage:
    """The log's rows in this data, under the reading of its `labels` that fits them best."""
    foreign = {uid for uid, version in log.versions.items() if _is_foreign(version, table)}
    linkage = _under_best_reading(log, table, labels, ClassHistory(log, foreign))
    # As with a decision, a change of classes needs evidence that it was made on this data.
    related = {match.version.uid for match in linkage.matches if match.is_same}
    related |= set(log.field("version", log.entries["action"][linkage.positions >= 0]))
    changes = linkage.classes.history.standing()
    if strays := [
        change for change in changes if log.actions[change.number].version not in related
    ]:
        unrelated = {log.actions[change.number].version for change in strays}
        linkage = _under_best_reading(log, table, labels, ClassHistory(log, foreign | unrelated))
        for change in strays:
            linkage.classes.warn(change, "it was made on other data.")
    return linkage


def _under_best_reading(log: Log, table: Table, labels: Target, history: ClassHistory) -> Linkage:
    @cache
    def under(*keys: Any) -> Linkage:
        return Linkage(log, table, Classes(labels, list(keys), log, history))

    return under(*find_keys(labels, log, history, lambda keys: under(*keys).likeliest_rows()))


def _is_foreign(version: Version, table: Table) -> bool:
    """What was done to another column of the same table is about something else."""
    name = version.label_name
    return name in table.columns.besides_label and name != table.label_name
