"""Changes to rows that nobody has looked at: fixed first, then sampled, then perhaps applied."""

import json
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from clwidgets.core.arrays import Ints, Mask
from clwidgets.core.audit import draw_sample, error_bounds
from clwidgets.core.gain import HOPE, Tally, harm_rate, net_bounds, worth_checking
from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.labels.target import Codes, differs
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.learner import Ranking

SAMPLE_SIZE = 50
Source = Literal["model", "proposed labels"]


@dataclass(frozen=True)
class Gain:
    """The errors that some changes would remove, less those that they would make.

    A row with no label counts as an error until it has the right one.
    """

    estimate: float
    low: int
    high: int
    """With `low`, an interval that holds at least 95% of the time."""

    def __repr__(self) -> str:
        return f"about {round(self.estimate):,} errors ({self.low:,} to {self.high:,})"


@dataclass(frozen=True, eq=False)
class Draw:
    """One proposal in the log. Its rows are in the order of the draw, so the sample comes first."""

    uid: str
    number: int
    source: Source
    positions: Ints
    codes: Codes
    n_sampled: int
    request: list[Any]
    """The size and the seed that were asked for."""

    @property
    def sample(self) -> Ints:
        return self.positions[: self.n_sampled]


class Outcome(NamedTuple):
    """What a decided sample shows."""

    tally: Tally
    gain: Gain
    """Of all the changes that are still open."""
    supported: Ints
    """The places in the draw of those that may be applied."""
    supported_gain: Gain
    n_filled: int
    """How many of the supported changes give a row its first label."""
    accuracy: tuple[float, float, float] | None
    """The share of those that are right, and its 95% interval."""
    n_open: int
    more_looks: int
    """Where the sample fails but leans the right way, about how many more would settle it."""


class Proposals:
    def __init__(self, report: Report, store: DecisionStore) -> None:
        self._labels, self._store = report.labels, store
        self._draws: dict[str, Draw] = {}
        self._is_current: dict[str, bool] = {}

    def learnt_changes(
        self, ranking: Ranking, n_sampled: int = SAMPLE_SIZE
    ) -> tuple[Ints, Codes, float]:
        """The undecided rows worth changing, their labels, and the errors that may be removed."""
        labels, fixes, spoils, _ = ranking.alternatives
        rows = np.flatnonzero(~self._store.state.is_decided & (fixes > spoils))
        is_blank = ~self._labels.labelled[rows]
        changed = rows[~is_blank]
        changed = changed[worth_checking(fixes[changed], spoils[changed], n_sampled)]
        rows = np.sort(np.append(changed, rows[is_blank]))
        return rows, labels[rows], HOPE * float((fixes - spoils)[rows].sum())

    def draw(
        self, source: Source, rows: Ints, codes: Codes, size: int, seed: int | None, uid: str
    ) -> None:
        """Fix the changes that these labels make to undecided rows, and sample them."""
        is_change = self._are_changes(rows, codes) & ~self._store.state.is_decided[rows]
        places: Ints = np.flatnonzero(is_change)
        places = places[np.argsort(rows[places])]
        # A later attempt must not draw the rows next to those that the first one drew.
        seed_now = None if seed is None else seed + 1009 * self._n_attempts(self._store.revision)
        places = draw_sample(places, len(places), seed_now)
        details = {"sampled": min(size, len(places)), "request": [size, seed]}
        self._store.propose(rows[places], codes[places], uid, source, json.dumps(details))

    def extend(self, draw: Draw, size: int, uid: str) -> None:
        details = json.dumps({"sampled": min(draw.n_sampled + size, len(draw.positions))})
        self._store.propose(draw.positions[:0], draw.codes[:0], uid, draw.source, details, draw.uid)

    def latest(self) -> Draw | None:
        """This file's last proposal, unless it was undone or the data has changed since."""
        log, undone = self._store.log, self._store.log.undone()
        for number in reversed(log.proposals):
            action = log.actions[number]
            if not (action.merged or action.target or number in undone):
                return self.find(action.uid) if self._fits_data(action.uid) else None
        return None

    def repeated(
        self, size: int, seed: int | None, given: tuple[Ints, Codes] | None
    ) -> Draw | None:
        """The last proposal, if this asks for it again and only its sample has been decided."""
        draw, state = self.latest(), self._store.state
        if not draw or draw.request != [size, seed] or (draw.source == "model") != (given is None):
            return None
        if np.delete(state.holder, draw.sample).max(initial=-1) > draw.number:
            return None
        if given is None:
            return draw
        rows, codes = given
        is_open = ~state.is_decided[rows] | np.isin(rows, draw.sample)
        places = np.flatnonzero(is_open & self._are_changes(rows, codes))
        places, order = places[np.argsort(rows[places])], np.argsort(draw.positions)
        is_same = np.array_equal(rows[places], draw.positions[order])
        return draw if is_same and np.array_equal(codes[places], draw.codes[order]) else None

    def find(self, uid: str) -> Draw:
        log = self._store.log
        if uid not in log.numbers or not self._fits_data(uid):
            raise InputError(
                "The data has changed since these changes were proposed, so their sample says "
                "nothing of it. Propose them again."
            )
        number, undone = log.numbers[uid], log.undone()
        if number in undone:
            raise InputError("This proposal has been undone. Redo it, or propose again.")
        if uid not in self._draws:
            action, span = log.actions[number], log.span(number)
            codes, is_class = self._store.codec.read(log.entries["label"][span])
            rows, details = self._store.entry_positions[span], json.loads(action.details or "")
            codes[~is_class] = self._labels.codes[rows[~is_class]]
            source: Any = action.source
            self._draws[uid] = Draw(
                uid, number, source, rows, codes, details["sampled"], details["request"]
            )
        steps = [n for n in self._steps(uid) if n not in undone]
        sizes = [json.loads(log.actions[n].details or "")["sampled"] for n in steps]
        return replace(self._draws[uid], n_sampled=max(sizes))

    def applied(self, draw: Draw) -> Mask:
        """(N,) Whether each row's decision in force is one of this proposal's changes."""
        actions = enumerate(self._store.log.actions[draw.number :], draw.number)
        numbers = [
            n for n, action in actions if (action.kind, action.target) == ("decide", draw.uid)
        ]
        return np.isin(self._store.state.holder, numbers)

    def outcome(self, draw: Draw) -> Outcome | None:
        """None until each row of the sample has been decided on its own."""
        state, rows = self._store.state, draw.positions
        is_answered, is_known = state.answered()[rows], state.checked()[rows]
        if not is_answered[: draw.n_sampled].all():
            return None
        is_change, is_blank = self._are_changes(rows, draw.codes), ~self._labels.labelled[rows]
        is_judged = is_known & state.kept[rows] & state.has_label[rows]
        fixes = is_judged & ~differs(state.codes[rows], draw.codes)
        spoils = is_judged & ~differs(state.codes[rows], self._labels.codes[rows]) & ~is_blank
        is_sampled = np.arange(len(rows)) < draw.n_sampled
        is_open = is_change & ~is_sampled & (~state.is_decided | self.applied(draw))[rows]
        tail = harm_rate(self._n_attempts(self._steps(draw.uid)[-1]) + 1)

        def tally(among: Mask) -> Tally:
            kinds = fixes, spoils, is_known & ~fixes & ~spoils, ~is_known
            return Tally(int(among.sum()), *(int((k & among & is_sampled).sum()) for k in kinds))

        def gain(among: Mask) -> Gain:
            """That of all these changes, less that of the ones which can no longer be made."""
            counts, is_closed, most = tally(among), among & ~is_open, int((among & is_open).sum())
            known = int((fixes & is_closed).sum() - (spoils & is_closed).sum())
            n_unknown = int((is_closed & ~is_known).sum())
            low, high = net_bounds(counts, tail)
            least = -int((among & is_open & ~is_blank).sum())
            low = int(np.clip(low - known - n_unknown, least, most))
            high = int(np.clip(high - known + n_unknown, low, most))
            estimate = counts.estimate * most / max(1, counts.population)
            return Gain(float(np.clip(estimate, low, high)), low, high)

        # First labels cannot spoil any, so their gain must not hide the harm of other changes.
        kinds = [is_change & ~is_blank, is_change & is_blank]
        is_supported = np.any([kind & (gain(kind).low > 0) for kind in kinds], axis=0)
        filled, overall = tally(kinds[1]), tally(is_change)
        n_filled = int((is_supported & is_open & is_blank).sum())
        return Outcome(
            overall,
            gain(is_change),
            np.flatnonzero(is_supported & is_open),
            gain(is_supported),
            n_filled,
            _accuracy(filled, n_filled) if n_filled else None,
            int(is_open.sum()),
            _more_looks(overall, int(is_open.sum())),
        )

    def apply(self, draw: Draw, uid: str | None) -> Ints:
        """Returns the places in the draw of the changes that it made."""
        if (outcome := self.outcome(draw)) is None:
            n_waiting = np.count_nonzero(~self._store.state.answered()[draw.sample])
            raise InputError(
                f"{n_waiting:,} of the {draw.n_sampled:,} sampled changes are not decided yet. "
                "Decide each on its own first: a decision in bulk checks nothing."
            )
        places = outcome.supported[~self._store.state.is_decided[draw.positions[outcome.supported]]]
        if len(places):
            self._store.apply(
                draw.positions[places], draw.codes[places], uid, draw.source, draw.uid
            )
        places = places[np.argsort(draw.positions[places])]
        return places[self.applied(draw)[draw.positions[places]]]

    def _are_changes(self, rows: Ints, codes: Codes) -> Mask:
        is_blank = ~self._labels.labelled[rows] & self._labels.is_label(codes)
        return differs(codes, self._labels.codes[rows]) | is_blank

    def _fits_data(self, uid: str) -> bool:
        if uid not in self._is_current:
            self._is_current[uid] = self._store.has_same_rows_as(self._store.log.numbers[uid])
        return self._is_current[uid]

    def _steps(self, uid: str) -> list[int]:
        """The action that made a proposal, and those that enlarged its sample."""
        log = self._store.log
        return [n for n in log.proposals if uid in (log.actions[n].uid, log.actions[n].target)]

    def _n_attempts(self, before: int) -> int:
        """The samples that were looked at since changes were last applied, undone or not."""
        log, count = self._store.log, 0
        applied = [n for n, a in enumerate(log.actions[:before]) if a.kind == "decide" and a.source]
        for number in (n for n in log.proposals if max(applied, default=-1) < n < before):
            action = log.actions[number]
            first = log.span(log.numbers[action.target or action.uid]).start
            sample = log.entries["row_uid"][first:][: json.loads(action.details or "")["sampled"]]
            since = log.entries[log.span(number).stop : log.span(before).start]
            count += bool(np.isin(since["row_uid"][since["decision"] >= 0], sample).any())
        return count


def _accuracy(filled: Tally, n_open: int) -> tuple[float, float, float]:
    low, high = error_bounds(filled.population, filled.sampled, filled.fixed, filled.unknown)
    n_closed = filled.population - n_open - filled.sampled
    bounds = np.clip([low - filled.fixed - n_closed, high - filled.fixed], 0, n_open) / n_open
    return float(np.clip(filled.estimate / filled.population, *bounds)), bounds[0], bounds[1]


def _more_looks(tally: Tally, n_open: int) -> int:
    """If the rest are like the sample. It is 0 where looking at them all would be as quick."""
    lead, n_telling = tally.fixed - tally.spoilt - tally.unknown, tally.sampled - tally.neither
    if lead <= 0:
        return 0
    # A lead of three standard errors passes a second look about three times in four.
    wanted = max(9 * tally.sampled * n_telling / lead**2 - tally.sampled, SAMPLE_SIZE)
    return int(np.ceil(wanted / 10) * 10) if wanted < n_open * lead / tally.sampled else 0
