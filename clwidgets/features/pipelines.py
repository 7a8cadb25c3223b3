"""Tables, texts, arrays, images and sparse matrices as one matrix of numbers.

Each gives the matrix, and how many of its columns, from the first, are not words. The scales,
categories and words are learnt from some rows, and an unseen category or word adds nothing.
"""

import warnings
from operator import methodcaller
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.compose import ColumnTransformer, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    Normalizer,
    OneHotEncoder,
    RobustScaler,
    StandardScaler,
)

from clwidgets.core.arrays import Floats, Ints
from clwidgets.data.containers import take_rows
from clwidgets.data.profile import MAX_CATEGORIES, ColumnProfile, Kind, tidy_table
from clwidgets.features.words import encode_texts

MAX_DENSE_COLUMNS = 300
SAMPLE_ROWS = 20_000
BLOCK_VALUES = 1 << 24
MAX_PIXELS, MAX_CHANNELS = 1024, 4


def encode_columns(profiles: list[ColumnProfile], rows: Ints, n_rows: int) -> tuple[Any, int]:
    """Images are passed over: they take an encoder. Text comes last, and stays sparse."""
    # By name, so that the order of the columns does not change the learners' random choices.
    profiles = sorted(profiles, key=lambda each: str(each.name).strip().casefold())
    words = encode_texts([each for each in profiles if each.kind == "text"], _sampled(rows))
    if not (others := [each for each in profiles if each.kind not in ("text", "image")]):
        return np.zeros((n_rows, 1), np.float32) if words is None else words, 0
    # A country or an agent is also a category, which trees can combine with the other columns.
    others += [each for each in profiles if each.kind == "text" and each.n_distinct < n_rows / 20]
    table = tidy_table(others, n_rows)
    table = table.fillna({name: "" for name, dtype in table.dtypes.items() if dtype.kind == "O"})
    kinds = dict(zip(table, (each.kind for each in others for _ in each.parts), strict=True))
    dense, n_dense = _encode(_for_table(kinds), _sample(table, rows), table)
    if words is None:
        return dense, n_dense
    return sparse.hstack([sparse.csr_matrix(dense[:, :n_dense]), words], "csr"), n_dense


def encode_array(array: Any, rows: Ints) -> tuple[Any, int]:
    if is_wide_and_sparse(array):
        matrix = sparse.csr_matrix(array, dtype=np.float32)
        sample = _sample(matrix, rows)
        return _encode(_for_sparse(sample), sample, matrix)
    array = array.toarray() if sparse.issparse(array) else array
    # The pixels keep their common scale, so that noise in a blank border stays small.
    pixels = make_pipeline(FunctionTransformer(thumbnails), StandardScaler(with_std=False))
    return _encode(pixels if array.ndim > 2 else _for_numbers(), _sample(array, rows), array)


def is_wide_and_sparse(matrix: Any) -> bool:
    """Whether its columns are treated as words are."""
    return sparse.issparse(matrix) and matrix.shape[1] > MAX_DENSE_COLUMNS


def thumbnails(images: Any) -> Floats:
    """Channels are never pooled, whether they come first or last."""
    sides = [axis for axis in range(1, images.ndim) if images.shape[axis] > MAX_CHANNELS]
    step = int(np.ceil((images[0].size / MAX_PIXELS) ** (1 / max(1, len(sides)))))
    pixels = np.nan_to_num(images)
    for axis in sides:
        starts = np.arange(0, pixels.shape[axis], step)
        pixels = np.add.reduceat(pixels, starts, axis, dtype=np.float32) / step
    return pixels.reshape(len(pixels), -1)


def _sampled(rows: Ints) -> Ints:
    return np.sort(np.random.default_rng(0).permutation(rows)[:SAMPLE_ROWS])


def _sample(features: Any, rows: Ints) -> Any:
    return take_rows(features, _sampled(rows))


def _encode(pipeline: Any, sample: Any, features: Any) -> tuple[Any, int]:
    """In blocks, since each step of a pipeline copies its input."""
    n_rows = features.shape[0]
    step = SAMPLE_ROWS if sparse.issparse(features) else BLOCK_VALUES // features[:1].size + 1
    with config_context(transform_output="default"), warnings.catch_warnings():
        # The scalers warn of a column that is all gaps, which ends as zeros.
        warnings.simplefilter("ignore", RuntimeWarning)
        blocks = [pipeline.fit_transform(sample).astype(np.float32)]
        if sample.shape[0] < n_rows:
            parts = (features[start : start + step] for start in range(0, n_rows, step))
            blocks = [pipeline.transform(part).astype(np.float32) for part in parts]
    matrix = sparse.vstack(blocks, "csr") if sparse.issparse(blocks[0]) else np.vstack(blocks)
    spans = getattr(pipeline, "output_indices_", {"number": slice(matrix.shape[1])})
    n_dense = max(span.stop for kind, span in spans.items() if kind != "text")
    return matrix if matrix.shape[1] else np.zeros((n_rows, 1), np.float32), n_dense


def _for_numbers() -> Any:
    """Standardised, with far values drawn in. A gap is the median, and a mark in another column."""
    return make_pipeline(
        # The robust scaler leaves alone a column that is nearly constant, whatever its unit.
        StandardScaler(with_mean=False),
        RobustScaler(quantile_range=(5, 95), unit_variance=True),
        # Nearly unchanged within two standard deviations, and logarithmic beyond.
        FunctionTransformer(lambda values: 2 * np.arcsinh(values / 2)),
        SimpleImputer(strategy="constant", add_indicator=True, keep_empty_features=True),
    )


def _for_sparse(sample: Any) -> Any:
    """A column that nearly every row fills is a number; the rest are treated as counts of words.

    Those are put on one scale only if some value dwarfs the others.
    """
    is_number = sample.getnnz(axis=0) > 0.9 * sample.shape[0]
    sizes = np.abs(sample.data[(sample.data != 0) & ~is_number[sample.indices]])
    is_uneven = len(sizes) and sizes.max() > 100 * np.median(sizes)
    numbers = make_pipeline(FunctionTransformer(methodcaller("toarray")), _for_numbers())
    words = make_pipeline(MaxAbsScaler() if is_uneven else "passthrough", Normalizer())
    parts = [("number", numbers, is_number), ("text", words, ~is_number)]
    return ColumnTransformer(parts, sparse_threshold=1)


def _for_table(kinds: dict[str, Kind]) -> Any:
    numbers, dates, categories = (
        [name for name, kind in kinds.items() if kind in each]
        for each in (["number", "vector"], ["date"], ["category", "text"])
    )
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False, dtype=np.float32)
    one_hot.set_params(max_categories=MAX_CATEGORIES + 2)
    parts = [("number", _for_numbers(), numbers), ("category", one_hot, categories)]
    if dates:
        from skrub import DatetimeEncoder

        each = [(DatetimeEncoder(add_weekday=True), name) for name in dates]
        parts.append(("date", make_pipeline(make_column_transformer(*each), _for_numbers()), dates))
    return ColumnTransformer(parts)
