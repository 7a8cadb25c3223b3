"""A worksheet as a workbook: a plain table to fill, then the help, then the drop-down's list."""

import datetime
import math
from typing import Any
from unicodedata import east_asian_width

from clwidgets.exchange.workbook import workbook_bytes, write_cell
from clwidgets.exchange.worksheet import layout
from clwidgets.exchange.worksheet.choices import AS_GIVEN, AS_SUGGESTED, NO_TAGS, Choices
from clwidgets.exchange.worksheet.content import PICTURE_SIDE, Content
from clwidgets.exchange.worksheet.layout import (
    ANSWER,
    GIVEN,
    KEY,
    NOTE,
    PICTURE,
    ROW,
    SUGGESTED,
)
from clwidgets.wording import counted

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


def worksheet_bytes(content: Content) -> bytes:
    def write(book: Any) -> None:
        styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        _write_rows(book.add_worksheet(layout.ROWS_SHEET), content, styles)
        _write_guide(book.add_worksheet(layout.GUIDE_SHEET), content, styles)
        _write_choices(book.add_worksheet(layout.CHOICES_SHEET), content.choices, styles)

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
    hint = f"Fill the yellow cells. Put your name on the sheet “{layout.GUIDE_SHEET}”."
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
        "source": f"={layout.CHOICES_SHEET}!$A$2:$A${len(choices.listed) + 1}",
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
    for row, (topic, text) in enumerate([(layout.NAME_PROMPT, None), *_help(content)], 1):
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
        mark = content.choices.separator.strip(" ").replace("\n", "a new line")
        task = (
            f"choose “{words[AS_GIVEN]}”, “{words[AS_SUGGESTED]}” or “{words[NO_TAGS]}” in the "
            f"yellow column “answer”. Or type all the row's right tags, with “{mark}” between them."
        )
    sorting = "Sort and filter with the buttons in the header, which keep each row together."
    if content.pictures:
        sorting += " Excel in a browser and other programs may leave the pictures behind in a sort."
    return [
        ("What to do", f"For each row of the sheet “{layout.ROWS_SHEET}”, {task}"),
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
