"""Which review file is about this data, and which others may be."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from clwidgets.errors import ReviewFileError
from clwidgets.review.decisions.unmatched import Unmatched
from clwidgets.review.identity.row_keys import Table
from clwidgets.review.identity.tracks import Tracks
from clwidgets.review.storage.location import default_files
from clwidgets.review.storage.log import Log
from clwidgets.review.storage.review_file import read_log


def choose_file(
    folder: Path, table: Table, follow: Callable[[Log], Tracks]
) -> tuple[Path, Log, Tracks, list[Unmatched]]:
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
    ours.sort(key=lambda file: not any(match.is_identical for match in file[2].matches))
    chosen, doubts = ours[0] if ours else (free, Log(), follow(Log())), []
    for path, log, tracks in files:
        may_fit = (tracks.rows >= 0) | any(match.is_alike for match in tracks.matches)
        is_elsewhere = may_fit & ~np.isin(tracks.uids, chosen[2].uids)
        doubts.append(Unmatched(path, log, tracks, is_elsewhere, table))
    return *chosen, [doubt for doubt in doubts if len(doubt.entries)]
