"""The page's pieces. Each takes text, and escapes it."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask

_LONGEST_NAME_ON_TOP = 11


def section(title: str, *parts: str) -> str:
    """`parts` are markup."""
    return f"<section><h2>{escape(title)}</h2>{''.join(parts)}</section>"


def paragraph(text: str, style: str = "note") -> str:
    return f'<p class="{style}">{escape(text)}</p>'


def figures(captioned: Iterable[tuple[int, str]]) -> str:
    items = (f"<li><b>{number:,}</b> {escape(caption)}</li>" for number, caption in captioned)
    return f'<ul class="figures">{"".join(items)}</ul>'


def table(corner: str, counts: pd.DataFrame) -> str:
    lines = (
        _header(name, "row") + "".join(map(_count, numbers))
        for name, *numbers in counts.itertuples(name=None)
    )
    return _table("counts", ["".join(_header(name) for name in [corner, *counts.columns])], lines)


def changes(pairs: Sequence[tuple[str, str, int]]) -> str:
    """The commonest comes first."""
    lines = (
        f'{_header(old, "row")}{_header(new, "row")}{_count(n_rows)}<td class="bar">'
        f'<span style="width:{n_rows / pairs[0][2]:.0%}"></span></td>'
        for old, new, n_rows in pairs
    )
    return _table("changes", ["".join(map(_header, ("From", "To", "Rows"))) + "<td></td>"], lines)


def matrix(counts: Ints, names: Sequence[str]) -> str:
    """Long names get letters down the side, and only the letters go along the top."""
    agrees, n_classes = np.eye(len(names), dtype=bool), len(names)
    tops, sides = list(names), list(names)
    if max(map(len, names)) > _LONGEST_NAME_ON_TOP and n_classes > 4:
        tops = [chr(ord("A") + number) for number in range(n_classes)]
        sides = [f"{name}\xa0·\xa0{top}" for name, top in zip(names, tops, strict=True)]
    head = [
        f'<td></td><th class="axis" colspan="{n_classes}">Likely true label</th>',
        _header("Given label", style="axis") + "".join(map(_header, tops)),
    ]
    return _table("matrix", head, _shaded(counts, agrees, sides))


def tag_matrix(counts: Ints, names: Sequence[str]) -> str:
    """Each tag's 2 × 2 joint on one line."""
    groups = (f'<th class="axis" colspan="2">Given: {side}</th>' for side in ("absent", "present"))
    likely = "".join(map(_header, ["Likely absent", "Likely present"] * 2))
    head = [f"<td></td>{''.join(groups)}", _header("Tag", style="axis") + likely]
    agrees = np.tile([True, False, False, True], (len(names), 1))
    return _table("matrix", head, _shaded(counts.reshape(-1, 4), agrees, names))


def _shaded(counts: Ints, agrees: Mask, names: Sequence[str]) -> Iterable[str]:
    shades = 0.08 + 0.57 * counts / max(1, counts[~agrees].max(initial=0))
    for name, *line in zip(names, counts, agrees, shades, strict=True):
        yield _header(name, "row") + "".join(map(_matrix_cell, *line))


def _matrix_cell(number: int, is_agreed: bool, shade: float) -> str:
    look = 'class="agrees"' if is_agreed else f'style="background:rgba(242,138,48,{shade:.2f})"'
    return f"<td {look}>{number:,}</td>" if number else _count(0)


def _table(style: str, head: Iterable[str], body: Iterable[str]) -> str:
    top, rest = ("".join(f"<tr>{line}</tr>" for line in part) for part in (head, body))
    parts = f"<thead>{top}</thead><tbody>{rest}</tbody>"
    return f'<div class="scrolls"><table class="{style}">{parts}</table></div>'


def _header(text: str, scope: str = "col", style: str = "") -> str:
    return f'<th scope="{scope}" class="{style}"><bdi>{escape(text)}</bdi></th>'


def _count(number: int) -> str:
    return f"<td>{number:,}</td>" if number else '<td class="zero">0</td>'
