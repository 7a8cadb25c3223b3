"""Choose the reader for a file, and check that the options suit it."""

import os
import warnings
from contextlib import chdir
from pathlib import Path

import pandas as pd

from clwidgets.data.files.data_file import MAX_BYTES, DataFile, Edits, ReadOptions, Rewritten
from clwidgets.data.images.folders import list_images
from clwidgets.errors import InputError, LabelWarning
from clwidgets.progress import sign_of_life


def open_data(
    path: str | os.PathLike[str],
    *,
    sep: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    skip_rows: int | None = None,
) -> DataFile:
    """Read a file or a folder, to pass to `find_issues` as X. `Review.export` can write it back.

    Parameters
    ----------
    path : str or Path
        A .csv, .tsv, .xlsx, .parquet, .json or .jsonl file, also as Label Studio or doccano export
        it; or a folder that has a folder of images for each class.
    sep : str, optional
        What stands between the cells of a text table. By default, as in the line of column names.
    encoding : str, optional
        Of a text table or of JSON, such as "cp1252". By default UTF-8.
    sheet : str, optional
        The sheet to read, where a workbook has several.
    skip_rows : int, optional
        The number of rows above the column names, such as a title.

    Returns
    -------
    DataFile
        Its `frame` has the rows, numbered from 0, less any that are blank.
    """
    file = read_file(path, ReadOptions(sep, encoding, sheet, skip_rows))
    for warning in file.warnings:
        warnings.warn(warning, LabelWarning, stacklevel=2)
    return file


def read_file(path: str | os.PathLike[str], options: ReadOptions) -> DataFile:
    # Not resolved: what belongs beside a link does not belong in a cache that it points to.
    file = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100
    kind = _kind_of(file, options)
    for option, value in options._asdict().items():
        if value is not None and option not in kind.options:
            raise InputError(f"{file.name!r} is {kind.description}.", "Leave out", option)
    if not isinstance(options.skip_rows, int | None) or (options.skip_rows or 0) < 0:
        raise InputError(f"{options.skip_rows!r} is no number of rows.", "Correct", "skip_rows")
    if (size := file.stat().st_size) > MAX_BYTES:
        raise InputError(
            f"{file.name!r} has {size / 1e9:.1f} GB, and the limit is {MAX_BYTES / 1e9:.0f}. "
            "Check it in parts."
        )
    try:
        with sign_of_life(f"Reading {file.name}"):
            found = kind(file, options) if size or file.is_dir() else None
    except InputError:
        raise
    except Exception as error:  # Readers raise all sorts on bytes that are not theirs.
        reason = str(getattr(error, "strerror", None) or error).rstrip(".")
        raise InputError(f"{file.name!r} cannot be read as {kind.description}: {reason}.") from None
    if found is None or found.frame.empty:
        raise InputError(
            f"{file.name!r} has no rows. It needs column names, and a row for each item."
        )
    return found


class ImageFolder(DataFile):
    description = "a folder of images"

    def _read(self, options: ReadOptions) -> pd.DataFrame:
        # Paths that start at the folder's name still name the same rows once it has been moved.
        with chdir(self.path.parent):
            table, self.class_depth, self.warnings = list_images(Path(self.path.name))
        self.label = "label"
        return table.set_axis(range(1, len(table) + 1))

    def rewritten(self, edits: Edits) -> Rewritten:
        raise InputError("A folder is written as a folder. Give a path with no suffix.")


def _kind_of(file: Path, options: ReadOptions) -> type[DataFile]:
    """Each format's libraries load only for a file of that format."""
    if os.path.isdir(file):  # noqa: PTH112  # Path's own tests raise on a name that is too long.
        return ImageFolder
    if not os.path.isfile(file):  # noqa: PTH113
        raise InputError(f"There is no file or folder {str(file)[:300]!r}.")
    match file.suffix.lower():
        case ".xlsx" | ".xlsm":
            from clwidgets.data.files.workbook import WorkbookFile

            return WorkbookFile
        case ".parquet" | ".pq":
            from clwidgets.data.files.parquet import ParquetFile

            return ParquetFile
        case ".json" | ".jsonl" | ".ndjson":
            from clwidgets.data.files.records import RecordsFile

            return RecordsFile
        case suffix if suffix in (".csv", ".tsv", ".txt") or options.sep:
            from clwidgets.data.files.delimited import DelimitedFile

            return DelimitedFile
    raise InputError(
        f"{file.name!r} is not a .csv, .tsv, .xlsx, .parquet, .json or .jsonl file. Save it as one "
        "of those, and unpack an archive first.",
        "If it is text with a separator between its cells, pass",
        "sep",
    )
