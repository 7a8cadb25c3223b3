"""Which review file is about this data, and which others may be."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from clwidgets.errors import ReviewFileError
from clwidgets.review.decisions.unmatched import Unmatched
from clwidgets.review.identity.linkage import Linkage
from clwidgets.review.identity.matching import Verdict
from clwidgets.review.identity.row_keys import Table
from clwidgets.review.storage.location import default_files, every_file, is_named_for
from clwidgets.review.storage.log import Log
from clwidgets.review.storage.review_file import read_log


def choose_file(
    folder: Path, table: Table, follow: Callable[[Log], Linkage]
) -> tuple[Path, Log, Linkage, list[Unmatched]]:
    """The one in the folder that surely is, or else a free name; and what the others hold."""
    taken, free = default_files(folder, table.label_name)
    files, errors = [], []
    for path in taken:
        try:
            files.append((path, log := read_log(path), follow(log)))
        except ReviewFileError as error:
            errors.append(error)
    ours = [file for file in files if any(match.is_same for match in file[2].matches)]
    if errors and not ours:
        raise errors[0]  # It may be the one.
    if not ours:
        files += (renamed := list(_under_other_names(folder, taken, follow)))
        ours = [file for file in renamed if _has_these_labels(file[2], table)]
    ours.sort(key=lambda file: not any(match.is_identical for match in file[2].matches))
    chosen, doubts = ours[0] if ours else (free, Log(), follow(Log())), []
    for path, log, linkage in files:
        may_fit = (linkage.rows >= 0) | any(match.is_alike for match in linkage.matches)
        is_elsewhere = may_fit & ~np.isin(linkage.uids, chosen[2].uids)
        doubts.append(Unmatched(path, log, linkage, is_elsewhere, table))
    return *chosen, [doubt for doubt in doubts if len(doubt.entries)]


def _under_other_names(
    folder: Path, taken: list[Path], follow: Callable[[Log], Linkage]
) -> Iterator[tuple[Path, Log, Linkage]]:
    """The default files of other label columns, where this one may be that column renamed."""
    for path in (path for path in every_file(folder) if path not in taken):
        with suppress(ReviewFileError):
            log = read_log(path)
            if any(is_named_for(path, version.label_name) for version in log.versions.values()):
                linkage = follow(log)
                misfits = np.isin(linkage.verdicts, (Verdict.LABEL_CHANGED, Verdict.CLASS_GONE))
                if 10 * misfits.sum() <= len(misfits):
                    yield path, log, linkage


def _has_these_labels(linkage: Linkage, table: Table) -> bool:
    """Another question about the same rows can share a few answers by chance, but not all."""
    return any(
        match.is_same and (match.has_same_labels or match.version.label_name == table.label_name)
        for match in linkage.matches
    )
