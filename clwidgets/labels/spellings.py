"""Labels that differ only in case, spacing or a full stop."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from clwidgets.wording import counted, joined, listed


def _visible(label: str) -> str:
    return label if label.isprintable() else "".join(filter(_is_visible, label))


def _is_visible(character: str) -> bool:
    return character.isprintable() or character.isspace()


# Each way in which spellings may differ, and what evens it out.
_DIFFERENCES: dict[str, Callable[[str], str]] = {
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


def other_spellings(counts: Mapping[Any, int]) -> dict[Any, Any]:
    """The most used spelling of each label that is not that one."""
    return {other: common for common, *others in _families(counts) for other in others}


def rare_spellings(counts: Mapping[Any, int]) -> dict[Any, Any]:
    others = other_spellings(counts).items()
    return {other: common for other, common in others if _is_rare(counts[other], counts[common])}


def spellings_among(labels: Iterable[Any], classes: Collection[Any]) -> dict[Any, Any]:
    """For each label that is not a class, the class that it spells, if just one fits."""
    by_word, known = _by_word(classes), set(classes)
    strangers = [label for label in labels if isinstance(label, str) and label not in known]
    fitting = {label: by_word.get(as_word(label), []) for label in strangers}
    return {label: found[0] for label, found in fitting.items() if len(found) == 1}


def describe_joins(joins: Mapping[Any, Any], counts: Mapping[Any, int]) -> list[str]:
    if not joins:
        return []
    each = (f"{other!r} as {to!r} ({counted(counts[other], 'row')})" for other, to in joins.items())
    return [
        f"Labels that differ only in {_differences(joins.items())} were read as one: "
        f"{joined(each, len(joins))}. Your data is unchanged. To keep them apart, list them in "
        "classes=."
    ]


def describe_apart(counts: Mapping[Any, int]) -> list[str]:
    if not (families := _families(counts)):
        return []
    each = "; ".join(listed(family) for family in families[:5])
    more = f" (and {len(families) - 5} more sets)" if len(families) > 5 else ""
    return [
        f"These labels differ only in {_differences(families)}, and were kept apart: {each}{more}. "
        "If they mean the same, name each class once in classes=, and its other spellings join it."
    ]


def _by_word(labels: Iterable[Any]) -> dict[str, list[str]]:
    by_word = defaultdict(list)
    for label in labels:
        if isinstance(label, str):
            by_word[as_word(label)].append(label)
    return by_word


def _families(counts: Mapping[Any, int]) -> list[list[str]]:
    """The spellings of each word that has several, the most used first."""
    return [
        sorted(family, key=lambda label: (-counts[label], len(label), label))
        for family in _by_word(counts).values()
        if len(family) > 1
    ]


def _is_rare(count: int, common: int) -> bool:
    """The more rows a spelling has, the smaller a share of the common one it has to be."""
    return count < 5 or (count < 30 and count <= common / 3) or count <= common / 10


def _differences(families: Iterable[Iterable[str]]) -> str:
    """The names of the steps of `as_word` that bring some of these spellings together."""
    names, sets = [], [set(family) for family in families]
    for name, even_out in _DIFFERENCES.items():
        before, sets = sum(map(len, sets)), [set(map(even_out, family)) for family in sets]
        names += [name] * (sum(map(len, sets)) < before)
    return " or ".join(names)
