"""An estimate of the wrong labels among the rows that nobody has looked at."""

from dataclasses import dataclass, replace

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.audit import error_bounds
from clwidgets.issues.report import Report
from clwidgets.labels.target import Codes, differs
from clwidgets.review.decisions.state import State
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.learner import Ranking
from clwidgets.review.queue import ReviewQueue
from clwidgets.wording import counted

TRUSTED_SHARE = 0.5
# The number of errors found at which the learnt probabilities count for half of that share.
HALF_TRUST = 40


@dataclass(frozen=True)
class Remaining:
    """How many wrong labels are left among the rows that nobody has looked at."""

    estimate: float
    low: int
    high: int
    """Without a spot check there is no upper bound, so this is the number of those rows."""
    sample_size: int = 0
    """The rows of the spot check behind a 95% interval; 0 for a rough estimate."""
    false_alarms: int = 0
    """The suspects that proved right, if so many that there may be nothing to find."""

    @property
    def is_rough(self) -> bool:
        return self.sample_size == 0

    def __repr__(self) -> str:
        if not self.is_rough:
            return (
                f"About {self.estimate:,.0f} wrong labels remain: {self.low:,} to {self.high:,} "
                f"(95% interval from a spot check of {self.sample_size:,} rows)"
            )
        if self.high == 0:
            return "No wrong labels remain unchecked: every label has been looked at"
        unchecked = counted(self.high, "unchecked row")
        if self.false_alarms:
            return (
                f"There may be nothing to find: all {self.false_alarms:,} checked suspects "
                f"proved right. To bound the errors among {unchecked}, run spot_check()."
            )
        known = (
            f"Of {unchecked}, probably {self.low:,} or more have a wrong label."
            if self.low
            else f"It is not known yet how many of {unchecked} have a wrong label, if any."
        )
        return (
            f"{known} A model cannot see the errors that it has learnt, so only a random sample "
            "can give an upper bound: run spot_check()."
        )


@dataclass(frozen=True)
class _SpotCheck:
    uid: str
    sample: Ints
    population: Mask
    codes: Ints
    """The labels as they stood at the draw."""


class ErrorsLeft:
    def __init__(self, report: Report, store: DecisionStore, queue: ReviewQueue) -> None:
        self._report, self._store, self._queue = report, store, queue
        self._spot_checks: dict[str, _SpotCheck] = {}

    def unchecked(self, state: State | None = None) -> Mask:
        """Every label that nobody has looked at, whether the data or a bulk decision gave it."""
        state = state or self._store.state
        return state.has_label & state.kept & ~state.checked()

    def latest_sample(self) -> Ints:
        checks = self._checks()
        return checks[-1].sample if checks else np.empty(0, np.intp)

    def latest_draw(self) -> str | None:
        checks = self._checks()
        return checks[-1].uid if checks else None

    def remaining(self, ranking: Ranking) -> Remaining:
        checks = self._checks()
        while checks and self._store.state.awaits_check(checks[-1].sample).any():
            checks.pop()
        return self._from_sample(_pooled(checks), ranking) if checks else self._rough(ranking)

    def _checks(self) -> list[_SpotCheck]:
        """A sample speaks only for the version of the data that it was drawn from."""
        store, undone = self._store, self._store.log.undone()
        draws = [
            number
            for number, action in enumerate(store.log.actions)
            if action.kind == "spot_check" and not action.merged and number not in undone
        ]
        for number in draws:
            uid = store.log.actions[number].uid
            if uid not in self._spot_checks and store.is_unchanged_since(number):
                then = store.state_before(number)
                sample = store.positions_of(number)
                self._spot_checks[uid] = _SpotCheck(uid, sample, self.unchecked(then), then.codes)
        uids = (store.log.actions[number].uid for number in draws)
        return [self._spot_checks[uid] for uid in uids if uid in self._spot_checks]

    def _chances(self, ranking: Ranking) -> Floats:
        """(N,) That the label which each row has now is wrong; NaN where there is no telling."""
        state, probability = self._store.state, ranking.probability.copy()
        changed = state.changed
        probability[changed] = 1 - probability[changed]
        if len(filled := changed[~self._report.labels.labelled[changed]]):
            chance = self._report.probabilities.at(filled).map(_chance_of, state.codes[filled])
            probability[filled] = 1 - chance
        return probability

    def _rough(self, ranking: Ranking) -> Remaining:
        state, unchecked, probability = self._store.state, self.unchecked(), self._chances(ranking)
        n_rows, scored = int(unchecked.sum()), unchecked & ~np.isnan(probability)
        # Unscored rows are taken to be like the others.
        estimate = n_rows * probability[scored].mean() if scored.any() else 0.0

        # Decisions vouch for the rows that resemble those decided, and only as they find errors.
        n_found = int(state.was_error[self._queue.reviewed_singly()].sum())
        trust = (
            TRUSTED_SHARE
            * n_found
            / (n_found + HALF_TRUST)
            * self._queue.is_tested(ranking.taught_by)
        )
        least = trust * (probability[scored & self._report.labels.labelled] ** 2).sum()
        return Remaining(float(estimate), int(least), n_rows, 0, self._queue.false_alarms)

    def _from_sample(self, check: _SpotCheck, ranking: Ranking) -> Remaining:
        """Bound the errors at the draw, then allow for everything that has been decided since.

        A row may be excluded for a wrong label or for another reason, so the bounds allow for both.
        """
        state = self._store.state
        is_checked, is_unchecked = state.checked(), self.unchecked()
        is_overruled = state.overrules(check.codes) & check.population
        is_judged = is_checked & state.kept
        n_rows, n_sampled = int(check.population.sum()), len(check.sample)
        n_wrong = int((is_overruled & is_judged)[check.sample].sum())
        low, high = error_bounds(n_rows, n_sampled, n_wrong, int((~is_judged)[check.sample].sum()))

        n_fixed = int((is_overruled & is_judged).sum())
        # A change that nobody looked at may have mended an error, or made one.
        is_new = is_unchecked & (is_overruled | ~check.population)
        high = int(np.clip(high - n_fixed + is_new.sum(), 0, is_unchecked.sum()))
        low = int(np.clip(low - is_overruled.sum(), 0, high))

        is_error = is_overruled & is_checked
        estimate = n_rows * is_error[check.sample].sum() / max(1, is_checked[check.sample].sum())
        mended = np.nan_to_num(ranking.probability[is_overruled & ~is_checked], nan=0.5)
        made = np.nan_to_num(self._chances(ranking)[is_new], nan=0.5)
        estimate += made.sum() - mended.sum() - is_error.sum()
        return Remaining(float(np.clip(estimate, low, high)), low, high, n_sampled)


def _chance_of(block: Floats, codes: Codes) -> Floats:
    """The model's probability for each row's class, or for all its tags."""
    if codes.ndim == 1:
        return block[np.arange(len(codes)), codes]
    return np.where(codes, block, 1 - block).prod(axis=1)


def _pooled(checks: list[_SpotCheck]) -> _SpotCheck:
    """The last check. One drawn from just the rows that the one before left extends that one."""
    pooled = checks[-1]
    for earlier in reversed(checks[:-1]):
        left = earlier.population.copy()
        left[earlier.sample] = False
        is_untouched = not differs(earlier.codes[left], pooled.codes[left]).any()
        if not (np.array_equal(left, pooled.population) and is_untouched):
            break
        pooled = replace(earlier, sample=np.append(earlier.sample, pooled.sample))
    return pooled
