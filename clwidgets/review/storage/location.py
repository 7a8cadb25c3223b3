"""Where review files are kept when the user names none, and how safe that place is."""

import glob
import re
import sys
from itertools import count
from pathlib import Path

from clwidgets.review.storage.review_file import holds_something

_SUFFIX = ".review.db"
_LONGEST_NAME = 60
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def default_files(folder: Path, label_name: str | None) -> tuple[list[Path], Path]:
    """The files in the folder that are named for this label, and the first free name."""
    stem = _stem(label_name)
    numbered = folder.glob(f"{glob.escape(stem)}-[0-9]*{_SUFFIX}")
    ours = [path for path in numbered if path.name[len(stem) + 1 : -len(_SUFFIX)].isdigit()]
    names = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{_SUFFIX}" for number in count(1))
    taken = filter(holds_something, [folder / f"{stem}{_SUFFIX}", *sorted(ours)])
    return list(taken), next(name for name in names if not holds_something(name))


def is_named_for(path: Path, label_name: str | None) -> bool:
    pattern = rf"{re.escape(_stem(label_name))}(-\d+)?{re.escape(_SUFFIX)}"
    return re.fullmatch(pattern, path.name) is not None


def every_file(folder: Path) -> list[Path]:
    return sorted(filter(holds_something, folder.glob(f"*{_SUFFIX}")))


def caveat(path: Path) -> str | None:
    """What "saved" leaves open where a flush does not reach lasting storage."""
    if "google.colab" not in sys.modules:
        return None
    download = f"run google.colab.files.download({str(path)!r})"
    if {"MyDrive", "My Drive", "Shareddrives"} & set(path.parts):
        return (
            "Colab copies this file to Drive in the background, so the latest decisions may be on "
            f"this machine alone. Before you leave, {download} or "
            "google.colab.drive.flush_and_unmount()."
        )
    return f"Colab deletes this machine's files when it stops. Before you leave, {download}."


def _stem(label_name: str | None) -> str:
    stem = re.sub(r"[^\w-]+", "_", label_name or "").strip("_-")[:_LONGEST_NAME] or "labels"
    return f"{stem}_" if _WINDOWS_DEVICES.fullmatch(stem) else stem
