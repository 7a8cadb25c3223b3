"""Bring the probabilities of a model with balanced weights back to the labels' own shares."""

from dataclasses import replace
from functools import partial

import numpy as np

from clwidgets.core.arrays import Floats, Mask
from clwidgets.core.joint import class_sizes
from clwidgets.core.prior_shift import least_lean, prior_factors, shift_classes, shift_tags
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.labels.target import Target
from clwidgets.wording import listed

MAX_ROWS = 20_000
MAX_VALUES = 2_000_000


def at_label_shares(
    probabilities: Probabilities, labels: Target, cross_validated: Mask | None = None
) -> tuple[Probabilities, tuple[str, ...]]:
    """The probabilities, rescaled if they lean to rare classes, and a warning if they were.

    `cross_validated` (N,) are the rows predicted, where the model was fitted to these labels.
    """
    n_classes, is_fitted = len(labels.classes), cross_validated is not None
    if labels.is_exclusive:
        sizes = class_sizes(labels.codes, n_classes)
        # Balanced weights could not lean that far, so even classes are spared the reading.
        if sizes.max() < least_lean(is_fitted) * sizes[sizes > 0].min():
            return probabilities, ()
    is_predicted = True if cross_validated is None else cross_validated
    rows = np.flatnonzero(labels.labelled & is_predicted)
    n_rows = min(len(rows), MAX_ROWS, MAX_VALUES // n_classes)
    rows = np.sort(np.random.default_rng(0).choice(rows, n_rows, replace=False))
    sample, codes = probabilities.take(rows), labels.codes[rows]
    find = partial(prior_factors, is_fitted_to_codes=is_fitted)
    if labels.is_exclusive:
        if (factors := find(sample, codes)) is None:
            return probabilities, ()
        shift, subject = shift_classes, "the rarer classes"
    else:
        pairs = zip(sample.T, codes.T.astype(int), strict=True)
        factors = np.array([_odds(find(np.column_stack([1 - p, p]), tag)) for p, tag in pairs])
        if not len(leaning := np.flatnonzero(factors != 1)):
            return probabilities, ()
        names = listed([labels.classes[tag] for tag in leaning])
        shift, subject = shift_tags, f"the rarer side of tag {names}"
    warning = (
        f"The model predicts {subject} more often than the labels do, as balanced weights or "
        "resampling make it. That would flag many sound rows, so its probabilities were rescaled "
        "to the labels' own shares."
    )
    return replace(probabilities, adjust=partial(shift, factors=factors)), (warning,)


def _odds(factors: Floats | None) -> float:
    return 1.0 if factors is None else factors[1] / factors[0]
