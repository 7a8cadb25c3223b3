"""Labels and probabilities as a scorer takes them: two matrices, checked block by block."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.data.alignment import shared_index
from clwidgets.data.containers import is_sparse
from clwidgets.errors import InputError
from clwidgets.inputs.predictions.reading import VALUE_TOLERANCE, as_numbers, describe_bad_rows
from clwidgets.wording import listed


def read_tag_matrices(labels: Any, pred_probs: Any) -> tuple[Any, Floats]:
    """Check the shapes. Where both are frames of the same tags, match their columns by name."""
    if isinstance(pred_probs, list):
        pred_probs = as_numbers(pred_probs)
    shared_index(labels=labels, pred_probs=pred_probs)
    are_frames = isinstance(labels, pd.DataFrame) and isinstance(pred_probs, pd.DataFrame)
    if are_frames and set(labels.columns) == set(pred_probs.columns):
        pred_probs = pred_probs[labels.columns]
    labels, pred_probs = as_matrix(labels, "labels"), as_matrix(pred_probs, "pred_probs")
    if labels.shape != pred_probs.shape:
        raise InputError(
            f"labels and pred_probs must have the same shape, not {labels.shape} and "
            f"{pred_probs.shape}."
        )
    return labels, pred_probs


def as_matrix(values: Any, name: str) -> Any:
    try:
        matrix = values.toarray() if is_sparse(values) else np.asarray(values)
        matrix = matrix if matrix.dtype.kind in "fiub" else matrix.astype(np.float64)
    except (TypeError, ValueError):
        raise InputError(
            f"{name} must be a matrix of numbers, rows by tags. "
            "For lists of tag names, use clw.find_issues."
        ) from None
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"{name} must be rows by tags, but its shape is {matrix.shape}.")
    return matrix


def as_mask(labels: Any) -> Mask:
    tags = labels == 1
    if np.count_nonzero(labels != 0) > np.count_nonzero(tags):
        strays = np.unique(labels[~tags & (labels != 0)])
        raise InputError(f"labels must hold only 0 and 1, but it holds {listed(strays, 3)}.")
    return tags


def read_tag_block(block: Floats, labels: Any, rows: Ints, strict: bool) -> tuple[Floats, Mask]:
    if not strict:
        return block, labels != 0
    if block.min() >= 0 and block.max() <= 1:
        return block, as_mask(labels)
    is_bad = ~(np.abs(block - 0.5) <= 0.5 + VALUE_TOLERANCE).all(axis=1)
    if is_bad.any():
        where = f"row {listed(rows[is_bad])}"
        raise InputError(describe_bad_rows(block[is_bad], where).replace("y_proba", "pred_probs"))
    return block.clip(0, 1), as_mask(labels)
