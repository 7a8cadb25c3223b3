"""An unfitted scikit-learn transformer for each kind of tidy features."""

from operator import methodcaller
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer, make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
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

from clwidgets.core.arrays import Floats
from clwidgets.features.roles import Role
from clwidgets.features.word_pieces import PieceCounter
from clwidgets.features.words import WORD, lower_opening, opening

MAX_TERMS = 30_000
MAX_CODE_LENGTH = 16
MAX_PIXELS, MAX_CHANNELS = 1024, 4


def for_numbers() -> Any:
    """Standardised, with far values drawn in. A gap is the median, and a mark in another column."""
    return make_pipeline(
        # The robust scaler leaves alone a column that is nearly constant, whatever its unit.
        StandardScaler(with_mean=False),
        RobustScaler(quantile_range=(5, 95), unit_variance=True),
        FunctionTransformer(_draw_in),
        SimpleImputer(strategy="constant", add_indicator=True, keep_empty_features=True),
    )


def for_images() -> Any:
    """The pixels keep their common scale, so that noise in a blank border stays small."""
    return make_pipeline(FunctionTransformer(_thumbnails), StandardScaler(with_std=False))


def for_sparse(sample: Any) -> Any:
    """A column that nearly every row fills is a number; the rest are treated as counts of words.

    Those are put on one scale only if some value dwarfs the others.
    """
    is_number = sample.getnnz(axis=0) > 0.9 * sample.shape[0]
    sizes = np.abs(sample.data[(sample.data != 0) & ~is_number[sample.indices]])
    is_uneven = len(sizes) and sizes.max() > 100 * np.median(sizes)
    numbers = make_pipeline(FunctionTransformer(methodcaller("toarray")), for_numbers())
    words = make_pipeline(MaxAbsScaler() if is_uneven else "passthrough", Normalizer())
    parts = [("number", numbers, is_number), ("text", words, ~is_number)]
    return ColumnTransformer(parts, sparse_threshold=1)


def for_table(sample: pd.DataFrame, roles: dict[str, Role]) -> Any:
    """Text comes last, and stays sparse: skrub's TableVectorizer would make it dense."""
    # By name, so that the order of the columns does not change the trees' random choices.
    names = sorted(roles, key=lambda name: name.strip().casefold())
    numbers, dates, categories, texts = (
        [name for name in names if roles[name] == role]
        for role in ("number", "date", "category", "text")
    )
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False, dtype=np.float32)
    parts = [("number", for_numbers(), numbers), ("category", one_hot, categories)]
    if dates:
        from skrub import DatetimeEncoder

        each = [(DatetimeEncoder(add_weekday=True), name) for name in dates]
        parts.append(("date", make_pipeline(make_column_transformer(*each), for_numbers()), dates))
    if terms := [(tfidf, name) for name in texts for tfidf in _vectorizers(sample[name])]:
        words = make_column_transformer(*terms, sparse_threshold=1)
        parts.append(("text", make_pipeline(words, Normalizer()), texts))
    return ColumnTransformer(parts, sparse_threshold=1)


def _draw_in(values: Floats) -> Floats:
    """Nearly unchanged within two standard deviations, and logarithmic beyond."""
    return 2 * np.arcsinh(values / 2)


def _vectorizers(texts: pd.Series) -> list[Any]:
    """TF-IDF of words, word pairs and pieces of words. In a short code, case counts too."""
    shared = {"max_features": MAX_TERMS, "dtype": np.float32, "min_df": 2}
    is_code = texts.str.len().quantile(0.9) <= MAX_CODE_LENGTH
    prepare, lengths = (opening, (1, 3)) if is_code else (lower_opening, (3, 4))
    words = {"preprocessor": lower_opening, "token_pattern": WORD, "ngram_range": (1, 2)}
    pieces = {"preprocessor": prepare, "analyzer": "char_wb", "ngram_range": lengths}
    return [
        make_pipeline(counter, TfidfTransformer(sublinear_tf=True))
        for counter in (CountVectorizer(**shared, **words), PieceCounter(**shared, **pieces))
        if _share_a_term(texts, counter.build_analyzer())
    ]


def _share_a_term(texts: pd.Series, analyze: Any) -> bool:
    """Where no two texts do, there is nothing to learn, and a vectorizer refuses to be fitted."""
    seen: set[str] = set()
    for terms in map(analyze, texts):
        if not seen.isdisjoint(terms):
            return True
        seen.update(terms)
    return False


def _thumbnails(images: Any) -> Floats:
    """Channels are never pooled, whether they come first or last."""
    sides = [axis for axis in range(1, images.ndim) if images.shape[axis] > MAX_CHANNELS]
    step = int(np.ceil((images[0].size / MAX_PIXELS) ** (1 / max(1, len(sides)))))
    pixels = np.nan_to_num(images)
    for axis in sides:
        starts = np.arange(0, pixels.shape[axis], step)
        pixels = np.add.reduceat(pixels, starts, axis, dtype=np.float32) / step
    return pixels.reshape(len(pixels), -1)
