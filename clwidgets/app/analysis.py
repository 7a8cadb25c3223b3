"""From the options to a report. Whatever can be refused is refused before a model is fitted."""

import os
import warnings
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from clwidgets.app.options import Options
from clwidgets.data.csv_options import refuse_misreading
from clwidgets.data.data import read_data
from clwidgets.data.files.data_file import DataFile, ReadOptions
from clwidgets.data.files.opening import read_file
from clwidgets.data.named_columns import NamedColumns
from clwidgets.errors import InputError, LabelWarning
from clwidgets.inputs.votes import find_items
from clwidgets.issues.find import find_issues
from clwidgets.issues.report import Report
from clwidgets.review.storage.review_file import read_log
from clwidgets.wording import did_you_mean, listed


def analyse(options: Options) -> tuple[Report, Options]:
    """The options come back with the columns named as the file spells them."""
    reading = ReadOptions(options.sep, options.encoding, options.sheet, options.skip_rows)
    file = read_file(options.file, reading)
    options = _with_columns(options, file)
    votes, label = _read_votes(options, file), options.label
    cast = file.frame[votes] if isinstance(votes, list) else file.votes.get(label or "", votes)
    values = (
        file.frame[label]
        if cast is None or label in file.frame
        else cast.get("label", cast.stack())
    )
    choices: dict[str, Any] = {
        "votes": votes,
        "features": options.features,
        "classes": _classes(values, options.classes),
    }
    if options.train:
        choices["train"] = read_file(
            options.train, reading if _is_alike(options.train, file) else ReadOptions()
        )
    _check_review_file(options)
    encoder: str | None = options.encoder
    if encoder and Path(encoder).is_dir():
        encoder = str(Path(encoder).absolute())
    with warnings.catch_warnings(action="ignore", category=LabelWarning):
        report = find_issues(file, label, encoder=encoder, **choices)
    return report.revised(report.findings, file.warnings), options


def _with_columns(options: Options, file: DataFile) -> Options:
    columns, label = [*file.frame.columns, *file.votes], options.label
    if label is None and not options.votes and (label := file.label) is None:
        raise InputError(
            f"Pass --label with the column to check. {file.path.name!r} has {listed(columns, 12)}."
        )
    label = label and _find_column(file, label, "--label")
    id = options.id and _find_column(file, options.id, "--id")
    names = [
        _find_column(file, name, "--features") for name in _split(options.features or [], columns)
    ]
    if id is not None:
        NamedColumns(read_data(file.frame[[id]]), id)  # It refuses gaps and repeats.
    return replace(options, label=label, id=id, features=names or None)


def _find_column(file: DataFile, name: str, option: str) -> str:
    columns = [*file.frame.columns, *file.votes]
    alike = [each for each in columns if each.strip().casefold() == name.strip().casefold()]
    if name not in columns and len(alike) != 1:
        refuse_misreading(file, name)
        cause = f"{file.path.name!r} has no column {name!r}, named in {option}."
        raise InputError(cause, did_you_mean(name, columns))
    return name if name in columns else alike[0]


def _is_alike(path: Path, file: DataFile) -> bool:
    """Whether the options for reading the one are taken to hold for the other."""
    return path.suffix.lower() == file.path.suffix.lower()


def _read_votes(options: Options, file: DataFile) -> list[str] | pd.DataFrame | None:
    """The names of columns, or a second file, whose items are values of --id or of `item`."""
    if not options.votes:
        return None
    table, path = file.frame, Path(options.votes[0]).expanduser()
    if len(options.votes) > 1 or options.votes[0] in table or not os.path.isfile(path):  # noqa: PTH113
        return [
            _find_column(file, name, "--votes") for name in _split(options.votes, table.columns)
        ]
    reading = ReadOptions(options.sep, options.encoding) if _is_alike(path, file) else ReadOptions()
    votes, name = read_file(path, reading).frame, options.id or "item"
    votes = votes if "item" in votes else votes.rename(columns={name: "item"})
    if "item" not in votes:
        return votes
    if name not in table:
        cause = f"The votes name items, but {file.path.name!r} has no column 'item'."
        raise InputError(cause, "Give the column that holds them as", "id")
    # The two files may have been read with different types.
    rows = find_items(pd.Index(table[name].astype(str)), votes["item"].astype(str))
    return votes.assign(item=table["item"].to_numpy()[rows] if "item" in table else rows)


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
    if options.command != "review":
        if path and not path.is_file():
            raise InputError(f"There is no review file {str(path)!r}.")
    elif not folder.is_dir() or not os.access(folder, os.W_OK):
        state = "cannot be written to" if folder.is_dir() else "does not exist"
        raise InputError(
            f"Decisions could not be saved: the folder {str(folder)!r} {state}. Pass --review-file "
            "with a path in another folder."
        )
    if path:
        read_log(path)
