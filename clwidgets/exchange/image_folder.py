"""The corrected photographs, in a new folder for each class."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PurePosixPath

import numpy as np

from clwidgets.data.files.opening import ImageFolder
from clwidgets.data.images.decoding import Images
from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.progress import progress_bar
from clwidgets.review.decisions.state import State
from clwidgets.wording import counted

_UNSAFE = re.compile(r'[\x00-\x1f/\\<>:"|?*]|^\.|[. ]$')


def export_folder(report: Report, state: State, folder: Path, links: bool) -> list[str]:
    """It appears whole or not at all. Returns a warning if some rows have no file."""
    images, source = _photographs(report), report.data.file
    if os.path.lexists(folder) and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(f"{folder} is there already. Choose a name for a new folder.")
    if isinstance(source, ImageFolder) and folder.resolve().is_relative_to(source.path.resolve()):
        raise InputError(f"{folder} would be read as a class next time. Choose a place outside.")
    draft, names = folder.with_name(f".{uuid.uuid4().hex[:12]}.part"), list(_names(report, state))
    try:
        draft.mkdir()
        with progress_bar("Copying images", "image") as progress:
            for number, (position, name) in enumerate(names):
                progress(number, len(names))
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                _write(images, position, draft / name, links)
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error}. Nothing was changed.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    n_missing = int(state.kept.sum()) - len(names)
    return [f"Left out {counted(n_missing, 'row')} whose image is missing."] * bool(n_missing)


def _photographs(report: Report) -> Images:
    found = report.data.photographs or report.data.images
    if not found or report.is_multilabel:
        raise InputError(
            "A path with no suffix is a folder, which is for photographs with one class each. "
            "End the name in .csv, .xlsx, .parquet or .html."
        )
    return next(iter(found.values()))


def _names(report: Report, state: State) -> Iterator[tuple[int, PurePosixPath]]:
    """A file keeps its place in the source folder but for its class. Those that stay come first."""
    images, source, taken = _photographs(report), report.data.file, set()
    classes = _distinct([_UNSAFE.sub("_", str(name)) for name in report.classes])
    rows = [row for row in np.flatnonzero(state.kept).tolist() if images.digests[row]]
    for row in sorted(rows, key=lambda row: state.codes[row] != report.labels.codes[row]):
        own = [classes[code] for code in report.labels.members(state.codes[row])]
        parts = [*own, images.file_name(row)]
        if isinstance(source, ImageFolder):
            _, *below = PurePosixPath(images.items[row]).parts
            depth = min(source.class_depth, len(below) - 1)
            parts = [*below[:depth], *own, *(below[depth + 1 :] or below[-1:])]
        name = first = PurePosixPath(*parts)
        numbers = count(2)
        # Windows and macOS take names that differ in case for one.
        while str(name).casefold() in taken:
            name = first.with_stem(f"{first.stem}-{next(numbers)}")
        taken.add(str(name).casefold())
        yield row, name


def _distinct(names: list[str]) -> list[str]:
    folded = [name.casefold() for name in names]
    return [
        f"{name}-{n + 1}" if (n := folded[:place].count(folded[place])) else name
        for place, name in enumerate(names)
    ]


def _write(images: Images, position: int, target: Path, links: bool) -> None:
    if images.digest(position) != images.digests[position]:
        raise InputError(
            f"{images.file_name(position)} has changed since it was read. Open it again."
        )
    images.save(position, target, links)
