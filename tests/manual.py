"""The manual's pages, and the Python examples in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
GUIDE = sorted(DOCS.glob("guide/*.md"))
PAGES = [ROOT / "README.md", *GUIDE, *sorted(DOCS.glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples(text):
    return re.findall(r"^```python\n(.*?)^```", text, re.M | re.S)
