"""A worksheet as a workbook: a plain table to fill, then the help, then the drop-down's list."""

import datetime
import math
import uuid
from dataclasses import dataclass
from io import BytesIO
from typing import Any
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from PIL import Image

from clwidgets.core.arrays import Ints
from clwidgets.data.data import Data
from clwidgets.data.images.decoding import Images
from clwidgets.errors import InputError
from clwidgets.exchange.workbook import as_cell, workbook_bytes, write_cell
from clwidgets.exchange.worksheet.choices import AS_GIVEN, AS_SUGGESTED, NO_TAGS, Choices
from clwidgets.exchange.worksheet.layout import (
    ANSWER,
    GIVEN,
    HEADERS,
    KEY,
    NAME_PROMPT,
    NOTE,
    PICTURE,
    ROW,
    SUGGESTED,
    LineKey,
    cell_hashes,
)
from clwidgets.issues.report import Report
from clwidgets.review.columns import own_columns
from clwidgets.review.session import ReviewSession
from clwidgets.review.shown import MOST_COLUMNS, TINY_SIDE, text_columns
from clwidgets.wording import counted, did_you_mean

PICTURE_SIDE = 160
_LONGEST_TEXT = 20_000
ROWS_SHEET, GUIDE_SHEET, CHOICES_SHEET = "rows to check", "your name and help", "choices"
# In characters. With this much before the labels, the answer is still on a laptop's screen.
_ROOM_FOR_THE_ITEM = 80
_NARROWEST_PROSE, _WIDEST_TEXT, _WIDEST_LABEL, _NOTE_WIDTH = 35, 62, 30, 28
# In points, and the margin in pixels.
_LINE_HEIGHT, _PADDING, _TALLEST, _MARGIN = 15, 8, 409, 5

_CELL = {"valign": "vcenter", "text_wrap": True, "bottom": 1, "bottom_color": "#D9DDE3"}
_CELL |= {"align": "left", "indent": 1}
# As text, or a spreadsheet would make a number of "007" and a date of "3-4".
_INPUT = _CELL | {"num_format": "@", "bg_color": "#FFF9E3"}
_INPUT |= {"bottom_color": "#E3D6A4", "right": 1, "right_color": "#E3D6A4"}
_HEADER = _CELL | {"bold": True, "font_color": "#FFFFFF", "bg_color": "#2F4562"}
_STYLES: dict[str, dict[str, Any]] = {
    "cell": _CELL,
    "time": _CELL | {"num_format": "yyyy-mm-dd hh:mm:ss"},
    "quiet": _CELL | {"font_color": "#667080"},
    "strong": _CELL | {"bold": True},
    "key": {"num_format": "@"},
    "input": _INPUT,
    "header": _HEADER,
    "input header": _HEADER | {"font_color": "#1C2430", "bg_color": "#FFD966"},
    "title": {"bold": True, "font_size": 16, "valign": "vcenter", "indent": 1},
}


@dataclass(frozen=True)
class Content:
    ours: dict[str, list[Any]]
    """The cells under each of our headers."""
    theirs: dict[str, list[Any]]
    """The user's own columns."""
    pictures: list[BytesIO | None]
    choices: Choices


def content_of(
    session: ReviewSession, positions: Ints, images: Images | None, columns: Any
) -> Content:
    """The review file notes that they went out, so that it can follow them if the data changes."""
    report, store, ranking = session.report, session.store, session.queue.ranking()
    names = _read_columns(report, columns)
    is_pictured = images and (images.column not in report.data.images or images.column in names)
    if len(positions) == 0:
        raise InputError("Every labelled row is decided, so none is left for a worksheet.")
    store.log_rows("match", positions, uid := uuid.uuid4().hex)
    number = store.log.numbers[uid]
    sent, table = store.log.entries[store.log.span(number)], store.keys.table
    recipe = table.new_recipe(table.columns.named(names), None)
    entries = table.keys(recipe).entries(positions)
    for field in ("row_uid", "row", "given"):
        entries[field] = sent[field]
    suggested = store.codec.write(ranking.suggested[positions])
    entries["suggested"] = np.where(suggested == "null", entries["given"], suggested)

    choices = Choices(report.labels, store.codec)
    theirs = _own_cells(report.data, positions, images, names)
    ours = {
        ROW: list(map(_shown, report.data.row_names[positions].tolist())),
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


def worksheet_bytes(content: Content) -> bytes:
    def write(book: Any) -> None:
        styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        _write_rows(book.add_worksheet(ROWS_SHEET), content, styles)
        _write_guide(book.add_worksheet(GUIDE_SHEET), content, styles)
        _write_choices(book.add_worksheet(CHOICES_SHEET), content.choices, styles)

    return workbook_bytes(write, in_memory=True)


def _write_rows(sheet: Any, content: Content, styles: dict[str, Any]) -> None:
    n_rows, widths = len(content.ours[ROW]), _widths(content)
    headers, cells = list(widths), content.ours | content.theirs
    if content.pictures:
        cells[PICTURE] = [None if picture else "cannot be shown" for picture in content.pictures]
    for column, (header, width) in enumerate(widths.items()):
        sheet.set_column(column, column, width, None, {"hidden": header == KEY})
        style = "input header" if header in (ANSWER, NOTE) else "header"
        write_cell(sheet, 0, column, header, styles[style])
    sheet.set_row(0, 2 * _LINE_HEIGHT)

    for row in range(n_rows):
        line = {header: column[row] for header, column in cells.items()}
        for column, header in enumerate(headers):
            write_cell(sheet, row + 1, column, line.get(header), styles[_style(header, line)])
        n_lines = max(_n_lines(line[name], widths[name]) for name in line if name != KEY)
        least = 0.75 * (PICTURE_SIDE + 2 * _MARGIN) if content.pictures else 0
        sheet.set_row(row + 1, min(_TALLEST, max(least, n_lines * _LINE_HEIGHT + _PADDING)))
        if content.pictures and (picture := content.pictures[row]):
            # Wholly inside its cell, and moved and sized with it, so that it is sorted with it.
            place = {"object_position": 1, "x_offset": _MARGIN, "y_offset": _MARGIN}
            look = {"x_scale": 0.5, "y_scale": 0.5, "description": f"Row {line[ROW]}"}
            options = {"image_data": picture, **place, **look}
            sheet.insert_image(row + 1, headers.index(PICTURE), "picture.jpg", options)

    answer = headers.index(ANSWER)
    sheet.data_validation(1, answer, n_rows, answer, _drop_down(content.choices))
    hint = f"Fill the yellow cells. Put your name on the sheet “{GUIDE_SHEET}”."
    sheet.write_comment(0, answer, hint, {"width": 260, "height": 60, "font_size": 10})
    sheet.autofilter(0, 0, n_rows, len(headers) - 1)
    sheet.freeze_panes(1, 0)
    sheet.set_selection(1, answer, 1, answer)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    sheet.repeat_rows(0)
    _tidy(sheet)


def _widths(content: Content) -> dict[str, float]:
    """The columns in their order. If the user's do not fit, all but a text come after the note."""
    theirs = {name: _width(name, cells, _WIDEST_TEXT) for name, cells in content.theirs.items()}
    widths = {ROW: _width(ROW, content.ours[ROW], _WIDEST_LABEL)}
    widths |= {PICTURE: (PICTURE_SIDE + 3 * _MARGIN) / 7} if content.pictures else {}
    if sum(theirs.values()) + widths.get(PICTURE, 0) <= _ROOM_FOR_THE_ITEM:
        widths |= theirs
    elif theirs[widest := max(theirs, key=theirs.__getitem__)] > _NARROWEST_PROSE:
        widths[widest] = theirs[widest]
    widths |= {name: _width(name, content.ours[name], _WIDEST_LABEL) for name in (GIVEN, SUGGESTED)}
    # The key is beside the answer, so that no range can be sorted with the one and not the other.
    widths |= {KEY: 10, ANSWER: max(widths[GIVEN], widths[SUGGESTED]), NOTE: _NOTE_WIDTH}
    return widths | theirs


def _width(header: str, cells: list[Any], widest: int) -> float:
    """With room for the indent, and in the header for the filter's button."""
    return min(widest, max(_length(header) + 6, *(_length(cell) + 4 for cell in cells)))


def _length(cell: Any) -> int:
    text = f"{cell:.9g}" if isinstance(cell, float) else "" if cell is None else str(cell)
    text = text.ljust(19) if isinstance(cell, datetime.date) else text
    return len(text) + sum(east_asian_width(letter) in "WF" for letter in text)


def _n_lines(cell: Any, width: float) -> int:
    """Spreadsheets do not fit a row to its text when they open a file."""
    paragraphs = cell.split("\n") if isinstance(cell, str) else [""]
    return sum(max(1, math.ceil(_length(text) / (width - 4))) for text in paragraphs)


def _style(header: str, line: dict[str, Any]) -> str:
    if header == SUGGESTED:
        return "quiet" if line[SUGGESTED] == line[GIVEN] else "strong"
    ours = {ROW: "quiet", PICTURE: "quiet", KEY: "key", ANSWER: "input", NOTE: "input"}
    return "time" if isinstance(line.get(header), datetime.date) else ours.get(header, "cell")


def _drop_down(choices: Choices) -> dict[str, Any]:
    """From a sheet, since a list within the rule holds 255 characters and no comma."""
    return {
        "validate": "list",
        "source": f"={CHOICES_SHEET}!$A$2:$A${len(choices.listed) + 1}",
        "show_error": not choices.has_tags,
        "error_type": "warning",
        "error_title": "Not in the list",
        "error_message": "Choose from the list. Any other answer is passed on, but not applied.",
    }


def _write_guide(sheet: Any, content: Content, styles: dict[str, Any]) -> None:
    sheet.set_column(0, 0, 24)
    sheet.set_column(1, 1, width := 84)
    sheet.set_row(0, 40)
    title = f"Please check the labels of {counted(len(content.ours[ROW]), 'row')}"
    write_cell(sheet, 0, 0, title, styles["title"])
    for row, (topic, text) in enumerate([(NAME_PROMPT, None), *_help(content)], 1):
        sheet.set_row(row, _n_lines(text, width) * _LINE_HEIGHT + 2 * _PADDING)
        write_cell(sheet, row, 0, topic, styles["strong"])
        write_cell(sheet, row, 1, text, styles["cell" if text else "input"])
    sheet.set_selection(1, 1, 1, 1)
    sheet.set_tab_color("#FFD966")
    _tidy(sheet)


def _help(content: Content) -> list[tuple[str, str]]:
    words = content.choices.words
    task = "choose the right label in the yellow column “answer”, even if it is the given one."
    if content.choices.has_tags:
        sign = content.choices.separator.strip(" ").replace("\n", "a new line")
        task = (
            f"choose “{words[AS_GIVEN]}”, “{words[AS_SUGGESTED]}” or “{words[NO_TAGS]}” in the "
            f"yellow column “answer”. Or type all the row's right tags, with “{sign}” between them."
        )
    sorting = "Sort and filter with the buttons in the header, which keep each row together."
    if content.pictures:
        sorting += " Excel in a browser and other programs may leave the pictures behind in a sort."
    return [
        ("What to do", f"For each row of the sheet “{ROWS_SHEET}”, {task}"),
        (GIVEN, "The label that the row has now."),
        (SUGGESTED, "A model's guess, in bold where it differs. Trust your own judgement."),
        (words["exclude"], "Answer this if the row does not belong in the data at all."),
        (words["unsure"], "Answer this if you cannot tell. A note can say why."),
        ("Short of time?", "Start at the top, and leave the rest blank. A blank changes nothing."),
        ("Sorting", sorting),
        ("When you are done", "Save this file as .xlsx, and send it back."),
    ]


def _write_choices(sheet: Any, choices: Choices, styles: dict[str, Any]) -> None:
    sheet.set_column(0, 0, _width("answers", choices.listed, _WIDEST_TEXT))
    for row, text in enumerate(["answers", *choices.listed]):
        write_cell(sheet, row, 0, text, styles["cell" if row else "header"])
    _tidy(sheet)


def _tidy(sheet: Any) -> None:
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
