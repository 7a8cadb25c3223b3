"""Labels that differ only in case, spacing or a full stop."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from clwidgets.inputs.wording import counted, joined, listed


def join_spellings(counts: Mapping[Any, int]) -> tuple[dict[Any, Any], list[str]]:
    """Map each rare spelling to the common one, and say what was joined and what was not."""
    joins: dict[Any, Any] = {}
    apart: list[list[str]] = []
    for common, *others in _families(counts):
        joins |= {other: common for other in others if _is_rare(counts[other], counts[common])}
        if well_used := [other for other in others if other not in joins]:
            apart.append([common, *well_used])
    return joins, _describe_joins(joins, counts) + _describe_apart(apart)


def _families(counts: Mapping[Any, int]) -> list[list[str]]:
    """The spellings of each word that has several, the most used first."""
    families = defaultdict(list)
    for label in counts:
        if isinstance(label, str):
            families[_word(label)].append(label)
    return [
        sorted(family, key=lambda label: (-counts[label], len(label), label))
        for family in families.values()
        if len(family) > 1
    ]


def _word(label: str) -> str:
    if not label.isprintable():
        label = "".join(c for c in label if c.isprintable() or c.isspace())
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).removesuffix(".")


def _is_rare(count: int, common: int) -> bool:
    """The more rows a spelling has, the smaller a share of the common one it has to be."""
    return count < 5 or (count < 30 and count <= common / 3) or count <= common / 10


def _describe_joins(joins: Mapping[Any, Any], counts: Mapping[Any, int]) -> list[str]:
    if not joins:
        return []
    each = (f"{rare!r} as {to!r} ({counted(counts[rare], 'row')})" for rare, to in joins.items())
    return [
        f"Rare spellings were read as the common one: {joined(each, len(joins))}. "
        "Your data is unchanged. To keep them apart, list them in classes=."
    ]


def _describe_apart(families: list[list[str]]) -> list[str]:
    if not families:
        return []
    each = "; ".join(listed(family) for family in families[:5])
    more = f" (and {len(families) - 5} more sets)" if len(families) > 5 else ""
    return [
        f"These labels differ only in case or spacing, and were kept apart since each is well "
        f"used: {each}{more}. If they mean the same, give them one spelling."
    ]
