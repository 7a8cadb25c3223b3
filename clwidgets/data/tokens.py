"""A column of texts, cut into words once for the model and for the search for copies.

Arrow cuts the texts at their spaces. Python then reads each distinct token once, however often it
occurs, and the rest is arithmetic on whole arrays.
"""

import re
import unicodedata
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and the Chinese characters, which need no spaces.
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
# Of a long text, so many characters are read from each end, since many may open alike.
END_CHARACTERS = 1500
_IDLE_SPACE = rf"[\s\pZ]+([{UNSPACED}])[\s\pZ]*|([{UNSPACED}])[\s\pZ]+"
# The vowel signs of India's scripts and of Arabic and Hebrew are no letters to Python.
_SIGNS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_NOT_OF_A_WORD = re.compile(rf"[^\w\n{_SIGNS}{UNSPACED}]+")
_UNSPACED = re.compile(f"([{UNSPACED}])")


class Sequences(NamedTuple):
    """Lists of different lengths, end to end."""

    codes: Ints
    """Each entry's place in some vocabulary."""
    starts: Ints
    """(N + 1,) Where each list starts, and last where they end."""

    @property
    def owners(self) -> Ints:
        """For each entry, the list that it is in."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    def where(self, is_kept: Any) -> "Sequences":
        return Sequences(self.codes[is_kept], np.searchsorted(np.flatnonzero(is_kept), self.starts))

    def at(self, lists: Ints) -> "Sequences":
        lengths = np.diff(self.starts)[lists]
        starts = np.append(0, np.cumsum(lengths))
        places = np.repeat(self.starts[lists] - starts[:-1], lengths) + np.arange(starts[-1])
        return Sequences(self.codes[places], starts)

    def expanded(self, meanings: "Sequences") -> "Sequences":
        """With each code replaced by that list of the `meanings`."""
        codes, starts = meanings.at(self.codes)
        return Sequences(codes, starts[self.starts])

    def counts(self, n_codes: int) -> Any:
        """(N, n_codes) A CSC matrix."""
        from scipy import sparse

        entries = np.ones(len(self.codes), np.float32), self.codes, self.starts
        # Turning it over brings repeats together, in less time than a sort takes.
        by_code = sparse.csr_matrix(entries, (len(self.starts) - 1, n_codes)).tocsc()
        by_code.sum_duplicates()
        return by_code


class Tokens(NamedTuple):
    """Each vocabulary is an Arrow array."""

    tokens: Sequences
    """What stands between spaces, as it was typed."""
    token_vocabulary: Any
    words: Sequences
    """With no case or punctuation. Each character of a script that needs no spaces is one."""
    word_vocabulary: Any


def tokenise(texts: pd.Series) -> Tokens:
    """In a script that needs no spaces, those that a text has change nothing."""
    import pyarrow as pa
    import pyarrow.compute as pc

    end, cells = END_CHARACTERS, texts.fillna("").tolist()
    ends = [text if len(text) <= 2 * end else f"{text[:end]} {text[-end:]}" for text in cells]
    column = pa.array(ends, pa.large_string())
    if not all(map(str.isascii, ends)):
        column = pc.replace_substring_regex(column, _IDLE_SPACE, r"\1\2")
    tokens, token_vocabulary = _split(column)
    of_tokens, word_vocabulary = _split(pa.array(_spaced(token_vocabulary), pa.large_string()))
    return Tokens(tokens, token_vocabulary, tokens.expanded(of_tokens), word_vocabulary)


def _split(texts: Any) -> tuple[Sequences, Any]:
    import pyarrow.compute as pc

    lists = pc.utf8_split_whitespace(texts)
    codes = pc.dictionary_encode(parts := lists.flatten())
    found = Sequences(codes.indices.to_numpy(), lists.offsets.to_numpy())
    return found.where(pc.binary_length(parts).to_numpy() > 0), codes.dictionary


def _spaced(tokens: Any) -> list[str]:
    """Each token's words, with spaces between them. As one string, they take one call a step."""
    lines = "\n".join(tokens.to_numpy(zero_copy_only=False))
    folded = unicodedata.normalize("NFKC", lines).casefold().replace("'", "").replace("’", "")
    return " ".join(_UNSPACED.split(_NOT_OF_A_WORD.sub(" ", folded))).split("\n")[: len(tokens)]
