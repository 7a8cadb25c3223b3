"""The map of the rows, as the page receives it. The points travel as bytes."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints
from clwidgets.protocol.background import Background
from clwidgets.protocol.encoding import class_names, values_in_words
from clwidgets.protocol.review.messages import Colouring, MapColours, MapItem, MapPoints
from clwidgets.protocol.review.rows import Rows
from clwidgets.review.lists.filters import EFFECTS, effects
from clwidgets.review.lists.slices import slice_column
from clwidgets.review.session import ReviewSession

MOST_POINTS = 100_000
_MOST_VALUES, _MOST_REGIONS, _LONGEST_TEXT = 200, 300, 240
_POINTS_A_SQUARE, _GRID_SIDES = 8, (4, 48)


class RowMap:
    def __init__(self, session: ReviewSession, rows: Rows) -> None:
        self._session, self._report, self._rows = session, session.report, rows
        self._progress = 0.0
        self._placed: Background[None, Floats] = Background(self._place, kept=1)

    def points(self) -> MapPoints:
        """Only the progress, until the places have been worked out."""
        if not self._placed.ready([None]):
            return {"progress": self._progress}
        return {"progress": 1, "places": self._places[self._drawn].astype("<f4").tobytes()}

    def colours(self, by: Colouring) -> MapColours:
        listing, drawn = self._session.listing, self._drawn
        groups, names = self._groups(by)
        names_regions = by not in ("suspicion", "decision")
        named, region_names = (groups, names) if names_regions else self._groups("label")
        # The queue holds every row, and where a sampled row lies would hint at its class.
        is_lit = np.full(len(groups), listing.query.scope == "queue" or listing.is_sample)
        is_lit[listing.positions] = True
        return {
            "by": by,
            "groups": groups[drawn].astype("<i2").tobytes(),
            "lit": is_lit[drawn].tobytes(),
            "names": names,
            "regions": [
                (region_names[group], x, y)
                for group, x, y in regions(self._places[drawn], named[drawn])
            ],
        }

    def item(self, point: int) -> MapItem:
        rows, position = self._rows, int(self._drawn[point])
        columns = rows.prose[:1] or ([] if rows.has_pictures else rows.shown[:4])
        cells = zip(columns, rows.cells([position], columns, _LONGEST_TEXT)[0], strict=True)
        parts = (text if rows.prose else f"{rows.column_name(n)}: {text}" for n, text in cells)
        return {
            "position": position,
            "name": rows.name(position),
            "text": " · ".join(parts),
            "label": self._report.labels.members(self._session.store.state.codes[position]),
        }

    def inside(self, outline: list[tuple[float, float]]) -> Ints:
        """Every row within the outline, drawn or not."""
        from matplotlib.path import Path

        if len(outline) < 3:
            return np.empty(0, np.intp)
        return np.flatnonzero(Path(outline).contains_points(self._places))

    @property
    def _places(self) -> Floats:
        return self._report.places()

    @cached_property
    def _drawn(self) -> Ints:
        """Every suspect, and as many other rows at random as there is room for."""
        is_issue = self._report.findings.is_issue
        shuffled = np.random.default_rng(0).permutation(len(is_issue))
        room = max(MOST_POINTS - int(is_issue.sum()), MOST_POINTS // 2)
        # In a random order, or those drawn last would look like more than they are.
        return shuffled[is_issue[shuffled] | (np.cumsum(~is_issue[shuffled]) <= room)]

    def _place(self, _: None) -> Floats:
        def note(done: int, total: int) -> None:
            self._progress = done / total

        return self._report.places(note)

    def _groups(self, by: Colouring) -> tuple[Ints, list[str]]:
        """(N,) Each row's place among the names, or -1 for none."""
        state, listing = self._session.store.state, self._session.listing
        match by:
            case int():
                slices = slice_column(listing.columns.iloc[:, by])
                commonest = np.sort(np.argsort(-np.bincount(slices.codes))[:_MOST_VALUES])
                names = [values_in_words((value,)) for value in slices.values[commonest]]
                return pd.Index(commonest).get_indexer(slices.codes), names
            case "decision":
                return effects(self._report, state), list(EFFECTS)
            case "suspicion":
                suspicion = np.where(self._report.findings.is_issue, 0, -1)
                return np.where(state.is_decided, 1, suspicion), ["suspected", "decided"]
        codes: Any = state.codes.copy()
        if by == "suggested":
            codes[~state.is_decided] = listing.opinions.suggested[~state.is_decided]
        if self._report.is_multilabel:  # The rarest tag says most about a row.
            rarity = np.argsort(codes.sum(axis=0))
            codes = np.where(codes.any(axis=1), rarity[codes[:, rarity].argmax(axis=1)], -1)
        return np.where(state.kept, codes, -1), class_names(self._report.classes)


def regions(places: Floats, groups: Ints) -> list[tuple[int, float, float]]:
    """The group and the middle of each patch in which one group is the commonest, largest first."""
    from scipy import ndimage

    places, groups = places[groups >= 0], groups[groups >= 0]
    side = int(np.clip((len(places) / _POINTS_A_SQUARE) ** 0.5, *_GRID_SIDES))
    squares = np.ravel_multi_index(tuple((places.T * side).astype(int)), (side, side), mode="clip")
    pairs, sizes = np.unique(groups * np.int64(side**2) + squares, return_counts=True)
    commonest = np.full(side**2, -1)
    pair_groups, pair_squares = np.divmod(pairs[np.argsort(sizes, kind="stable")], side**2)
    commonest[pair_squares] = pair_groups  # The last, and so the largest, stays.
    patches = np.zeros(side**2, int)
    for group in np.unique(pair_groups[commonest[pair_squares] == pair_groups]):
        found = ndimage.label((commonest == group).reshape(side, side), np.ones((3, 3)))[0].ravel()
        patches[found > 0] = found[found > 0] + patches.max()
    table = pd.DataFrame({"group": groups, "x": places[:, 0], "y": places[:, 1]})
    is_typical = commonest[squares] == groups
    by_patch = table[is_typical].groupby(patches[squares][is_typical])
    largest = by_patch.median().loc[by_patch.size().nlargest(_MOST_REGIONS).index]
    return [(int(group), x, y) for group, x, y in largest.itertuples(index=False)]
