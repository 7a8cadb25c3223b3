"""The steps of `clwidgets review`, and what it says in the terminal."""

import os
import sys
import threading
import warnings
from functools import partial

import numpy as np
from tqdm import tqdm

from clwidgets.app.analysis import analyse
from clwidgets.app.options import SPELLINGS, Options
from clwidgets.app.server import choose_port, serve
from clwidgets.app.service import open_review
from clwidgets.app.tabs import Tabs
from clwidgets.app.team import Team
from clwidgets.errors import LabelWarning, reword
from clwidgets.features.description import summarise_columns
from clwidgets.review.review import Review

_FIRST_ROWS = 20


def run(options: Options) -> None:
    """It takes over the process: its working folder, its warnings and its signals."""
    choose_port(options.port)  # A taken port should not cost an analysis.
    # tqdm's own lock would start a process to watch over it, where processes are spawned.
    tqdm.set_lock(threading.RLock())
    _say(f"Analysing {options.file.name} ...")
    report, options = analyse(options)

    # The review looks for its file in the working folder. The page shows the warnings.
    os.chdir(options.file.parent)
    warnings.simplefilter("ignore", LabelWarning)
    new_review = partial(open_review, report, options)
    _introduce(review := new_review())
    serve(
        Tabs(new_review, options.file, Team(len(report.data.index), options.overlap)),
        choose_port(options.port),
        opens_browser=not options.no_browser,
        announce=lambda url: _say(f"\nThe review is at {url}", "Press Ctrl+C to stop."),
    )
    if options.overlap:
        _say(str(review.reviewer_agreement))


def _introduce(review: Review) -> None:
    report, n_decided = review.report, len(review.decisions)
    _say(report.headline, *summarise_columns(report.features))
    _say(*(f"Warning: {reword(text, SPELLINGS)}" for text in [*report.warnings, *review.warnings]))
    # This works out what the queue needs, once for all reviewers.
    review.queue(0)
    if not review.session.store.revision:
        # This takes the file's name, which a review of other data might otherwise get first.
        review.session.store.log_rows(
            "match", np.arange(min(_FIRST_ROWS, len(report.data.index))), None
        )
    _say(f"Decisions are saved in {review.path}" + f" ({n_decided:,} so far)" * bool(n_decided))


def _say(*lines: str) -> None:
    sys.stdout.write("".join(f"{line}\n" for line in lines))
    sys.stdout.flush()
