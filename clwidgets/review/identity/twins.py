"""Which of several rows with the same content a saved decision belongs to.

Twins, which share content and label, are told apart by their order. Applying corrections to the
data shifts that order, so a group is first tested for how many of its decisions it has absorbed.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from typing import NamedTuple

EXCLUDED = None


class Decided(NamedTuple):
    """A decided row as it stood among its copies. Labels are JSON texts."""

    copy: int
    copies: int
    twin: int
    twins: int
    given: str
    outcome: str | None


def match_copies(decided: list[Decided], labels: list[str]) -> list[int]:
    """For rows in the order decided, each one's place among the copies now here, or -1.

    `labels` are the labels that those copies have now.
    """
    places = defaultdict(list)
    for place, label in enumerate(labels):
        places[label].append(place)
    n_applied = _count_applied(decided, labels[: decided[0].copies])
    if n_applied == 0:
        return [
            places[row.given][row.twin] if row.twin < len(places[row.given]) else -1
            for row in decided
        ]

    wanted = [row.outcome for row in decided[:n_applied]] + [r.given for r in decided[n_applied:]]
    removed = sorted(row.copy for row in decided[:n_applied] if row.outcome is EXCLUDED)
    slots = [row.copy - bisect_left(removed, row.copy) for row in decided]
    found = [
        slot if slot < len(labels) and labels[slot] == label else -1
        for slot, label in zip(slots, wanted, strict=True)
    ]
    # The rest were shuffled. Any free copy with the right label is as good as another.
    taken = set(found)
    free = {label: (p for p in group if p not in taken) for label, group in places.items()}
    return [
        next(free[label], -1) if place < 0 and label in free else place
        for place, label in zip(found, wanted, strict=True)
    ]


def _count_applied(decided: list[Decided], labels: list[str]) -> int:
    """How many of the decisions, applied in order, give these numbers of each label; else 0."""
    now: Counter[str | None] = Counter(labels)
    expected: Counter[str | None] = Counter({row.given: row.twins for row in decided})
    known = set(expected)
    n_copies = decided[0].copies

    def fits() -> bool:
        return n_copies == len(labels) and all(
            now[label] == count if label in known else now[label] >= count
            for label, count in expected.items()
        )

    for n_applied, row in enumerate(decided):
        if fits():
            return n_applied
        expected[row.given] -= 1
        if row.outcome is EXCLUDED:
            n_copies -= 1
        else:
            expected[row.outcome] += 1
    return len(decided) if fits() else 0
