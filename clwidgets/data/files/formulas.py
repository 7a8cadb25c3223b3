"""Text that a spreadsheet would run, if it stood in a CSV file."""

import re
from typing import Any

LIKE_A_FORMULA = re.compile(r"[\t\r\n]*[=+\-@]")
# Without one of these signs a formula cannot call a function, a program or another file.
LIKE_A_CALL = re.compile(r"(?s)[\t\r\n]*(=|[+\-@].*[(|!])")


def guarded(value: Any, unsafe: re.Pattern[str] = LIKE_A_CALL) -> Any:
    """A space keeps it text, and does not count when rows are recognised. A number needs none."""
    if not unsafe.match(text := str(value)):
        return value
    try:
        return value if float(text) * 0 == 0 else f" {text}"
    except ValueError:
        return f" {text}"
