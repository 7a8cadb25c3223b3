"""The files that leave a review and come back. A failed export leaves what was there as it was."""

import os
import shutil
import stat
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from clwidgets.core.arrays import Ints
from clwidgets.data.files.data_file import DataFile
from clwidgets.data.images.decoding import Images
from clwidgets.errors import InputError
from clwidgets.exchange.corrected import corrected_table
from clwidgets.exchange.data_files import csv_bytes, parquet_bytes
from clwidgets.exchange.image_folder import export_folder
from clwidgets.exchange.own_file import edits_of
from clwidgets.exchange.summary.page import page_bytes
from clwidgets.exchange.workbook import tables_as_workbook
from clwidgets.exchange.worksheet.merging import holds_unmerged_work, merge_worksheet
from clwidgets.exchange.worksheet.writing import content_of, worksheet_bytes
from clwidgets.review import tables
from clwidgets.review.session import ReviewSession
from clwidgets.wording import counted

_DATABASE, _ZIP = b"SQLite format 3\0", b"PK\3\4"
_OTHER_SPREADSHEETS = ".csv", ".xls", ".ods", ".numbers"


def export_results(
    session: ReviewSession, path: Path, *, mark_excluded: bool = False, links: bool = False
) -> list[str]:
    """Returns what the user should know of the result."""
    report, suffix = session.report, path.suffix.lower()
    formats = {
        ".xlsx": _workbook,
        ".csv": csv_bytes,
        ".parquet": parquet_bytes,
        ".html": page_bytes,
    }
    file = report.data.file
    if file and not file.path.is_dir() and suffix == file.path.suffix.lower():
        return _export_own(session, file, path, mark_excluded)
    if mark_excluded:
        raise InputError(
            "Excluded rows can be marked only in the file that was read.",
            "Leave out",
            "mark_excluded",
        )
    if not suffix:
        return export_folder(report, session.store.state, path, links)
    if suffix not in formats:
        own = [file.path.suffix] if file and file.path.is_file() else []
        raise InputError(
            f"{path.name!r} must end in one of {', '.join(dict.fromkeys([*own, *formats]))}."
        )
    _save(session, path, lambda: formats[suffix](session))
    return []


def export_record(session: ReviewSession, path: Path) -> Path:
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"The record is a workbook, so {path.name!r} must end in .xlsx.")
    _refuse_source(session, path)
    return _save(session, path, lambda: _workbook(session))


def _export_own(
    session: ReviewSession, file: DataFile, path: Path, mark_excluded: bool
) -> list[str]:
    file.check_unchanged()
    edits = edits_of(session.report, session.store.state, mark_excluded)
    content, n_guarded = file.rewritten(edits)
    _save(session, path, lambda: content)
    if _is_source(session, path):
        file.expect(content)
    note = (
        f"{counted(n_guarded, 'cell')} could have run as a formula in a spreadsheet, and got a "
        "space in front."
    )
    return [note] * bool(n_guarded)


def _is_source(session: ReviewSession, path: Path) -> bool:
    return bool((file := session.report.data.file) and path.resolve() == file.path.resolve())


def _refuse_source(session: ReviewSession, path: Path) -> None:
    if _is_source(session, path):
        raise InputError(f"{path} is the file that the data came from. Choose another path.")


def export_worksheet(
    session: ReviewSession, path: Path, rows: Ints, images: Images | None, columns: Any
) -> Path:
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"A worksheet is a workbook, so {path.name!r} must end in .xlsx.")
    _refuse_source(session, path)
    content = partial(content_of, session, rows, images, columns)
    return _save(session, path, lambda: worksheet_bytes(content()))


def merge_file(session: ReviewSession, path: Path, reviewer: str | None) -> list[str]:
    """Returns warnings about what could not be applied."""
    suffix = "" if _starts_with(path, _DATABASE) else path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return merge_worksheet(session, path, reviewer)
    if suffix in _OTHER_SPREADSHEETS:
        raise InputError(f"A worksheet comes back as a workbook. Save {path.name} as .xlsx first.")
    if reviewer is not None:
        raise InputError("reviewer= is for a worksheet. A review file names its own reviewers.")
    session.store.merge(path)
    return []


def _workbook(session: ReviewSession) -> bytes:
    report, store = session.report, session.store
    loose_ends = {
        "conflicts": tables.conflicts_table(report, store),
        "unmatched": tables.unmatched_table(report, store),
    }
    sheets = {
        "corrected": tables.with_row_names(corrected_table(report, store.state)),
        "decisions": tables.with_row_names(tables.decisions_table(report, store)),
        "history": tables.history_table(report, store),
    }
    sheets |= {name: tables.with_row_names(t) for name, t in loose_ends.items() if len(t)}
    return tables_as_workbook(sheets)


def _save(session: ReviewSession, path: Path, make: Callable[[], bytes]) -> Path:
    if path.resolve() == session.store.path.resolve() or _starts_with(path, _DATABASE):
        raise InputError(f"{path} is a review file or another database. Choose another path.")
    if _starts_with(path, _ZIP) and holds_unmerged_work(session, path):
        raise InputError(
            f"{path} is a worksheet with answers that this review does not have. merge() it "
            "first, or choose another path."
        )
    content = make()
    try:
        _replace(path.resolve(), content)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Put that right, or choose another path."
        ) from error
    return path


def _replace(path: Path, content: bytes) -> None:
    """In one step, by a file that nobody can read who could not read the one that was there."""
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}.part")
    try:
        draft.touch(0o600 if path.exists() else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # It may be about to replace the only copy.
        if path.exists():
            _copy_access(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(old: Path, new: Path) -> None:
    was = old.stat()
    if hasattr(os, "chown"):
        try:
            os.chown(new, was.st_uid if os.geteuid() == 0 else -1, was.st_gid)
        except OSError:  # The group's rights must not pass to another group.
            new.chmod(stat.S_IMODE(was.st_mode) & ~stat.S_IRWXG)
            return
    shutil.copystat(old, new)  # With any access control list, but also the old time.
    new.touch()


def _starts_with(path: Path, signature: bytes) -> bool:
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return file.read(len(signature)) == signature
    except OSError as error:
        raise InputError(
            f"{path} cannot be read: {error.strerror}. If another program has it open, close that."
        ) from error
