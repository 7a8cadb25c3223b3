"""How a text is cut up. In a script that needs no spaces, those that it has change nothing."""

import re

import pandas as pd

MAX_CHARACTERS = 2000
# Thai, Lao, Tibetan, Myanmar, Khmer, kana and the Chinese characters.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
# Each character of those scripts counts as a word.
WORD = rf"[{_UNSPACED}]|[^\W{_UNSPACED}]{{2,}}"
ANY_WORD = rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+"
_WORD_BREAK = rf" |[{_UNSPACED}]{{2}}"
_IDLE_SPACE = re.compile(rf"(?<=[{_UNSPACED}])\s+|\s+(?=[{_UNSPACED}])")


def opening(text: str) -> str:
    text = text[:MAX_CHARACTERS]
    return text if text.isascii() else _IDLE_SPACE.sub("", text)


def lower_opening(text: str) -> str:
    return opening(text).lower()


def is_wordy(texts: pd.Series) -> bool:
    """Whether they are phrases of three words or more, and not names or codes."""
    sample = texts.dropna().iloc[:: len(texts) // 1000 + 1].astype(object).map(str)
    return bool(len(sample) and sample.str.count(_WORD_BREAK).mean() >= 2)
