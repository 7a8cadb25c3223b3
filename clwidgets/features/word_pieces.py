"""Count the pieces of words in texts."""

from typing import Any

from sklearn.feature_extraction.text import CountVectorizer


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
