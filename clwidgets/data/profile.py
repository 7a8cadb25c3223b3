"""What a column holds. The model, the checks and the review all ask here."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from clwidgets.data.images.decoding import Images
from clwidgets.data.images.detection import holds_images
from clwidgets.data.tidy import Parser, as_words, flat_columns, infer_parser
from clwidgets.data.tokens import UNSPACED, Tokens, tokenise

Kind: TypeAlias = Literal["number", "date", "category", "text", "vector", "image", "empty"]

SAMPLE_ROWS = 1000
MAX_CATEGORIES = 40
# Among fewer values, a measurement cannot be told from a code, nor a name from an id.
FEW_VALUES = 20
# The share of its rows in which a column has a new value.
VARIED, NEARLY_UNIQUE = 0.25, 0.95
ID_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|index|key|no|number|row|unnamed: \d+))$|[a-z]I[dD]$")
LAST_NUMBER = r"(?<![^\W_])\d+(?![^\W_])(?=\D*$)"


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """Each answer is worked out when it is first asked for, from the column alone."""

    column: pd.Series
    """As the user has it."""
    folder: Path = field(default_factory=Path)
    """What relative paths start from."""
    declared: Literal["text", "image"] | None = None
    """What its container says that it is: a list of texts, or a Hugging Face `Image`."""
    numbered: slice | None = None
    """Where two sets of rows are joined, the one within which an id does not repeat."""

    @property
    def name(self) -> Any:
        return self.column.name

    @cached_property
    def kind(self) -> Kind:
        """An id has one too, for when the user names it as a feature."""
        if self.images:
            return "image"
        if list(self.parts) != [""]:
            return "vector"
        if not (n_filled := self.values.count()):
            return "empty"
        if self.values.dtype.kind in "fM":
            return "date" if self.values.dtype.kind == "M" else "number"
        return "category" if self.n_distinct <= min(MAX_CATEGORIES, n_filled / 2) else "text"

    @cached_property
    def images(self) -> Images | None:
        if self.declared == "image" or holds_images(self.column):
            return Images(self.column.to_numpy(dtype=object), self.folder, self.name)
        return None

    @property
    def parts(self) -> dict[str, pd.Series]:
        """Floats, dates or text by position, under "", or a vector's under "[0]", "[1]" and on."""
        return self._reading[0]

    @property
    def note(self) -> str:
        """The convention by which it was read, in words for the user."""
        return self._reading[1]

    @property
    def values(self) -> pd.Series:
        """The first of its `parts`, which is all of it unless it holds vectors."""
        return next(iter(self.parts.values()))

    @cached_property
    def tokens(self) -> Tokens:
        """For text and categories."""
        return tokenise(self.values)

    @cached_property
    def n_distinct(self) -> int:
        return self.values.nunique()

    @cached_property
    def is_id(self) -> bool:
        """Row numbers, and keys with no words. In data sorted by label they give the label away."""
        if _has_fractions(self._sample) or self.kind not in ("number", "text"):
            return False
        if _has_fractions(self.values):
            return False
        values = self.values.iloc[self.numbered or slice(None)].dropna()
        is_named = bool(ID_NAME.search(str(self.name)))
        if len(values) < FEW_VALUES:
            counts_rows = self.kind == "number" and (values.diff().iloc[1:] == 1).all()
            return len(values) > 2 and values.is_unique and bool(is_named or counts_rows)
        if self.kind == "text":
            return _are_keys(values) and not _share_words(values)
        return _are_unique(values) and bool(is_named or np.ptp(values) < 2 * len(values))

    @cached_property
    def holds_keys(self) -> bool:
        """Whether its cells are all different, with a digit and no space, as in "cat_017"."""
        return holds_strings(self._sample.astype(object)) and _are_keys(self.column.dropna())

    @cached_property
    def holds_phrases(self) -> bool:
        """Whether its cells have three words or more, as names and codes do not."""
        texts = self._sample.dropna().astype(object)
        return holds_strings(texts) and texts.str.count(rf" |[{UNSPACED}]{{2}}").mean() >= 2

    @cached_property
    def is_prose(self) -> bool:
        """Whether it has running text, rather than stock phrases or a few remarks."""
        sample = self._sample
        is_varied = self.holds_phrases and sample.nunique() >= VARIED * len(sample)
        return is_varied and ColumnProfile(sample).kind == "text"

    def is_distinctive(self, n_rows: int) -> bool:
        """Whether it has fractions, varied words, or numbers too scattered to be counted up.

        A counter, such as 1, 2, 3 or img_1.png, recurs in unrelated tables of `n_rows`.
        """
        cells = self._sample.dropna()
        if _has_fractions(cells):
            return True
        texts = [str(cell)[:200] for cell in cells]
        words = {re.sub(r"\d", "", text) for text in texts}
        gaps = np.diff(sorted(int(re.sub(r"\D", "", text)[:18] or 0) for text in texts))
        is_scattered = 2 * len(set(gaps)) > len(texts) + 8 and gaps.sum() > 1000 * n_rows
        return 4 * len(words) > len(texts) + 4 or (is_scattered and cells.dtype.kind != "M")

    @cached_property
    def _sample(self) -> pd.Series:
        return _sample_of(self.column)

    @cached_property
    def _reading(self) -> tuple[dict[str, pd.Series], str]:
        columns = flat_columns(self.column.to_frame(""))
        first = next(iter(columns.values()))
        read, note = Parser(as_words) if self.declared == "text" else infer_parser(first)
        parts = {suffix: read(column) for suffix, column in columns.items()}
        if (words := parts.get("")) is None or words.dtype != object:
            return parts, note
        if _are_keys(keys := words.dropna()) and _share_words(keys):
            note = "less its last number, which may count the rows"
            parts[""] = words.str.replace(LAST_NUMBER, "", regex=True)
        return parts, note


def holds_strings(column: pd.Series) -> bool:
    """Whether every cell that is filled is a string, whatever it stands for."""
    return pd.api.types.infer_dtype(column) == "string"


def tidy_table(profiles: Iterable[ColumnProfile], n_rows: int) -> pd.DataFrame:
    """Columns of floats, dates and text under unique names.

    A photograph becomes the digest of its content, in bytes, so a file's name is never read.
    """
    columns: dict[str, Any] = {}
    for profile in profiles:
        parts = {"": profile.images.identities()} if profile.images else profile.parts
        for suffix, part in parts.items():
            name = f"{profile.name}{suffix}"
            while name in columns:
                name += "'"
            columns[name] = part
    return pd.DataFrame(columns, pd.RangeIndex(n_rows), copy=False)


def _sample_of(values: pd.Series) -> pd.Series:
    return values.iloc[:: max(1, -(-len(values) // SAMPLE_ROWS))]


def _has_fractions(cells: pd.Series) -> bool:
    values = cells.to_numpy(dtype=float, na_value=np.nan) if cells.dtype.kind == "f" else 0
    return bool((values > np.floor(values)).any())


def _are_unique(values: pd.Series) -> bool:
    return len(values) >= FEW_VALUES and values.nunique() >= NEARLY_UNIQUE * len(values)


def _are_keys(texts: pd.Series) -> bool:
    is_key = _sample_of(texts).astype(object).str.fullmatch(r"[!-~]*\d[!-~]*")
    return is_key.eq(True).mean() > 0.9 and _are_unique(texts)


def _share_words(keys: pd.Series) -> bool:
    """Whether most have a word in common with some of the others, as web addresses do."""
    parts = (re.findall(r"[^\W_]{2,}", key) for key in _sample_of(keys))
    words = [{part for part in each if not part.isdigit()} for each in parts]
    counts = Counter(word for each in words for word in each)
    telling = {word for word, count in counts.items() if 3 <= count <= 0.9 * len(words)}
    return sum(not telling.isdisjoint(each) for each in words) > len(words) / 2
