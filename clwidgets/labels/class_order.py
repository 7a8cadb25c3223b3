"""Settle which classes there are and in what order, from the labels and what comes with them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product
from numbers import Real
from typing import Any, NamedTuple

from clwidgets.errors import InputError
from clwidgets.labels import spellings
from clwidgets.labels.classes import (
    as_number,
    by_name,
    check_class_count,
    is_missing,
    read_classes,
)
from clwidgets.labels.marks import describe_marks
from clwidgets.wording import counted, listed, plain


class Reading(NamedTuple):
    classes: list[Any]
    joins: dict[Any, Any]
    """The class that each other spelling stands for, and None for each mark of no label."""
    warnings: tuple[str, ...]


def settle_classes(
    counts: Mapping[Any, int],
    declared: Any,
    columns: Sequence[Any] | None,
    levels: Collection[Any] = (),
    *,
    fewest: int,
    names: Sequence[str] = (),
    marks: Collection[Any] = (),
) -> Reading:
    """The `declared` classes, or else a reading of the labels that fits the probabilities.

    `counts` has the rows of each label, `columns` the probabilities' headers, `levels` the
    categories of a Categorical, and `names` those of a `ClassLabel`, which also set the order.
    `marks` are no label where the classes or the columns leave no room for them.
    """
    _check_label_values([v for v in counts if v not in marks], are_declared=declared is not None)
    if declared is None and names:
        used = [name for name in names if name in counts]
        declared = used if columns is not None and len(columns) == len(used) else names
    if declared is not None:
        classes = [by_name(value, names) for value in read_classes(declared)]
        check_enough(classes, fewest)
        joins = dict.fromkeys(m for m in marks if m not in classes)
        joins |= spellings.spellings_among(counts, classes)
        return Reading(classes, joins, _describe_joins(joins, counts))
    rare = spellings.rare_spellings(counts)
    as_meant = reading_with(rare, counts)
    if columns is None or len(counts) < fewest:
        check_enough(as_meant.classes, fewest)
        return as_meant
    check_class_count(len(columns))
    named = [v for v in match_headers(columns, list(counts)).values() if isinstance(v, str)]
    unlabelled = [marks] if named and set(marks).isdisjoint(named) else [(), marks]
    for no_label, joins in product(unlabelled, [{}, rare, spellings.other_spellings(counts)]):
        reading = reading_with(joins | dict.fromkeys(no_label), counts)
        is_enough = len(reading.classes) >= fewest
        if is_enough and (fitting := _one_for_each_column(reading.classes, columns, levels)):
            return reading._replace(classes=fitting)
    raise InputError(
        f"y_proba has {counted(len(columns), 'column')}, but the labels hold "
        f"{counted(len(as_meant.classes), 'class')} ({listed(as_meant.classes, 8)}). It needs one "
        f"column for each{' (one vector counts as two)' if len(columns) == 2 else ''}. If some "
        "classes have no rows, name the columns in order with classes=."
    )


def reading_with(joins: Mapping[Any, Any], counts: Mapping[Any, int]) -> Reading:
    """Every label is a class, but for the `joins`."""
    # A spelling of a mark goes the way of the mark.
    joins = {label: joins.get(to, to) for label, to in joins.items()}
    left = {label: n_rows for label, n_rows in counts.items() if label not in joins}
    warnings = (*_describe_joins(joins, counts), *spellings.describe_apart(left))
    return Reading(sorted_classes(left), joins, warnings)


def _describe_joins(joins: Mapping[Any, Any], counts: Mapping[Any, int]) -> tuple[str, ...]:
    marks = [label for label, to in joins.items() if to is None]
    spelt = {label: to for label, to in joins.items() if to is not None}
    return (*describe_marks(marks, counts), *spellings.describe_joins(spelt, counts))


def codes_among(values: Sequence[Any], classes: Sequence[Any]) -> list[int]:
    """The code of each value, or -1 for a missing one."""
    codes = {value: code for code, value in enumerate(classes)}
    if strangers := [value for value in values if value not in codes and not is_missing(value)]:
        raise InputError(
            f"The label {listed(strangers)} is not among the classes ({listed(classes, 8)}). "
            "Add it to classes=, or correct it."
        )
    return [codes.get(value, -1) for value in values]


def check_enough(classes: Sequence[Any], fewest: int) -> None:
    if len(classes) < fewest:
        found = f"every label is {listed(classes)}" if classes else "no row has a label"
        needed = "two classes are" if fewest == 2 else "one tag is"
        raise InputError(f"At least {needed} needed, but {found}. Check the label column.")


def _check_label_values(values: Sequence[Any], *, are_declared: bool) -> None:
    """Refuse distinct labels that cannot be classes. Fractions can, if the user says so."""
    numbers = [value for value in values if isinstance(value, Real)]
    fractions = [number for number in numbers if not float(number).is_integer()]
    if fractions and not are_declared:
        raise InputError(
            f"The labels look continuous ({listed(fractions, 3)}), and only classes can be "
            "checked. Bin them with pd.cut or, if they are classes, list them in classes=."
        )
    check_class_count(len(values))
    texts = [value for value in values if isinstance(value, str) and as_number(value) is not None]
    if numbers and texts:
        raise InputError(
            f"The labels mix numbers ({listed(numbers, 3)}) and numbers as text "
            f"({listed(texts, 3)}). Give them one type, for example with pd.to_numeric."
        )


def sorted_classes(values: Iterable[Any]) -> list[Any]:
    values = list(values)
    try:
        return sorted(values)
    except TypeError:
        return sorted(values, key=lambda value: (isinstance(value, str), str(value)))


def _one_for_each_column(
    values: list[Any], columns: Sequence[Any], levels: Collection[Any]
) -> list[Any] | None:
    """The classes, with any that have a column of probabilities but no rows."""
    if len(values) >= len(columns):
        return values if len(values) == len(columns) else None
    named = match_headers(columns, values)
    if len(set(named.values())) == len(values):
        unused = [_header_as_class(h, values) for i, h in enumerate(columns) if i not in named]
        return sorted_classes(values + unused)
    if len(levels) == len(columns):
        return sorted_classes(map(plain, levels))
    if all(type(value) in (int, float) and 0 <= value < len(columns) for value in values):
        return [type(values[0])(number) for number in range(len(columns))]
    return None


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
