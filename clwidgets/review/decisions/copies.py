"""Decisions on a whole group of copies, each of them one action."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.labels.target import Codes, differs
from clwidgets.review.decisions.state import State
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.storage.records import EXCLUDE, REJECT, RELABEL

# So many copies show side by side. A larger group is decided without a look at each.
SEEN_AT_ONCE = 4


def group_of(report: Report, position: int) -> Ints:
    groups = report.screening.copy_groups
    if groups[position] < 0:
        raise InputError(f"Row {report.data.index[position]!r} has no copy.")
    return np.flatnonzero(groups == groups[position])


def label_group(report: Report, store: DecisionStore, position: int, codes: Any, uid: str) -> None:
    """Give a row and its copies one label. Copies that were excluded stay so."""
    rows = group_of(report, position)
    rows = rows[store.state.kept[rows] | (rows == position)]
    given = report.labels.codes[rows]
    codes = np.broadcast_to(codes, given.shape)
    decisions = _kept_or_changed(report, rows, codes)
    store.decide(rows, decisions, codes, given, uid=uid, bulk=len(rows) > SEEN_AT_ONCE)


def keep_only(report: Report, store: DecisionStore, position: int, codes: Any, uid: str) -> None:
    """Keep a row with this label, and exclude its copies.

    It is saved as made in bulk, or each copy would count as an error found, and teach the queue so.
    """
    rows = group_of(report, position)
    given = report.labels.codes[rows]
    labels = given.copy()
    labels[rows == position] = codes
    decisions = np.where(rows == position, _kept_or_changed(report, rows, labels), EXCLUDE)
    store.decide(rows, decisions, labels, given, uid=uid, bulk=True)


def spare_copies(report: Report, state: State, candidates: Ints) -> Ints:
    """Those that can go while each group keeps a row. Where labels differ, a person must choose."""
    groups = report.screening.copy_groups
    rows = np.flatnonzero((groups >= 0) & state.kept)
    rows = rows[np.argsort(np.isin(rows, candidates), kind="stable")]
    keeper = pd.Series(rows).groupby(groups[rows]).transform("first").to_numpy()
    disputed = groups[rows[differs(state.codes[rows], state.codes[keeper])]]
    is_spare = (rows != keeper) & ~np.isin(groups[rows], disputed)
    return np.intersect1d(rows[is_spare], candidates)


def _kept_or_changed(report: Report, rows: Ints, codes: Codes) -> Ints:
    return np.where(differs(codes, report.labels.codes[rows]), RELABEL, REJECT)
