"""Whether a class's probability tells its rows from others. If not, it may be no class at all."""

from math import hypot
from typing import NamedTuple

import numpy as np

from clwidgets.core.arrays import Floats, Ints
from clwidgets.core.joint import class_sizes, class_thresholds

LEAST_SKILL, GOOD_SKILL = 0.1, 0.15
STANDARD_ERRORS = 2.8


class Separation(NamedTuple):
    skill: float
    """The area under the ROC curve, less the half that chance gives."""
    error: float
    """Its standard error."""

    @property
    def is_clear(self) -> bool:
        return self.skill > max(LEAST_SKILL, STANDARD_ERRORS * self.error)

    def far_exceeds(self, other: "Separation") -> bool:
        is_surely_good = self.skill - 2 * self.error > GOOD_SKILL
        return is_surely_good and self.skill - other.skill > 2 * hypot(self.error, other.error)


def separation(own: Floats, others: Floats) -> Separation:
    """From a class's probability on its own rows and on some others."""
    from scipy.stats import rankdata

    if not (len(own) and len(others)):
        return Separation(0, np.inf)
    n_rows = len(own) + len(others)
    high, low = np.split(rankdata(np.append(own, others)) / n_rows, [len(own)])
    variance = (high.var() * len(high) + low.var() * len(low)) / max(1, n_rows - 2)
    error = np.sqrt(variance * (1 / len(high) + 1 / len(low)))
    return Separation(float(high.mean() - low.mean()), float(error))


def nearest_class(values: Floats, codes: Ints, n_classes: int) -> int:
    """The class whose rows surely have the highest values. Rows coded -1 are in none."""
    means, sizes = class_thresholds(values, codes, n_classes), class_sizes(codes, n_classes)
    # Drawn toward zero, so that a class of a row or two does not win by luck.
    return int(np.argmax(np.nan_to_num(means * sizes / (sizes + 5), nan=-1)))
