"""A folder of images for each class, as a table."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from clwidgets.data.images.detection import SUFFIXES
from clwidgets.errors import InputError, LabelWarning
from clwidgets.wording import counted, listed

_SPLITS = {"train", "training", "val", "valid", "validation", "dev", "test", "testing"}


def read_images(folder: str | os.PathLike[str]) -> pd.DataFrame:
    """List the images in a folder that has a folder for each class.

    Returns a frame of `path` and `label`, sorted by path. The paths begin with `folder` as it was
    given. An image at any depth takes the name of its top folder, and one beside those folders has
    no label. Hidden files and files of other kinds are passed over. No file is opened.

    Examples
    --------
    >>> import clwidgets as clw
    >>> report = clw.find_issues(clw.read_images("photos"), "label")  # doctest: +SKIP
    """
    root = Path(folder).expanduser()
    if not root.is_dir():
        raise InputError(
            f"{root.absolute()} is not a folder. Pass one that has a folder of images for each "
            "class. An archive must be unpacked first."
        )
    files = sorted(_image_files(root, {root.resolve()}))
    labels = [None if file.parent == root else file.relative_to(root).parts[0] for file in files]
    classes = sorted(set(filter(None, labels)))
    if not classes:
        raise InputError(
            f"{root.absolute()} has {counted(len(files), 'image')} and no folder of images. Put "
            f"each class in a folder of its own, as in {root / 'cat' / '1.jpg'}, or pass "
            "your own table of paths and labels."
        )
    if {name.casefold() for name in classes} <= _SPLITS:
        warnings.warn(
            f"The folders {listed(classes)} were read as classes, but look like splits. To read "
            f"one of them, pass {str(root / classes[0])!r}.",
            LabelWarning,
            stacklevel=2,
        )
    return pd.DataFrame({"path": [file.as_posix() for file in files], "label": labels})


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
