"""Notice columns of probabilities that are in another order than the classes."""

from functools import partial
from typing import Any, NoReturn

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.findings import Findings
from clwidgets.core.joint import count_pairs
from clwidgets.core.pruning import rows_by_class
from clwidgets.core.tags.noise import tag_skill
from clwidgets.errors import InputError
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.labels.target import Target

# A column that predicts its tag with this area under the ROC curve is in its place.
SKILLED = 0.8
CLASSES_TO_REPEAT = 100


def check_column_order(probabilities: Probabilities, labels: Target, findings: Findings) -> None:
    """Raise if another order fits far better, giving the `classes=` that does."""
    counted, top = findings.counts.sum(axis=1), findings.top
    if labels.format.face_value and probabilities.source.shape[1] > len(labels.classes):
        # The column that was left out as that of "?" may be some class's.
        labels = labels.format.face_value
        top = Probabilities(probabilities.source).map(partial(np.argmax, axis=1))
    elif (2 * findings.counts.diagonal() >= counted).all() and counted[findings.sizes > 0].all():
        return  # Under a swap a class loses its diagonal, so sound input needs no second look.
    classes = labels.classes
    predictions = count_pairs(labels.codes, top, len(classes))
    columns = _better_columns(predictions)
    if (columns == np.arange(len(classes))).all():
        return
    total, agreeing = predictions.sum(), predictions[np.arange(len(classes)), columns].sum()
    now, then = np.trace(predictions) / total, agreeing / total
    _refuse(f"the model agrees with {now:.0%} of labels", f"with {then:.0%}", classes, columns)


def check_tag_order(probabilities: Probabilities, tags: Target, histogram: Ints) -> None:
    """The same for lists of tags, by how each tag correlates with each column."""
    is_varied = histogram.any(axis=2).all(axis=0)
    if (tag_skill(histogram)[is_varied] >= SKILLED).all():
        return
    n_rows, n_tags = tags.labelled.sum(), len(tags.classes)
    moments = probabilities.sum(_moments, tags.codes, tags.labelled) / n_rows
    products, (mean, square, share) = moments[:-3], moments[-3:]
    spread = np.sqrt(np.outer(share - share**2, square - mean**2).clip(1e-12))
    correlations = (products - np.outer(share, mean)) / spread
    columns = _best_columns(correlations, 0.1)
    if len(moved := np.flatnonzero(columns != np.arange(n_tags))) == 0:
        return
    now, then = correlations[moved, moved].mean(), correlations[moved, columns[moved]].mean()
    if then > max(0.4, 2 * now, now + 5 / np.sqrt(n_rows)):
        as_they_stand = f"{len(moved)} of them correlate with their tags at {now:.2f}"
        _refuse(as_they_stand, f"at {then:.2f}", tags.classes, columns)


def _moments(block: Floats, codes: Mask, labelled: Mask) -> Floats:
    values, tags = block[labelled].astype(np.float64), codes[labelled].astype(np.float64)
    return np.vstack([tags.T @ values, values.sum(0), (values**2).sum(0), tags.sum(0)])


def _refuse(now: str, then: str, classes: list[Any], columns: Ints) -> NoReturn:
    as_they_stand = f"={classes}" if len(classes) <= CLASSES_TO_REPEAT else "= in sorted order"
    raise InputError(
        f"The columns of y_proba seem to be out of order: {now} as they stand, and {then} "
        f"under classes={[classes[code] for code in np.argsort(columns)]}. Pass that, or whichever "
        "order is right: a scikit-learn model has it in classes_. If the columns are in order, the "
        f"labels themselves may be swapped: pass classes{as_they_stand} to say so, and those "
        "rows will be checked as they are."
    )


def _best_columns(fits: Floats | Ints, head_start: float) -> Ints:
    """The `head_start` keeps a class in its own column when moving gains no more than that."""
    from scipy.optimize import linear_sum_assignment

    # One array of costs, since maximize=True and a sum would each make another of K × K.
    costs = np.negative(fits, dtype=np.float64)
    costs[np.diag_indices_from(costs)] -= head_start
    return linear_sum_assignment(costs)[1]


def _better_columns(predictions: Ints) -> Ints:
    """The column for each class: its own, unless an exchange among classes fits far better."""
    columns = np.arange(len(predictions))
    best = predictions.max(axis=1)
    if not ((best > 2 * predictions.diagonal()) & (3 * best > predictions.sum(axis=1))).any():
        return columns
    from scipy.sparse import csgraph, csr_matrix

    matched = _best_columns(predictions, 0.5)
    moves = csr_matrix((np.ones(len(columns)), (columns, matched)))
    _, cycle_of = csgraph.connected_components(moves)
    cycles = [members for _, members in rows_by_class(cycle_of) if len(members) > 1]
    exchanges = [*cycles, np.flatnonzero(matched != columns)]
    return matched if any(_is_far_better(predictions, e, matched) for e in exchanges) else columns


def _is_far_better(predictions: Ints, moved: Ints, matched: Ints) -> bool:
    now = predictions[moved, moved].sum()
    # Choosing the best column wins about a row for each class even on random predictions.
    then = predictions[moved, matched[moved]].sum() - len(moved)
    is_beyond_chance = then - now > 4 * np.sqrt(max(0, then + now))
    return bool(is_beyond_chance and then > 2 * now and 3 * then > predictions[moved].sum())
