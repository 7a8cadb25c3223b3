"""Plain HTML for viewers with no kernel, such as GitHub and nbconvert.

Styles are inline and colours translucent, to survive sanitisers and suit any theme.
"""

from collections.abc import Callable, Sequence
from html import escape

import numpy as np

from clwidgets.core.arrays import Floats, Ints

_TABLE = '<table style="margin-left:0">'
_CELL = "padding:4px 9px;text-align:right;border:0"


def page(headline: str, *parts: str) -> str:
    """A headline, which is text, above parts that the functions below have made."""
    return f"<div><p><b>{escape(headline)}</b></p>{''.join(parts)}</div>"


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def table(header: Sequence[str], lines: Sequence[Sequence[str]]) -> str:
    head = "".join(_cell("th", text) for text in header)
    body = "".join(f"<tr>{''.join(_cell('td', text) for text in line)}</tr>" for line in lines)
    return f"{_TABLE}<tr>{head}</tr>{body}</table>"


def matrix(
    values: Ints | Floats,
    names: Sequence[str],
    *,
    across: str,
    text: Callable[[float], str] = "{:,}".format,
) -> str:
    """A K × K matrix with the given label down the side and `across` along the top."""
    is_diagonal = np.eye(len(names), dtype=bool)
    peak = values[~is_diagonal].max(initial=0) or 1

    def cell(given: int, other: int) -> str:
        value = values[given, other]
        colour = "70,130,220,.18" if given == other else f"242,138,48,{0.7 * value / peak:.2f}"
        return _cell("td", text(value), f";background:rgba({colour})")

    span = f'<th colspan="{len(names)}" style="text-align:center">{escape(across)}</th>'
    head = "".join(_cell("th", name) for name in ["Given label", *names])
    body = "".join(
        f"<tr>{_cell('th', name)}{''.join(cell(given, other) for other in range(len(names)))}</tr>"
        for given, name in enumerate(names)
    )
    return f"{_TABLE}<tr><th></th>{span}</tr><tr>{head}</tr>{body}</table>"


def _cell(tag: str, text: str, style: str = "") -> str:
    return f'<{tag} style="{_CELL}{style}">{escape(text)}</{tag}>'
