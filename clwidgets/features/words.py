"""How a text is cut up. In a script that needs no spaces, those that it has change nothing."""

import re
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import make_pipeline

from clwidgets.data.profile import UNSPACED

MAX_CHARACTERS = 2000
MAX_TERMS = 30_000
MAX_CODE_LENGTH = 16
# Each character of those scripts counts as a word.
WORD = rf"[{UNSPACED}]|[^\W{UNSPACED}]{{2,}}"
_IDLE_SPACE = re.compile(rf"(?<=[{UNSPACED}])\s+|\s+(?=[{UNSPACED}])")


class PieceCounter(CountVectorizer):
    """For `analyzer="char_wb"`: the same counts, but each distinct word is cut up only once."""

    def transform(self, raw_documents: Any) -> Any:
        prepare = self.build_preprocessor()
        # The empty word has no pieces, and spares blank texts an empty vocabulary.
        words = CountVectorizer(
            analyzer=lambda text: ["", *prepare(text).split()], dtype=self.dtype
        )
        counts = words.fit_transform(raw_documents)
        return (counts @ super().transform(words.get_feature_names_out())).sorted_indices()


def vectorizers(texts: pd.Series) -> list[Any]:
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


def opening(text: str) -> str:
    text = text[:MAX_CHARACTERS]
    return text if text.isascii() else _IDLE_SPACE.sub("", text)


def lower_opening(text: str) -> str:
    return opening(text).lower()


def _share_a_term(texts: pd.Series, analyze: Any) -> bool:
    """Where no two texts do, there is nothing to learn, and a vectorizer refuses to be fitted."""
    seen: set[str] = set()
    for terms in map(analyze, texts):
        if not seen.isdisjoint(terms):
            return True
        seen.update(terms)
    return False
