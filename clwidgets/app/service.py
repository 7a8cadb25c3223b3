"""A review's requests, as the command answers them: only under a name, and with downloads."""

import base64
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, TypedDict

from clwidgets.app.options import SPELLINGS, Options
from clwidgets.errors import InputError, reword
from clwidgets.issues.report import Report
from clwidgets.protocol.review.service import ReviewService
from clwidgets.protocol.service import Emit, request
from clwidgets.review.review import Review

_UNNAMED = "(no name yet)"


class Download(TypedDict):
    name: str
    content: str
    """In base 64."""


def open_review(report: Report, options: Options) -> Review:
    review = Review(report, options.review_file, id=options.id, reviewer=_UNNAMED)
    # The page replaces a login by the name that the browser remembers, or else asks for one.
    review.session.login = _UNNAMED
    return review


class AppService(ReviewService):
    def __init__(self, review: Review, emit: Emit, source: Path) -> None:
        super().__init__(review, emit)
        self._source = source

    @request
    def download(self, format: Literal["xlsx", "csv", "parquet", "html"]) -> Download:
        stem = self._source.name if self._source.is_dir() else self._source.stem
        name = f"{stem}-{'summary' if format == 'html' else 'reviewed'}.{format}"
        with TemporaryDirectory(prefix="clwidgets-") as folder:
            content = self._review.export(Path(folder, name)).read_bytes()
        return {"name": name, "content": base64.b64encode(content).decode()}

    def _call(self, method: str, params: dict[str, Any]) -> object:
        # Every request that writes to the review file has a uid.
        if "uid" in params and self._session.store.author.name == _UNNAMED:
            raise InputError("Give your name first: it is saved with each decision.")
        return super()._call(method, params)

    def _word(self, message: str) -> str:
        return super()._word(reword(message, SPELLINGS))
