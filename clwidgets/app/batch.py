"""`clwidgets check` and `clwidgets export`, which need no browser and no Jupyter."""

import json
import os
import sys
import warnings
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.app.analysis import analyse
from clwidgets.app.options import SPELLINGS, Options
from clwidgets.core.arrays import Mask
from clwidgets.errors import InputError, LabelWarning, reword
from clwidgets.exchange.files import export_record, export_results
from clwidgets.progress import sign_of_life
from clwidgets.review.review import Review
from clwidgets.review.storage.records import UNSURE
from clwidgets.wording import counted, listed

_WORDS = {
    "suspected": "suspected",
    "conflicts": "with a copy that has another label",
    "leaks": "with a copy in the training set",
}


def check(options: Options) -> int:
    """1 where a limit is passed, and otherwise 0."""
    if "leaks" in options.fail_on and not options.train:
        raise InputError("Leaks are copies in a training set.", "Name that set with", "train")
    review = _open(options)
    found, file = _open_findings(review), review.report.data.file
    assert file
    counts = {name: int(rows.sum()) for name, rows in found.items()}
    failed = [name for name in options.fail_on if counts[name]]
    if options.max_suspected is not None:
        failed += ["suspected"] * (counts["suspected"] > options.max_suspected * len(file.frame))
    state = review.session.store.state
    result: dict[str, Any] = {
        "rows": len(file.frame),
        **counts,
        "decided": len(state.decided),
        "unexported": int(state.overrules(review.report.labels.codes).sum()),
        "failed": failed,
        "row_numbers": {name: file.row_numbers[rows].tolist() for name, rows in found.items()},
        "warnings": _warnings(review),
    }
    _say(json.dumps(result) if options.json else _in_words(result, options))
    return int(bool(failed))


def export(options: Options) -> int:
    assert options.output
    review = _open(options)
    for warning in review.warnings:
        _say(f"Warning: {reword(warning, SPELLINGS)}")
    with sign_of_life(f"Writing {options.output.name}"), review.session.working() as session:
        choices = {"mark_excluded": options.mark_excluded, "links": options.links}
        notes = export_results(session, options.output, **choices)
        if options.record:
            export_record(session, options.record)
        state = session.store.state
    n_changed, n_excluded = int(state.kept[state.changed].sum()), int((~state.kept).sum())
    _say(
        f"Wrote {options.output}: {counted(n_changed, 'label')} changed, and "
        f"{counted(n_excluded, 'row')} excluded."
    )
    if not len(state.decided):
        _say(f"No decision on these rows was found in {review.path.parent}.")
    for note in notes:
        _say(reword(note, SPELLINGS))
    return 0


def _open(options: Options) -> Review:
    report, options = analyse(options)
    os.chdir(options.file.parent)  # The review looks for its file in the working folder.
    warnings.simplefilter("ignore", LabelWarning)
    return Review(report, options.review_file, id=options.id)


def _open_findings(review: Review) -> dict[str, Mask]:
    """The rows of each kind, less those that somebody has settled."""
    report, state = review.report, review.session.store.state
    is_open = ~state.is_decided | (state.decision == UNSURE)
    groups = report.screening.copy_groups
    rows = np.flatnonzero((groups >= 0) & state.kept & state.has_label)
    labels = pd.Series(review.session.store.codec.write(state.codes[rows]))
    differs = np.zeros(len(is_open), bool)
    differs[rows] = labels.groupby(groups[rows]).transform("nunique") > 1
    leaks = report.screening.train_copies >= 0 if report.train else False
    found = {"suspected": report.findings.is_issue, "conflicts": differs, "leaks": leaks}
    return {name: is_open & mask for name, mask in found.items()}


def _warnings(review: Review) -> list[str]:
    return [reword(text, SPELLINGS) for text in [*review.report.warnings, *review.warnings]]


def _in_words(result: dict[str, Any], options: Options) -> str:
    lines = [f"{options.file.name}: {counted(result['rows'], 'row')}"]
    for name, words in _WORDS.items():
        if name != "leaks" or options.train:
            rows = f": rows {listed(numbers)}" if (numbers := result["row_numbers"][name]) else ""
            lines.append(f"  {result[name]:,} {words} ({result[name] / result['rows']:.1%}){rows}")
    if result["decided"]:
        lines.append(
            f"  {result['decided']:,} decided in a review. Those that are settled do not count."
        )
    if result["unexported"]:
        lines.append(
            f"  {result['unexported']:,} corrected there, and not yet exported to the file."
        )
    lines += [f"Warning: {text}" for text in result["warnings"]]
    lines.append(f"Failed on: {', '.join(result['failed'])}." if result["failed"] else "Passed.")
    return "\n".join(lines)


def _say(text: str) -> None:
    sys.stdout.write(f"{text}\n")
