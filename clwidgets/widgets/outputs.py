"""A widget as two cell outputs: itself, and a summary that shows only where the widget cannot.

One output with an HTML fallback will not do. JupyterLab prefers the widget even when its model is
gone, and nbconvert whenever the state was saved.

The summary is hidden by a style sheet of its own, so a live host needs to do nothing. It shows
where the sheet is stripped (an untrusted notebook), where a viewer takes the widget's fallback (no
saved state), and where the widget's output has stayed empty.
"""

from typing import Any

from clwidgets.widgets import static_view

Output = tuple[dict[str, Any], dict[str, Any]]
"""A MIME bundle and its metadata."""

# JupyterLab's "model not found", and an export whose scripts have drawn nothing.
_EMPTY = ".jp-OutputArea-child:has(>.jupyter-widgets):not(:has(.jupyter-widgets>div))"
_STYLE = (
    "<style>style+.clwidgets-summary{display:none}"
    f"{_EMPTY}+* .clwidgets-summary{{display:block}}"
    ".jp-OutputArea-child:has(+* .clwidgets-summary)>.jupyter-widgets:not(:has(*)){display:none}"
    "</style>"
)
_AS_OF = static_view.paragraph("This summary is from when the cell was run.")


def with_summary(widget: Output, model_id: str, summary: str) -> list[Output]:
    data, metadata = widget
    name = f"clwidgets-{model_id}"
    fallback = f"<style>.{name}.clwidgets-summary{{display:block}}</style>"
    html = f'{_STYLE}<div class="clwidgets-summary {name}">{summary}{_AS_OF}</div>'
    return [
        ({**data, "text/html": fallback}, metadata),
        ({"text/html": html, "text/plain": ""}, {}),
    ]
