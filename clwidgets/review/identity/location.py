"""Which file a review uses when the user names none."""

import glob
import re
from itertools import count
from pathlib import Path

from clwidgets.review.identity import kinship
from clwidgets.review.identity.content import Content
from clwidgets.review.storage import review_file
from clwidgets.review.storage.log import Log
from clwidgets.review.storage.records import Source

SUFFIX = ".review.db"
_LONGEST_NAME = 60
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def read_log(path: Path) -> Log:
    log = Log()
    with review_file.reading(path) as file:
        if file:
            file.check_integrity()
            log.extend(file.read([], ()))
    return log


def precedent(log: Log, content: Content) -> Source | None:
    """The latest version of the data in the log that shares its rows with this data."""
    sources = reversed(log.sources.values())
    return next((s for s in sources if kinship.shares_rows(s, content, log.positions_in(s))), None)


def is_about(log: Log, content: Content) -> bool:
    return precedent(log, content) is not None or any(
        kinship.is_edited_version(source, content, log.positions_in(source))
        for source in log.sources.values()
    )


def default_file(folder: Path, content: Content) -> tuple[Path, Log, list[str]]:
    """The file in the folder that is about this data, or else a free name; and any warnings."""
    stem = _safe_name(content.label_name)
    numbered = folder.glob(f"{glob.escape(stem)}-[0-9]*{SUFFIX}")
    ours = [path for path in numbered if path.name[len(stem) + 1 : -len(SUFFIX)].isdigit()]
    others = {}
    for path in filter(review_file.holds_something, [folder / f"{stem}{SUFFIX}", *sorted(ours)]):
        others[path] = read_log(path)
        if precedent(others[path], content):
            return path, others[path], []
    for path, log in others.items():
        if is_about(log, content):
            return path, log, []
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    free = next(folder / name for name in names if not review_file.holds_something(folder / name))
    doubts = (_doubt(path, log, content, free) for path, log in others.items())
    return free, Log(), list(filter(None, doubts))[-1:]


def _doubt(path: Path, log: Log, content: Content, chosen: Path) -> str | None:
    for source in log.sources.values():
        is_alike = kinship.has_same_labels(source, content, log.positions_in(source))
        if is_alike and (change := kinship.describe_change(source, content)):
            return (
                f"{path.name} holds decisions on data with the same labels, but they match no row "
                f"here, so this review uses {chosen.name}. {change}"
            )
    return None


def _safe_name(label_name: str | None) -> str:
    name = re.sub(r"[^\w-]+", "_", label_name or "").strip("_-")[:_LONGEST_NAME] or "labels"
    return f"{name}_" if _WINDOWS_DEVICES.fullmatch(name) else name
