"""A folder of images for each class, as a table."""

import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from clwidgets.data.images.detection import SUFFIXES
from clwidgets.errors import InputError, LabelWarning
from clwidgets.wording import counted, listed

_SPLIT = re.compile(r"(?i)(?<![a-z])(train(ing)?|val(id(ation)?)?|dev|test(ing)?)(?![a-z])")


def read_images(folder: str | os.PathLike[str]) -> pd.DataFrame:
    """List the images in a folder that has a folder for each class.

    Returns a frame of `path` and `label`, sorted by path. The paths begin with `folder` as it was
    given. An image at any depth takes the name of its top folder, and one beside those folders has
    no label. A lone folder around the classes, or splits such as `train` and `test`, are no
    classes. Hidden files and files of other kinds are passed over. No file is opened.

    Examples
    --------
    >>> import clwidgets as clw
    >>> report = clw.find_issues(clw.read_images("photos"), "label")  # doctest: +SKIP
    """
    table, _, doubts = list_images(Path(folder).expanduser())
    for doubt in doubts:
        warnings.warn(doubt, LabelWarning, stacklevel=2)
    return table


def list_images(root: Path) -> tuple[pd.DataFrame, int, list[str]]:
    """The table, the number of folders between the root and the classes, and any warnings."""
    if not root.is_dir():
        raise InputError(
            f"{root.absolute()} is not a folder. Pass one that has a folder of images for each "
            "class. An archive must be unpacked first."
        )
    files, depth = sorted(_image_files(root, {root.resolve()})), 0
    folders = [file.relative_to(root).parent.parts for file in files]
    while _are_above_classes(below := _subfolders(set(folders), depth)):
        depth += 1
    if not below:
        raise InputError(
            f"{root.absolute()} has {counted(len(files), 'image')} and no folder of images. Put "
            f"each class in a folder of its own, as in {root / 'cat' / '1.jpg'}, or pass "
            "your own table of paths and labels."
        )
    labels, inner = (
        [parts[depth] if len(parts) > depth else None for parts in folders],
        below.values(),
    )
    doubt = (
        f"The folders {listed(sorted(below))} were read as classes, but hold the same folders, as "
        f"splits do. If those are the classes, pass one such as {str(root / min(below))!r}."
    )
    are_alike = all(len(each) > 1 and each == next(iter(inner)) for each in inner)
    table = pd.DataFrame({"path": [file.as_posix() for file in files], "label": labels})
    return table, depth, [doubt] * are_alike


def _subfolders(folders: set[tuple[str, ...]], depth: int) -> dict[str, set[str]]:
    """For each folder at this depth, those within it. An empty name stands for its own images."""
    found: dict[str, set[str]] = {}
    for parts in (parts for parts in folders if len(parts) > depth):
        found.setdefault(parts[depth], set()).add("".join(parts[depth + 1 : depth + 2]))
    return found


def _are_above_classes(folders: dict[str, set[str]]) -> bool:
    has_folders = any(inner - {""} for inner in folders.values())
    return has_folders and (len(folders) == 1 or all(map(_SPLIT.search, folders)))


def _image_files(folder: Path, parents: set[Path]) -> Iterator[Path]:
    """Links are followed, except back to one of the `parents`."""
    try:
        entries = list(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder} cannot be listed: {error.strerror}.") from error
    for entry in entries:
        if entry.name.startswith(".") or entry.name in ("__MACOSX", "@eaDir"):
            continue
        if not entry.is_dir():
            if entry.name.lower().endswith(SUFFIXES):
                yield entry
        elif entry.resolve() not in parents:
            yield from _image_files(entry, parents | {entry.resolve()})
