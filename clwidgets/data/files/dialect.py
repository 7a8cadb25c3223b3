"""The records and cells of a text table, exactly as they are written."""

import re
from collections.abc import Iterator

from clwidgets.errors import InputError

QUOTED = r'"(?:[^"]++|"")*+"'


class Dialect:
    """How text is cut into records and cells. A quote counts only at the start of a cell."""

    def __init__(self, separator: str, has_quotes: bool) -> None:
        self.separator, self.has_quotes = separator, has_quotes
        ends = rf"{re.escape(separator)}\r\n"
        quoted = QUOTED if has_quotes else "(?!)"
        self._record = re.compile(
            rf'(?!\Z)(?:[^"\r\n]++|(?<![^{ends}]){quoted}|")*+(?:\r\n?|\n|\Z)'
        )
        self._cell = re.compile(rf"(?:^|{re.escape(separator)})((?:{quoted})?[^{ends}]*)")
        self._sound = re.compile(
            rf'(?:[^"]++|(?<![^{ends}]){QUOTED}(?![^{ends}])|(?<=[^{ends}])")*+'
        )

    def records(self, text: str) -> Iterator[str]:
        return (found[0] for found in self._record.finditer(text))

    def all_records(self, text: str) -> list[str]:
        return self._record.findall(text)

    def cells(self, record: str) -> list[str]:
        """As they are written, quotes and all."""
        # An empty match at the start would hide the separator that follows it.
        if record.startswith(self.separator):
            return ["", *self.cells(record[1:])]
        return self._cell.findall(record)

    def values(self, record: str) -> list[str]:
        return list(map(self.value, self.cells(record)))

    def value(self, cell: str) -> str:
        found = re.match(QUOTED, cell) if self._is_quoted(cell) else None
        return found[0][1:-1].replace('""', '"') + cell[found.end() :] if found else cell

    def cell(self, value: str, like: str) -> str:
        needs_quotes = re.search(rf"[{re.escape(self.separator)}\r\n]", value)
        if needs_quotes and not self.has_quotes:
            raise InputError(f"This file has no quotes, so a cell cannot hold {value!r}.")
        if self._is_quoted(like) or needs_quotes or (self.has_quotes and '"' in value):
            return '"{}"'.format(value.replace('"', '""'))
        return value

    def line_of_stray_quote(self, text: str) -> int | None:
        """That of a quote which opens a cell and does not close it."""
        end = found.end() if (found := self._sound.match(text)) else 0
        return None if end == len(text) else len(text[: end + 1].encode().splitlines())

    def _is_quoted(self, cell: str) -> bool:
        return self.has_quotes and cell.startswith('"')
