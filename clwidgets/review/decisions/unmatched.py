"""Saved decisions that are not in force on any row of this data, and what to tell the user."""

from pathlib import Path

import numpy as np

from clwidgets.core.arrays import Mask
from clwidgets.errors import Message
from clwidgets.review.identity.linkage import Linkage
from clwidgets.review.identity.matching import FOUND, Verdict, VersionMatch
from clwidgets.review.identity.row_keys import Table
from clwidgets.review.storage.log import Log
from clwidgets.wording import counted, joined, listed

_REASONS = dict.fromkeys(FOUND, "it is in another file on this data, which merge() takes in") | {
    Verdict.EDITED: "the row has been edited, or another has taken its place",
    Verdict.WHICH_COPY: "it is not clear which of several alike rows was meant",
    Verdict.UNPROVEN: "nothing shows that this is the same data",
    Verdict.LABEL_CHANGED: "the row has since been given another label",
    Verdict.CLASS_GONE: "the label is not a class of this data",
}
_IN_DOUBT = [*FOUND, Verdict.EDITED, Verdict.WHICH_COPY, Verdict.UNPROVEN, Verdict.OTHER_DATA]


class Unmatched:
    """Those of one file. A candidate is the row that each may be about, or -1."""

    def __init__(self, path: Path, log: Log, linkage: Linkage, is_lost: Mask, table: Table) -> None:
        lost = np.flatnonzero(
            is_lost & ~linkage.is_gone & ~linkage.is_overruled & (linkage.latest >= 0)
        )
        lost = lost[np.argsort(linkage.latest[lost])]
        self.path, self.log, self.entries = path, log, log.entries[linkage.latest[lost]]
        verdicts = linkage.verdicts[lost].tolist()
        self.candidates = np.where(linkage.is_found, -1, linkage.rows)[lost]
        self.reasons = [_REASONS.get(v, "the row is not in this data") for v in verdicts]
        matches = sorted(linkage.matches, key=lambda match: not match.is_alike)
        cause = self.cause = _describe_change(matches[0], table) if matches else Message("")
        if not cause and Verdict.CLASS_GONE in verdicts:
            labels = self.entries["label"][np.equal(verdicts, Verdict.CLASS_GONE)]
            self.cause = Message(
                f"There is no class {joined(dict.fromkeys(labels), len(set(labels)))}."
            )
        n_waiting = np.count_nonzero(self.candidates >= 0)
        waiting = f", and {n_waiting:,} can be adopted for a likely row" if n_waiting else ""
        self.warning = None
        if np.isin(verdicts, _IN_DOUBT + [Verdict.ABSENT] * bool(cause)).any():
            self.warning = Message(
                f"{counted(len(lost), 'decision')} in {path.name} could not be applied. The review "
                f"keeps such decisions as unmatched{waiting}. {cause.cause}".strip(),
                cause.remedy,
                cause.option,
            )


def _describe_change(match: VersionMatch, table: Table) -> Message:
    recipe, keys = match.version.recipe, table.keys_like(match.version)
    if (name := match.version.label_name) != table.label_name and match.is_same:
        cause = f"They are about the column {name!r}."
        return Message(cause, "If it is this one, pass that file as", "path")
    if match.is_identical or match.follows_edits:
        return Message("")
    if recipe.id_name is not None and keys.ids is None:
        cause = f"The rows were named by {recipe.id_name or 'an array'!r}."
        return Message(cause, "Pass that again as", "id")
    if not len(match.version.sketch):
        return Message(
            "With no X, only the labels and probabilities could show it is the same data."
        )
    gone = [name for name in recipe.columns if name not in keys.sources]
    # Where rows have come or gone too, every column's checksum differs.
    is_as_long = len(match.version.sketch) == table.n_rows
    changed = [n for n in recipe.columns if is_as_long and n not in (*match.steady, *gone)]
    causes = [f"The column {listed(gone)} is gone."] * bool(gone)
    causes += [f"The column {listed(changed)} has changed."] * bool(changed)
    cause = " ".join(causes) or ("" if match.is_same else "The data has changed.")
    if cause and recipe.id_name is None:
        return Message(cause, "Decisions can follow rows through edits if you name them with", "id")
    return Message(cause)
