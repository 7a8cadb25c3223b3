"""What a worksheet shows of each row."""

import uuid
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from clwidgets.core.arrays import Ints
from clwidgets.data.data import Data
from clwidgets.data.images.decoding import Images
from clwidgets.errors import InputError
from clwidgets.exchange.cells import as_cell
from clwidgets.exchange.worksheet.choices import Choices
from clwidgets.exchange.worksheet.keys import LineKey, cell_hashes
from clwidgets.exchange.worksheet.layout import GIVEN, HEADERS, KEY, ROW, SUGGESTED
from clwidgets.issues.report import Report
from clwidgets.review.columns import own_columns
from clwidgets.review.session import ReviewSession
from clwidgets.review.shown import MOST_COLUMNS, TINY_SIDE, text_columns
from clwidgets.wording import did_you_mean

PICTURE_SIDE = 160
_LONGEST_TEXT = 20_000


@dataclass(frozen=True)
class Content:
    ours: dict[str, list[Any]]
    """The cells under each of our headers."""
    theirs: dict[str, list[Any]]
    """The user's own columns."""
    pictures: list[BytesIO | None]
    choices: Choices


def next_rows(session: ReviewSession, n_rows: int, images: Images | None, columns: Any) -> Content:
    """The review file notes that they went out, so that it can follow them if the data changes."""
    report, store, ranking = session.report, session.store, session.queue.ranking()
    names = _read_columns(report, columns)
    is_pictured = images and (images.column not in report.data.images or images.column in names)
    positions = session.queue.waiting(ranking)[:n_rows]
    if len(positions) == 0:
        raise InputError("Every labelled row is decided, so none is left for a worksheet.")
    store.mark("match", positions, uid := uuid.uuid4().hex)
    number = store.log.numbers[uid]
    sent, table = store.log.entries[store.log.span(number)], store.keys.table
    recipe = table.new_recipe(table.columns.named(names), None)
    entries = table.keys(recipe).entries(positions)
    for field in ("track", "row", "given"):
        entries[field] = sent[field]
    suggested = store.codec.write(ranking.suggested[positions])
    entries["suggested"] = np.where(suggested == "null", entries["given"], suggested)

    choices = Choices(report.labels, store.codec)
    theirs = _own_cells(report.data, positions, images, names)
    ours = {
        ROW: list(map(_shown, report.data.index[positions].tolist())),
        GIVEN: list(map(choices.text, entries["given"])),
        SUGGESTED: list(map(choices.text, entries["suggested"])),
    }
    hashes = [cell_hashes(*column) for column in (theirs or {ROW: ours[ROW]}).items()]
    most_varied = max(hashes, key=lambda column: len(set(column)))
    version, lines = store.log.actions[number].version, zip(entries, most_varied, strict=True)
    ours[KEY] = [LineKey.of(uid[:12], version, recipe, *line).as_cell() for line in lines]
    pictures = (
        [_picture(images, row) for row in positions.tolist()] if images and is_pictured else []
    )
    return Content(ours, theirs, pictures, choices)


def _read_columns(report: Report, columns: Any) -> list[Any]:
    """Those that the user names, or else the features: a worksheet leaves the building."""
    data, own = report.data, list(own_columns(report.data).columns)
    if columns is not None:
        names = list(columns) if pd.api.types.is_list_like(columns) else [columns]
        for name in names:
            if name not in own and name not in data.label_columns:
                raise InputError(f"There is no column {name!r}. {did_you_mean(name, own)}")
        return names
    if data.frame is None:
        return own
    used = report.features["used"]
    return list(used.index[used]) if used.any() else data.feature_columns


def _own_cells(
    data: Data, positions: Ints, images: Images | None, names: list[Any]
) -> dict[str, list[Any]]:
    own, wanted = own_columns(data), set(names)
    numbers = [n for n in text_columns(data, images) if own.columns[n] in wanted][:MOST_COLUMNS]
    columns: dict[str, list[Any]] = {}
    for name, column in own.iloc[positions, numbers].items():
        header = str(_shown(str(name)))
        while header.strip().casefold() in HEADERS or header in columns:
            header += "_data"
        columns[header] = list(map(_shown, column.tolist()))
    return columns


def _shown(value: Any) -> Any:
    cell = as_cell(value)
    if isinstance(cell, str) and len(cell) > _LONGEST_TEXT:
        return cell[:_LONGEST_TEXT] + "…"
    return None if pd.isna(cell) is True else cell


def _picture(images: Images, position: int) -> BytesIO | None:
    """At twice the size that it is shown, for zooming in. It keeps none of the file's metadata."""
    side = 2 * PICTURE_SIDE
    try:
        image = images.open(position, side)
    except Exception:  # Decoders raise all sorts on a damaged file.
        return None
    method = Image.Resampling.NEAREST if max(image.size) < TINY_SIDE else Image.Resampling.LANCZOS
    scale = side / max(image.size)
    width, height = (max(1, round(scale * length)) for length in image.size)
    image = image.resize((width, height), method)
    flat = Image.new("RGB", image.size, "lightgrey")
    flat.paste(image, mask=image.getchannel("A") if image.mode == "RGBA" else None)
    flat.save(content := BytesIO(), "jpeg", quality=85)
    return content
