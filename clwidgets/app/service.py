"""A review's requests, as the command answers them: under a name, in a team, and with files."""

import base64
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NotRequired, TypedDict

import numpy as np

from clwidgets.app.options import Options
from clwidgets.app.team import Team
from clwidgets.core.arrays import Mask
from clwidgets.errors import InputError, reword
from clwidgets.exchange import files
from clwidgets.issues.report import Report
from clwidgets.protocol.review.messages import Page
from clwidgets.protocol.review.service import ReviewService
from clwidgets.protocol.service import Emit, request
from clwidgets.review.agreement import decided_by_one_other, reviewer_agreement
from clwidgets.review.review import Review
from clwidgets.wording import check_choice, counted

_UNNAMED = "(no name yet)"
_MOST_BYTES, _WORKSHEET_ROWS = 300_000_000, 200
_OWN = "your own file, with the corrections"
_DOWNLOADS = {
    "xlsx": ("Excel", "the corrected data, the decisions and the history"),
    "csv": ("CSV", "the corrected data"),
    "parquet": ("Parquet", "the corrected data"),
    "html": ("Summary", "one page on what was checked and changed, with no rows"),
}


class Download(TypedDict):
    name: str
    content: str
    """In base 64."""
    notice: str
    isRefused: NotRequired[bool]
    """Whether there is no content, but would be with the excluded rows marked."""


def open_review(report: Report, options: Options) -> Review:
    review = Review(report, options.review_file, id=options.id, reviewer=_UNNAMED)
    # The page replaces a login by the name that the browser remembers, or else asks for one.
    review.session.login = _UNNAMED
    return review


class AppService(ReviewService):
    def __init__(self, review: Review, emit: Emit, source: Path, team: Team) -> None:
        super().__init__(review, emit)
        self._source, self._team, self._member = source, team, object()
        self._second_looks: tuple[object, Mask | None] = None, None

    @request
    def downloads(self) -> list[tuple[str, str, str]]:
        """The format of each, its name, and what it holds. The user's own comes first."""
        own = "zip" if self._source.is_dir() else self._source.suffix[1:].lower()
        name = _DOWNLOADS.get(own, ("Folder" if own == "zip" else own.upper(),))[0]
        others = [(format, *words) for format, words in _DOWNLOADS.items() if format != own]
        record = [("record", "Record", _DOWNLOADS["xlsx"][1])] * (own == "xlsx")
        return [(own, name, _OWN), *record, *others]

    @request
    def download(self, format: str, mark_excluded: bool = False) -> Download:
        check_choice("format", format, ["worksheet", *(each for each, *_ in self.downloads())])
        stem = self._source.name if self._source.is_dir() else self._source.stem
        kinds = {"html": "summary.html", "record": "record.xlsx", "worksheet": "worksheet.xlsx"}
        name = f"{stem}-{kinds.get(format, f'reviewed.{format}')}"
        with TemporaryDirectory(prefix="clwidgets-") as folder:
            try:
                notes = self._write(format, path := Path(folder, name), mark_excluded)
            except InputError as error:
                if error.message.option != "mark_excluded":
                    raise
                return {
                    "name": name,
                    "content": "",
                    "notice": error.message.cause,
                    "isRefused": True,
                }
            if path.stat().st_size > _MOST_BYTES:
                raise InputError("That is too large for a download. Run clwidgets export for it.")
            content = base64.b64encode(path.read_bytes()).decode()
        return {"name": name, "content": content, "notice": " ".join(map(self._word, notes))}

    @request
    def take_worksheet(self, name: str, content: str) -> list[str]:
        """What became of it, and then what could not be applied."""
        session, n_before = self._session, self._session.store.revision
        with TemporaryDirectory(prefix="clwidgets-") as folder:
            path = Path(folder, Path(name).with_suffix(".xlsx").name)
            path.write_bytes(base64.b64decode(content))
            problems = files.merge_file(session, path, None)
        n_new = int((session.store.state.holder >= n_before).sum())
        return [f"Took in {counted(n_new, 'new answer')}.", *map(self._word, problems)]

    @request
    def agreement(self) -> str:
        return str(reviewer_agreement(self._session.store))

    def leave(self) -> None:
        self._team.release(self._member)

    def _write(self, format: str, path: Path, mark_excluded: bool) -> list[str]:
        if format == "worksheet":
            queue, images = self._session.queue, self._review.images
            rows = self._team.send_out(queue.waiting(queue.ranking()), _WORKSHEET_ROWS)
            files.export_worksheet(self._session, path, rows, images, None)
        elif format == "record":
            self._review.export_record(path)
        elif format == "zip":
            notes = files.export_results(self._session, folder := path.with_name("images"))
            shutil.make_archive(str(path.with_suffix("")), "zip", folder)
            return notes
        else:
            return files.export_results(self._session, path, mark_excluded=mark_excluded)
        return []

    def _call(self, method: str, params: dict[str, Any]) -> object:
        # Every request that writes to the review file has a uid.
        if "uid" in params and self._session.store.author.name == _UNNAMED:
            raise InputError("Give your name first: it is saved with each decision.")
        return super()._call(method, params)

    def _prepare(self) -> None:
        if self._team.is_for_two.any():
            store = self._session.store
            if self._second_looks[0] != (key := (store.revision, store.author.name)):
                self._second_looks = key, decided_by_one_other(store) & self._team.is_for_two
            self._session.listing.second_looks = self._second_looks[1]
            # A row that this reviewer has decided may now be due for a second look.
            self._team.keep_only(self._member, self._session.listing.is_waiting)

    def _page(self, offset: int, n_pages: int = 1) -> Page:
        """The rows that are sent become this reviewer's, and go last in the others' queues."""
        listing, team = self._session.listing, self._team
        self._prepare()
        with team.lock:
            if team.has_others(self._member) or listing.second_looks is not None:
                listing.make_way(team.held_by_others(self._member))
            page = super()._page(offset, n_pages)
            rows = np.array([*listing.shown, *(row["position"] for row in page["rows"])], np.intp)
            team.hold(self._member, rows[listing.is_waiting(rows)])
        return page

    def _word(self, message: str) -> str:
        """The reviewer may not be the one who ran the command, so no option is named."""
        return super()._word(reword(message, {}))
