"""The library's messages, which speak of Python, in the terms of the command."""

import re

# What is quoted is the user's own text. An apostrophe within a word opens no quotation.
_QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_SENTENCE = re.compile(rf"(?:{_QUOTED}|.)+?(?:[.?](?: |$)|$)", re.DOTALL)
_KEYWORD = re.compile(rf"{_QUOTED}|\b(id|features|classes|encoder|path)=(?=(['\"])?)")
_PYTHON_ONLY = re.compile(r"\by_proba\b|\b(?:cv|groups)=|\by\.\w+[.(]")
_PHRASES = {
    r"(?<!\S)X(?!\S*\w)": "the data",
    r"(?<!\S)y(?!\S*\w)": "the label column",
    r"Bin them with pd\.cut or, if": "If",
    r", for example with pd\.to_numeric": "",
    r"find_issues your own table": "your own table",
    r"cv=\d+ cannot split": "Cross-validation cannot split",
    r"It takes at least 2 folds, and something to put in each": "It needs more rows",
    r" or lower cv\b": "",
    r"; check cv= and groups=": "",
    r"See review\.unmatched(?:, where .* review\.adopt\(\))?": "Nothing is lost",
    r"Save review\.corrected\(\) in": "Download",
}
_PHRASE = re.compile("|".join([_QUOTED, *(f"({phrase})" for phrase in _PHRASES)]))


def in_options(message: str) -> str:
    """After the first sentence, advice that only Python could follow is left out."""
    first, *advice = (_PHRASE.sub(_rephrase, each) for each in _SENTENCE.findall(message) or [""])
    usable = [each for each in advice if not _PYTHON_ONLY.search(re.sub(_QUOTED, "", each))]
    return rename_keywords("".join([first, *usable]).strip())


def rename_keywords(message: str) -> str:
    """`features=` becomes `--features`."""
    return _KEYWORD.sub(_as_option, message)


def _as_option(match: re.Match[str]) -> str:
    keyword, value = match.groups()
    if keyword is None:
        return match[0]
    return f"--{'review-file' if keyword == 'path' else keyword}{' ' if value else ''}"


def _rephrase(match: re.Match[str]) -> str:
    if match.lastindex is None:
        return match[0]
    phrase = list(_PHRASES.values())[match.lastindex - 1]
    return phrase[:1].upper() + phrase[1:] if match.start() == 0 else phrase
