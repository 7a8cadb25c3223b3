"""From the options to a report. Whatever can be refused is refused before a model is fitted."""

import os
import warnings
from collections.abc import Collection
from contextlib import chdir
from pathlib import Path
from typing import Any

import pandas as pd

from clwidgets.app.options import Options
from clwidgets.app.reading.tables import read_table
from clwidgets.errors import InputError, LabelWarning
from clwidgets.inputs.tables.data import read_data
from clwidgets.inputs.tables.named_columns import NamedColumns
from clwidgets.inputs.wording import did_you_mean, listed
from clwidgets.issues.find import find_issues
from clwidgets.issues.report import Report
from clwidgets.review.storage.review_file import read_log


def analyse(options: Options) -> Report:
    with warnings.catch_warnings(record=True, action="always", category=LabelWarning) as caught:
        table = read_table(options)
    label, features = _columns(table, options)
    classes = _classes(table[label], options.classes)
    _check_review_file(options)
    encoder: str | None = options.encoder
    if encoder and Path(encoder).is_dir():
        encoder = str(Path(encoder).absolute())
    # Relative paths of images count from the table's folder.
    with (
        chdir(options.file.parent),
        warnings.catch_warnings(action="ignore", category=LabelWarning),
    ):
        report = find_issues(table, label, features=features, classes=classes, encoder=encoder)
    of_reading = [str(each.message) for each in caught if each.category is LabelWarning]
    return report.revised(report.findings, of_reading)


def _columns(table: pd.DataFrame, options: Options) -> tuple[str, list[str] | None]:
    file, columns = options.file, list(table.columns)
    label = "label" if options.label is None and file.is_dir() else options.label
    if label is None:
        raise InputError(
            f"Pass --label with the column to check. {file.name!r} has {listed(columns, 12)}."
        )
    features = options.features and _split(options.features, columns)
    named = [("label", label), ("id", options.id), *(("features", f) for f in features or ())]
    for option, name in named:
        if name is not None and name not in columns:
            raise InputError(
                f"{file.name!r} has no column {name!r}, named in --{option}. "
                f"{did_you_mean(name, columns)}"
            )
    if options.id is not None:
        NamedColumns(read_data(table[[options.id]]), options.id)
    return label, features


def _classes(labels: pd.Series, names: list[str] | None) -> list[Any] | None:
    """In the column's own type, since the command line has only text."""
    if names is None:
        return None
    values = {str(value): value for value in labels.dropna() if pd.api.types.is_scalar(value)}
    return [values.get(name, name) for name in _split(names, values)]


def _split(names: list[str], known: Collection[str]) -> list[str]:
    """People write a,b as often as a b."""
    parts = ([name] if name in known else map(str.strip, name.split(",")) for name in names)
    return [part for each in parts for part in each if part]


def _check_review_file(options: Options) -> None:
    path = options.review_file
    folder = (path or options.file).parent
    if path and path.is_dir():
        raise InputError(f"--review-file names the folder {str(path)!r}. Add a name for the file.")
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        state = "cannot be written to" if folder.is_dir() else "does not exist"
        raise InputError(
            f"Decisions could not be saved: the folder {str(folder)!r} {state}. Pass --review-file "
            "with a path in another folder."
        )
    if path:
        read_log(path)
