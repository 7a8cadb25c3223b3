"""Which values are classes, and in what order. The values decide: no model has a say."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from numbers import Integral, Real
from typing import Any

import pandas as pd

from clwidgets.errors import InputError, Message
from clwidgets.labels import spellings
from clwidgets.wording import counted, did_you_mean, joined, listed, plain

MAX_CLASSES = 10_000
_NO_LABEL = re.compile(
    r"[-–—−?._]+|#?n[./]a|#na|<na>|na[nt]|\\n|null|undefined|\(blank\)|(un|not[ _])labell?ed"
    r"|no[ _]label"
)
_PLACEHOLDER = re.compile(
    r"na|nil|none|unk(nown)?|missing|blank|empty|tb[acd]|to ?do|pending|un(assigned|specified)"
    r"|not[ _](available|applicable|set)|(grand |sub)?total:?"
)
_PLUS, _DASH = re.compile(r"\++"), re.compile(r"[-–—−]+")
_SENTINELS = (-1, -9, -99, -100, -999, -9999, 99, 255, 999, 9999)


@dataclass(frozen=True)
class Reading:
    """What the distinct values of y were taken for."""

    classes: list[Any] = field(default_factory=list)
    aliases: dict[Any, Any] = field(default_factory=dict)
    """The class that each other spelling stands for, and None for each value that is no label."""
    placeholders: Sequence[Any] = ()
    """The classes that may as well mean no label, and so are never suggested for another row."""
    warnings: tuple[str, ...] = ()
    is_declared: bool = True
    """Whether the user listed the classes."""
    face_value: "Reading | None" = None
    """With "?" and its like as classes, where `classes=` does not say otherwise.

    The columns of y_proba follow this, and a review file knows its data by it.
    """


def find_classes(
    counts: Mapping[Any, int],
    declared: Sequence[Any] | None,
    columns: Sequence[Any] | None = None,
    *,
    is_exclusive: bool,
    categories: Collection[Any] = (),
    is_literal: bool = False,
) -> Reading:
    """The `declared` classes, or else those that the values with these numbers of rows make.

    `columns` are the headers of the probabilities, None for each that has none, and `categories`
    those of a Categorical. With `is_literal`, "?" and its like are classes like any other.
    """
    check_class_count(len(counts))
    doubtful, fewest = _doubtful(counts), 2 if is_exclusive else 1
    _check_values([v for v in counts if v not in doubtful], are_declared=declared is not None)
    if declared is not None:
        check_enough(declared, fewest)
        aliases = dict.fromkeys(value for value in doubtful if value not in declared)
        aliases |= spellings.spellings_among(counts, declared)
        check_among([value for value in counts if value not in aliases], declared)
        return Reading(list(declared), aliases, warnings=_describe_aliases(aliases, counts))

    # A row that lists "?" among its tags has been labelled all the same.
    no_label = no_label_values(counts) if is_exclusive and not is_literal else []
    if columns is None or len(counts) < fewest:
        face_value = _without(counts, spellings.rare_spellings(counts))
        spelt = _without(counts, spellings.misspellings(counts))
    else:
        omissions = [[], no_label, doubtful]
        face_value = spelt = _fit_columns(counts, columns, categories, omissions, fewest)
    aliases = _resolved(spelt.aliases | dict.fromkeys(no_label))
    classes = [value for value in spelt.classes if value not in aliases]
    warnings = _describe_aliases(aliases, counts)
    check_enough(classes, fewest, *warnings)
    left = {value: n_rows for value, n_rows in counts.items() if value not in aliases}
    placeholders = [] if is_literal else find_placeholders(left)
    warnings += describe_placeholders(placeholders, counts) + spellings.describe_apart(left)
    return Reading(classes, aliases, placeholders, warnings, False, face_value)


def find_placeholders(values: Collection[Any]) -> list[Any]:
    """Those that may mean no label beside the others, and are no end of a scale."""
    return [value for value in _doubtful(values) if not _ends_a_scale(value, values)]


def no_label_values(values: Collection[Any]) -> list[Any]:
    return [v for v in find_placeholders(values) if means_no_label(v) or _number(v) == -1]


def is_missing(value: Any) -> bool:
    return not value.strip() if isinstance(value, str) else pd.isna(value) is True


def means_no_label(value: Any) -> bool:
    """Whether it is "?", "n/a" or the like."""
    return _spells(value, _NO_LABEL)


def may_mean_no_label(value: Any) -> bool:
    """Whether it would, among some other labels or with some `classes=`."""
    return _spells(value, _NO_LABEL) or _spells(value, _PLACEHOLDER) or _number(value) in _SENTINELS


def as_number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return None
    return number if number - number == 0 else None


def read_classes(classes: Any) -> list[Any]:
    """The user's `classes=` as a list of plain values."""
    if isinstance(classes, set | frozenset | dict) or not pd.api.types.is_list_like(classes):
        raise InputError(
            f"classes must be a list, in the order of the columns, not a {type(classes).__name__}."
        )
    values = [plain(value) for value in classes]
    check_class_count(len(values))
    if any(map(is_missing, values)):
        raise InputError("classes holds a missing value. Rows with no label need no class.")
    if len(repeated := pd.Index(values, dtype=object)[pd.Index(values).duplicated()]):
        raise InputError(f"classes repeats {listed(repeated)}. List each class once.")
    return values


def check_class_count(n_classes: int) -> None:
    if n_classes > MAX_CLASSES:
        raise InputError(
            f"There are {n_classes:,} classes, and the limit is {MAX_CLASSES:,}. Usually this "
            "means that an id column or a continuous target was given as the label."
        )


def check_enough(classes: Sequence[Any], fewest: int, *reasons: Message) -> None:
    if len(classes) < fewest:
        found = f"every label is {listed(classes)}" if classes else "no row has a label"
        needed = "two classes are" if fewest == 2 else "one tag is"
        cause = f"At least {needed} needed, but {found}."
        if not reasons:
            raise InputError(cause, "Check the label column.")
        cause = " ".join([cause, *(reason.cause for reason in reasons)])
        raise InputError(cause, reasons[0].remedy, reasons[0].option)


def check_among(values: Iterable[Any], classes: Sequence[Any]) -> None:
    known = set(classes)
    if strangers := [value for value in values if value not in known]:
        raise InputError(
            f"The label {listed(strangers)} is not among the classes ({listed(classes, 8)}).",
            "Correct it, or add it to",
            "classes",
        )


def by_name(value: Any, names: Sequence[str]) -> Any:
    """A number that a `ClassLabel` with these names stores, as its name. Any other value stays."""
    if not isinstance(value, Integral) or not names or int(value) >= len(names):
        return value
    return names[int(value)] if int(value) >= 0 else None


def code_of(
    value: Any, codes: dict[Any, int], noun: str = "class", names: Sequence[str] = ()
) -> int:
    named = by_name(value, names)
    if str(value) in names and named != str(value):
        raise InputError(
            f"{plain(value)!r} could be the {noun} named {str(value)!r}, or the number of "
            f"{named!r}. Pass the name, as text."
        )
    try:
        return codes[named]
    except (KeyError, TypeError):
        raise InputError(
            f"{plain(value)!r} is not a {noun}. {did_you_mean(value, codes)}"
        ) from None


def match_headers(headers: Sequence[Any], classes: Sequence[Any]) -> dict[int, Any]:
    """The class that each column is named for, by column number. A CSV makes headers text."""
    if all(header is None for header in headers):
        return {}
    exact = {value: value for value in classes}
    loose = {_as_saved(value): value for value in classes}
    found = {
        column: exact.get(header, loose.get(_as_saved(header)))
        for column, header in enumerate(headers)
    }
    return {column: value for column, value in found.items() if value is not None}


def describe_no_label(values: Collection[Any], counts: Mapping[Any, int]) -> tuple[Message, ...]:
    message = Message(
        f"Read as no label, and left unscored: {_with_rows(values, counts)}. Your data is "
        "unchanged.",
        "If that is a class, list it with the others in",
        "classes",
    )
    return (message,) if values else ()


def describe_placeholders(
    values: Collection[Any], counts: Mapping[Any, int]
) -> tuple[Message, ...]:
    message = Message(
        f"Never suggested for another row, as it may mean no label: {_with_rows(values, counts)}.",
        "List the classes, with it if it is one and without it if not, in",
        "classes",
    )
    return (message,) if values else ()


def _doubtful(values: Collection[Any]) -> list[Any]:
    """A number among its neighbours, as in -2, -1, 0 or 98, 99, is just one more of them."""
    if not (doubtful := list(filter(may_mean_no_label, values))):
        return []
    ordinary = [n for n in map(_number, values) if n is not None and n not in _SENTINELS]
    low, high = min(ordinary, default=0), max(ordinary, default=0)
    among = {n for n in _SENTINELS if (low < 0 if n < 0 else n <= 2 * high)}
    return [value for value in doubtful if _number(value) not in among]


def _ends_a_scale(value: Any, values: Collection[Any]) -> bool:
    """As "-" does beside "+", and -1 beside just 0 and 1 or beside other negative numbers."""
    if _number(value) != -1:
        return _spells(value, _DASH) and any(_spells(other, _PLUS) for other in values)
    others = {number for number in map(_number, values) if number is not None} - {-1}
    steps = others.difference(_SENTINELS)
    return bool(steps and steps <= {0, 1}) or min(others, default=0) < 0


def _fit_columns(
    counts: Mapping[Any, int],
    columns: Sequence[Any],
    categories: Collection[Any],
    omissions: list[list[Any]],
    fewest: int,
) -> Reading:
    """The first reading with a class for each column: whole, or less some values or spellings."""
    check_class_count(len(columns))
    named = match_headers(columns, list(counts)).values()
    if any(isinstance(value, str) for value in named):
        omissions = [[value for value in omissions[-1] if value not in named]]
    rules = spellings.misspellings, spellings.rare_spellings, spellings.other_spellings
    for omitted, spelt in product(omissions, [{}, *(rule(counts) for rule in rules)]):
        reading = _without(counts, spelt | dict.fromkeys(omitted))
        is_enough = len(reading.classes) >= fewest
        if is_enough and (classes := _one_for_each_column(reading.classes, columns, categories)):
            return Reading(classes, reading.aliases)
    classes = _without(counts, spellings.misspellings(counts)).classes
    raise InputError(
        f"y_proba has {counted(len(columns), 'column')}, but the labels hold "
        f"{counted(len(classes), 'class')} ({listed(classes, 8)}). It needs one "
        f"column for each{' (one vector counts as two)' if len(columns) == 2 else ''}. If some "
        "classes have no rows, name the columns in order with classes=."
    )


def _one_for_each_column(
    values: list[Any], columns: Sequence[Any], categories: Collection[Any]
) -> list[Any] | None:
    """The classes, with any that have a column of probabilities but no rows."""
    if len(values) >= len(columns):
        return values if len(values) == len(columns) else None
    named = match_headers(columns, values)
    if len(set(named.values())) == len(values):
        unused = [_header_as_class(h, values) for i, h in enumerate(columns) if i not in named]
        return _sorted(values + unused)
    if len(categories) == len(columns):
        return _sorted(map(plain, categories))
    if all(type(value) in (int, float) and 0 <= value < len(columns) for value in values):
        return [type(values[0])(number) for number in range(len(columns))]
    return None


def _without(values: Iterable[Any], aliases: Mapping[Any, Any]) -> Reading:
    """Every value is a class, but for the `aliases`."""
    return Reading(_sorted(v for v in values if v not in aliases), _resolved(aliases))


def _resolved(aliases: Mapping[Any, Any]) -> dict[Any, Any]:
    """Another spelling of a value that is no label is none either."""
    return {value: aliases.get(to, to) for value, to in aliases.items()}


def _check_values(values: Sequence[Any], *, are_declared: bool) -> None:
    """Refuse distinct labels that cannot be classes. Fractions can, if the user says so."""
    numbers = [value for value in values if isinstance(value, Real)]
    fractions = [number for number in numbers if not float(number).is_integer()]
    if fractions and not are_declared:
        raise InputError(
            f"The labels look continuous ({listed(fractions, 3)}), and only classes can be "
            "checked.",
            "Group them into ranges or, if they are classes, list them in",
            "classes",
        )
    texts = [value for value in values if isinstance(value, str) and as_number(value) is not None]
    if numbers and texts:
        raise InputError(
            f"The labels mix numbers ({listed(numbers, 3)}) and numbers as text "
            f"({listed(texts, 3)}). Give them one type."
        )


def _describe_aliases(aliases: Mapping[Any, Any], counts: Mapping[Any, int]) -> tuple[Message, ...]:
    no_label = [value for value, to in aliases.items() if to is None]
    spelt = {value: to for value, to in aliases.items() if to is not None}
    return describe_no_label(no_label, counts) + spellings.describe_respelt(spelt, counts)


def _with_rows(values: Collection[Any], counts: Mapping[Any, int]) -> str:
    return joined((f"{value!r} ({counted(counts[value], 'row')})" for value in values), len(values))


def _spells(value: Any, pattern: re.Pattern[str]) -> bool:
    """In any case, and with or without brackets."""
    if not isinstance(value, str):
        return False
    word = spellings.as_word(value) or value
    return bool(pattern.fullmatch(word) or pattern.fullmatch(word.strip("()[]")))


def _number(value: Any) -> float | None:
    return as_number(value.replace("−", "-") if isinstance(value, str) else value)


def _sorted(values: Iterable[Any]) -> list[Any]:
    values = list(values)
    try:
        return sorted(values)
    except TypeError:
        return sorted(values, key=lambda value: (isinstance(value, str), str(value)))


def _header_as_class(header: Any, classes: Sequence[Any]) -> Any:
    """The class for a column that no label names, in the type of the other classes."""
    number = as_number(header)
    if number is None or isinstance(classes[0], str):
        return header
    return int(number) if isinstance(classes[0], int) and number.is_integer() else number


def _as_saved(value: Any) -> Any:
    text = str(value).strip()
    number = as_number(text)
    return text.casefold() if number is None else number
