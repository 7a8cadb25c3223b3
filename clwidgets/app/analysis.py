"""From the options to a report. Whatever can be refused is refused before a model is fitted."""

import os
import warnings
from collections.abc import Collection
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from clwidgets.app.options import Options
from clwidgets.app.reading.tables import read_table
from clwidgets.data.data import read_data
from clwidgets.data.named_columns import NamedColumns
from clwidgets.errors import InputError, LabelWarning
from clwidgets.inputs.votes import find_items
from clwidgets.issues.find import find_issues
from clwidgets.issues.report import Report
from clwidgets.review.storage.review_file import read_log
from clwidgets.wording import did_you_mean, listed


def analyse(options: Options) -> tuple[Report, Options]:
    """The options come back with the columns named as the file spells them."""
    with warnings.catch_warnings(record=True, action="always", category=LabelWarning) as caught:
        table = read_table(options)
        votes = _read_votes(options, table)
    options = _with_columns(options, table)
    label, features = options.label, options.features
    cast = table[votes] if isinstance(votes, list) else votes
    values = table[label] if cast is None or label else cast.get("label", cast.stack())
    classes = _classes(values, options.classes)
    _check_review_file(options)
    encoder: str | None = options.encoder
    if encoder and Path(encoder).is_dir():
        encoder = str(Path(encoder).absolute())
    # Relative paths of images count from the table's folder.
    with (
        chdir(options.file.parent),
        warnings.catch_warnings(action="ignore", category=LabelWarning),
    ):
        report = find_issues(
            table, label, votes=votes, features=features, classes=classes, encoder=encoder
        )
    of_reading = [str(each.message) for each in caught if each.category is LabelWarning]
    return report.revised(report.findings, of_reading), options


def _with_columns(options: Options, table: pd.DataFrame) -> Options:
    file, columns = options.file, list(table.columns)
    if options.label is None and not file.is_dir() and not options.votes:
        raise InputError(
            f"Pass --label with the column to check. {file.name!r} has {listed(columns, 12)}."
        )

    find = partial(_find_column, options, columns)
    has_label = options.label or not options.votes
    label = find(options.label or "label", "--label") if has_label else None
    id = None if options.id is None else find(options.id, "--id")
    features = [find(name, "--features") for name in _split(options.features or [], columns)]
    if id is not None:
        NamedColumns(read_data(table[[id]]), id)  # It refuses gaps and repeats.
    return replace(options, label=label, id=id, features=features or None)


def _find_column(options: Options, columns: list[str], name: str, option: str) -> str:
    alike = [each for each in columns if each.strip().casefold() == name.strip().casefold()]
    if name not in columns and len(alike) != 1:
        cause = f"{options.file.name!r} has no column {name!r}, named in {option}."
        raise InputError(cause, did_you_mean(name, columns))
    return name if name in columns else alike[0]


def _read_votes(options: Options, table: pd.DataFrame) -> list[str] | pd.DataFrame | None:
    """The names of columns, or a second file, whose items are values of --id or of `item`."""
    if not options.votes:
        return None
    columns, file = list(table.columns), Path(options.votes[0]).expanduser().absolute()
    if (
        len(options.votes) > 1
        or options.votes[0] in columns
        or not (file.suffix and file.is_file())
    ):
        return [
            _find_column(options, columns, n, "--votes") for n in _split(options.votes, columns)
        ]
    is_alike = file.suffix.lower() == options.file.suffix.lower()
    text = {"sep": options.sep, "encoding": options.encoding} if is_alike else {}
    own = replace(
        options,
        file=file,
        sep=text.get("sep"),
        encoding=text.get("encoding"),
        sheet=None,
        skip_rows=None,
    )
    votes = read_table(own)
    name = _find_column(options, columns, options.id, "--id") if options.id else "item"
    votes = votes if "item" in votes.columns else votes.rename(columns={name: "item"})
    if "item" not in votes.columns:
        return votes
    if name not in columns:
        cause = f"The votes name items, but {options.file.name!r} has no column 'item'."
        raise InputError(cause, "Give the column that holds them as", "id")
    # The two files may have been read with different types.
    rows = find_items(pd.Index(table[name].astype(str)), votes["item"].astype(str))
    return votes.assign(item=table["item"].to_numpy()[rows] if "item" in columns else rows)


def _classes(labels: pd.Series, names: list[str] | None) -> list[Any] | None:
    """In the column's own type, since the command line has only text."""
    if names is None:
        return None
    values = {
        str(value): value for value in labels.dropna().tolist() if pd.api.types.is_scalar(value)
    }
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
