"""Labels that differ only in case, spacing or a full stop."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import pairwise
from typing import Any, TypeAlias

from clwidgets.errors import Message
from clwidgets.wording import counted, joined, listed

_Key: TypeAlias = Callable[[str], str]


def _visible(label: str) -> str:
    return (
        label
        if label.isprintable()
        else "".join(c for c in label if c.isprintable() or c.isspace())
    )


# Each way in which spellings may differ, and what evens it out.
_DIFFERENCES: dict[str, _Key] = {
    "invisible characters": _visible,
    "Unicode form": lambda label: unicodedata.normalize("NFKC", label),
    "case": str.casefold,
    "spacing": lambda label: " ".join(label.split()),
    "a final full stop": lambda label: label.removesuffix("."),
}


def as_word(label: str) -> str:
    """What all the spellings of a label have in common."""
    for even_out in _DIFFERENCES.values():
        label = even_out(label)
    return label


def other_spellings(counts: Mapping[Any, int], key: _Key = as_word) -> dict[Any, Any]:
    """The most used spelling of each label that is not that one."""
    return {other: common for common, *others in _families(counts, key) for other in others}


def rare_spellings(counts: Mapping[Any, int]) -> dict[Any, Any]:
    """Those that differ in any way. Review files' hashes rest on this, so it must not change."""
    return _rare(other_spellings(counts), counts)


def misspellings(counts: Mapping[Any, int]) -> dict[Any, Any]:
    """The rare spellings that differ only by outer spaces, or by case in a word."""
    codes = {as_word(v) for v in counts if isinstance(v, str) and not _is_word(v.strip())}

    def evened(label: str) -> str:
        return label.strip() if as_word(label) in codes else label.strip().casefold()

    return _rare(other_spellings(counts, evened), counts)


def spellings_among(labels: Iterable[Any], classes: Collection[Any]) -> dict[Any, Any]:
    """For each label that is not a class, the class that it spells, if just one fits."""
    by_word, known = _by_word(classes), set(classes)
    strangers = [label for label in labels if isinstance(label, str) and label not in known]
    fitting = {label: by_word.get(as_word(label), []) for label in strangers}
    return {label: found[0] for label, found in fitting.items() if len(found) == 1}


def describe_respelt(aliases: Mapping[Any, Any], counts: Mapping[Any, int]) -> tuple[Message, ...]:
    each = (
        f"{value!r} as {to!r} ({counted(counts[value], 'row')})" for value, to in aliases.items()
    )
    message = Message(
        f"Labels that differ only in {_differences(aliases.items())} were read as one: "
        f"{joined(each, len(aliases))}. Your data is unchanged.",
        "To keep them apart, list them in",
        "classes",
    )
    return (message,) if aliases else ()


def describe_apart(counts: Mapping[Any, int]) -> tuple[Message, ...]:
    families = _families(counts)
    each = "; ".join(listed(family) for family in families[:5])
    more = f" (and {len(families) - 5} more sets)" if len(families) > 5 else ""
    message = Message(
        f"These labels differ only in {_differences(families)}, and were kept apart: {each}{more}.",
        "If they mean the same, list each class in just one spelling in",
        "classes",
    )
    return (message,) if families else ()


def _by_word(labels: Iterable[Any], key: _Key = as_word) -> dict[str, list[str]]:
    by_word = defaultdict(list)
    for label in labels:
        if isinstance(label, str):
            by_word[key(label)].append(label)
    return by_word


def _families(counts: Mapping[Any, int], key: _Key = as_word) -> list[list[str]]:
    """The spellings of each word that has several, the most used first."""
    return [
        sorted(family, key=lambda label: (-counts[label], len(label), label))
        for family in _by_word(counts, key).values()
        if len(family) > 1
    ]


def _rare(others: Mapping[Any, Any], counts: Mapping[Any, int]) -> dict[Any, Any]:
    """The more rows a spelling has, the smaller a share of the common one it has to be."""
    return {
        other: common
        for other, common in others.items()
        if counts[other] < 5 or counts[other] * (3 if counts[other] < 30 else 10) <= counts[common]
    }


def _is_word(text: str) -> bool:
    """In a code such as "a", "Aa" or "AaBb", case is what tells one class from the next."""
    has_inner_capital = any(a.islower() and b.isupper() for a, b in pairwise(text))
    return len(set(filter(str.isalpha, text.casefold()))) > 1 and not has_inner_capital


def _differences(families: Iterable[Iterable[str]]) -> str:
    """The names of the steps of `as_word` that bring some of these spellings together."""
    names, sets = [], [set(family) for family in families]
    for name, even_out in _DIFFERENCES.items():
        before, sets = sum(map(len, sets)), [set(map(even_out, family)) for family in sets]
        names += [name] * (sum(map(len, sets)) < before)
    return " or ".join(names)
