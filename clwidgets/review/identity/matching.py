"""Find the row of this data that each saved entry is about."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.review.identity.content import Content
from clwidgets.review.identity.hashing import Hashes
from clwidgets.review.identity.twins import EXCLUDED, Decided, match_copies
from clwidgets.review.label_codec import LabelCodec, differs
from clwidgets.review.storage.log import EXCLUDE, Log, last_of_each
from clwidgets.review.storage.records import Entries, Link, Source

NO_ROW = -1
LABEL_CHANGED = -2
CLASS_GONE = -3


class Matcher:
    def __init__(self, content: Content, codec: LabelCodec, given: Any) -> None:
        self._content, self._codec, self._given = content, codec, given

    def positions(self, log: Log, own: Source) -> Ints:
        """A position for each entry of the log, or a negative reason why it has none."""
        positions = log.entries["position"].copy()
        is_foreign = ~log.is_from(own)
        if not is_foreign.any():
            return positions
        for source in log.sources.values():
            if source.uid != own.uid:
                chosen = log.is_from(source)
                positions[chosen] = self._match_source(log, source, log.entries[chosen])
        self._drop_relabelled(log.entries, positions)
        return positions

    def new_links(self, log: Log, positions: Ints) -> list[Link]:
        """The ids of rows that were decided without them, so that they can follow the id too."""
        name = self._content.id_name
        ids = self._content.ids(name)
        if name is None or ids is None:
            return []
        links: set[Link] = set()
        for source in log.sources.values():
            if source.id_name != name:
                chosen = log.is_from(source) & (positions >= 0)
                old, keys = log.entries["position"][chosen], ids[positions[chosen]].view(np.int64)
                links.update(
                    (source.uid, p, name, key)
                    for p, key in zip(old.tolist(), keys.tolist(), strict=True)
                )
        linked = {link[:3] for link in log.links}
        return sorted(link for link in links if link[:3] not in linked)

    def _match_source(self, log: Log, source: Source, entries: Entries) -> Ints:
        """Match each of the source's rows once, as its last decision left it."""
        is_standing = log.standing()[entries["action"]]
        by_standing = np.argsort(is_standing, kind="stable")
        lasts = by_standing[last_of_each(entries["position"][by_standing])]
        rows = entries[lasts]
        is_excluded = log.decisions()[rows["action"]] == EXCLUDE
        outcomes = np.where(is_excluded, np.array(EXCLUDED), rows["label"])
        outcomes = np.where(is_standing[lasts], outcomes, rows["given"])

        keys = self._content.keys_like(source)
        found = np.full(len(source.sketch), NO_ROW)
        if keys is not None:
            found[rows["position"]] = self._match_rows(rows, outcomes, keys)
        self._follow_links(log, source, found)
        return found[entries["position"]]

    def _match_rows(self, rows: Entries, outcomes: Any, keys: Hashes) -> Ints:
        wanted = rows["key"].view(np.uint64)
        candidates = np.flatnonzero(pd.Index(keys).isin(wanted))
        candidates = candidates[np.argsort(keys[candidates], kind="stable")]
        starts, ends = (np.searchsorted(keys[candidates], wanted, s) for s in ("left", "right"))
        is_alone = (ends - starts == 1) & (rows["copies"] == 1)
        found = np.full(len(rows), NO_ROW)
        found[is_alone] = candidates[starts[is_alone]]

        crowded = np.flatnonzero(~is_alone & (ends > starts))
        if len(crowded):
            labels = self._codec.write(self._given[candidates]).tolist()
            decided = self._as_decided(rows[crowded], outcomes[crowded])
            for start, members in pd.Series(crowded).groupby(starts[crowded]).indices.items():
                end = ends[crowded[members[0]]]
                places = np.array(match_copies([decided[m] for m in members], labels[start:end]))
                found[crowded[members]] = np.where(places < 0, NO_ROW, candidates[start + places])
        return found

    def _as_decided(self, rows: Entries, outcomes: Any) -> list[Decided]:
        is_kept = pd.notna(outcomes)
        given = self._respelt(rows["given"])
        outcomes = np.where(
            is_kept, self._respelt(np.where(is_kept, outcomes, given)), np.array(EXCLUDED)
        )
        places = (rows[name].tolist() for name in ("copy", "copies", "twin", "twins"))
        return list(map(Decided, *places, given, outcomes))

    def _respelt(self, texts: Any) -> Any:
        """Saved labels as this data writes them, so that they can be compared as text."""
        codes, is_known = self._codec.read(texts)
        return np.where(is_known, self._codec.write(codes), texts)

    def _follow_links(self, log: Log, source: Source, found: Ints) -> None:
        by_name: dict[str, list[tuple[int, int]]] = {}
        for uid, position, name, key in log.links:
            if uid == source.uid:
                by_name.setdefault(name, []).append((position, key))
        for name, links in by_name.items():
            if (ids := self._content.ids(name)) is not None:
                positions, keys = np.array(links).T
                found[positions] = pd.Index(ids.view(np.int64)).get_indexer(keys)

    def _drop_relabelled(self, entries: Entries, positions: Ints) -> None:
        """Leave alone a row that has since been given a label that no decision here knows of."""
        matched = np.flatnonzero(positions >= 0)
        rows = positions[matched]
        is_familiar = np.zeros(len(self._given), bool)
        for field in ("given", "label"):
            codes, is_known = self._codec.read(entries[field][matched])
            is_familiar[rows[is_known & ~differs(codes, self._given[rows])]] = True
        positions[matched[~is_known]] = CLASS_GONE
        positions[matched[~is_familiar[rows]]] = LABEL_CHANGED
