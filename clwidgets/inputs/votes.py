"""Several annotators' votes, as people hold them: columns of X, a wide table or a long one."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.core.ballots import Ballots
from clwidgets.data.alignment import shared_index
from clwidgets.data.columns import resolve
from clwidgets.data.containers import as_pandas
from clwidgets.data.data import Data, read_data, rows_of, select_columns
from clwidgets.errors import InputError, Message
from clwidgets.labels.formats import read_target
from clwidgets.labels.target import Target
from clwidgets.wording import counted, listed

LONG_COLUMNS = "item", "annotator", "label"
_NO_VOTES = "There are no votes, or every one is blank."
_IF_LONG = f"If each line is one vote, name its columns {listed(LONG_COLUMNS)}."


@dataclass(frozen=True, eq=False)
class Votes:
    ballots: Ballots
    names: pd.Index
    """The annotators'."""
    give_labels: bool
    """Whether there was no y, so that the consensus is the given label."""


class Cast(NamedTuple):
    """(V,) The votes as they came, before their values are read as classes."""

    rows: Ints
    annotators: Ints
    values: pd.Series
    names: pd.Index


def read_cast(X: Any, votes: Any) -> tuple[Data, Cast]:
    """With no X, a wide table is the data, and a long one has a row for each item."""
    data, table = None if X is None else read_data(X), as_pandas(votes)
    if isinstance(table, pd.DataFrame) and set(LONG_COLUMNS) <= set(table.columns):
        return _from_long(data, table)
    if isinstance(table, np.ndarray) and table.ndim == 2:
        table = votes = pd.DataFrame(table).add_prefix("annotator ")
    if not isinstance(table, pd.DataFrame):
        if not (names := resolve(data, table, "votes")[1]) or not data or data.frame is None:
            raise InputError(
                "Votes are the names of columns, a table with a column for each annotator, or a "
                f"table with the columns {listed(LONG_COLUMNS)}.",
                "Pass one of those as",
                "votes",
            )
        return _from_wide(data, select_columns(data.frame, names), np.arange(len(data.index)))
    if "item" in table.columns and not table["item"].is_unique:
        raise InputError(f"The votes repeat items. {_IF_LONG}")
    data = data or read_data(votes)
    return _from_wide(data, table.drop(columns="item", errors="ignore"), _rows_of_wide(data, table))


def _rows_of_wide(data: Data, table: pd.DataFrame) -> Ints:
    """By its items or its index, or by position where that is all it has."""
    if "item" in table.columns:
        return _rows_of_items(data, table["item"])
    if not table.index.equals(data.index) and not table.index.equals(pd.RangeIndex(len(table))):
        return _rows_of_items(data, table.index.to_series())
    if len(table) != len(data.index):
        raise InputError(
            f"The data has {counted(len(data.index), 'row')} and the votes {len(table):,}, with "
            f"nothing to match them by. Give the votes a column 'item'. {_IF_LONG}"
        )
    shared_index(X=rows_of(data), votes=table)
    return np.arange(len(table))


def _from_wide(data: Data, table: pd.DataFrame, positions: Ints) -> tuple[Data, Cast]:
    columns = [column.reset_index(drop=True).dropna() for _, column in table.items()]
    if not any(map(len, columns)):
        raise InputError(_NO_VOTES)
    rows = positions[np.concatenate([column.index for column in columns])]
    annotators, names = pd.factorize(table.columns.to_flat_index())
    annotators = annotators.repeat(list(map(len, columns)))
    # Beside a gap, whole numbers have become floats.
    values = pd.concat(
        [each.convert_dtypes().astype(object) for each in columns], ignore_index=True
    )
    held = (
        [] if data.frame is None else [name for name in data.frame.columns if name in table.columns]
    )
    return replace(data, vote_columns=held), Cast(rows, annotators, values, names)


def _from_long(data: Data | None, table: pd.DataFrame) -> tuple[Data, Cast]:
    if (table := table[table["label"].notna()]).empty:
        raise InputError(_NO_VOTES)
    for name in ("item", "annotator"):
        if n_gaps := table[name].isna().sum():
            raise InputError(f"The {name} is missing in {counted(n_gaps, 'vote')}. Fill it in.")
    data = data or Data(pd.Index(table["item"].unique(), name="item"))
    annotators, names = pd.factorize(table["annotator"])
    values = table["label"].convert_dtypes().astype(object).reset_index(drop=True)
    return data, Cast(
        _rows_of_items(data, table["item"]), annotators, values, pd.Index(names.tolist())
    )


def _rows_of_items(data: Data, items: pd.Series) -> Ints:
    """By X's own column of items, if it has one, since its index may have been made afresh."""
    has_own = data.frame is not None and list(data.frame.columns).count("item") == 1
    own = pd.Index(data.frame["item"] if has_own and data.frame is not None else [])
    return find_items(own if items.isin(own).any() else data.index, items)


def find_items(known: pd.Index, items: pd.Series) -> Ints:
    if not known.is_unique:
        raise InputError(
            f"The data repeats the item {listed(known[known.duplicated()].unique())}, so votes "
            "cannot name those rows. Give each row its own."
        )
    rows = known.get_indexer(wanted := pd.Index(items))
    if len(strangers := wanted[rows < 0].unique()):
        raise InputError(
            f"There are votes on {counted(len(strangers), 'item')} that the data lacks: "
            f"{listed(strangers, 3)}. Its items are {listed(known, 3)}. Give it a column "
            "'item' that names the rows as the votes do, or leave those votes out."
        )
    return rows


def read_classes_voted(cast: Cast, classes: Any) -> tuple[Target, list[str]]:
    """The votes as labels, where there is no y to say what the classes are."""
    values, warnings = cast.values, []
    if classes is None and (is_minus := values.isin([-1, "-1"])).mean() > 0.5:
        values = values.mask(is_minus)
        cause = "Most votes are -1, which was read as an abstention."
        warnings.append(Message(cause, "If it is a class, list it with the others in", "classes"))
    labels = read_target(values.convert_dtypes(), classes)
    refuse_tags(labels)
    return labels, [*warnings, *labels.format.reading.warnings]


def refuse_tags(labels: Target) -> None:
    if not labels.is_exclusive:
        raise InputError(
            "Votes are for one class a row, but these labels were read as tags. To check a tag, "
            "give each annotator's yes or no on it as the vote."
        )


def count_votes(
    cast: Cast, voted: Target, n_rows: int, give_labels: bool
) -> tuple[Votes, list[str]]:
    """`voted` has the `cast` values as classes. Of repeated votes, the last counts."""
    kept = np.flatnonzero(voted.labelled)
    if not len(kept):
        raise InputError(_NO_VOTES)
    keys = cast.rows[kept].astype(np.int64) * len(cast.names) + cast.annotators[kept]
    lasts = kept[::-1][np.unique(keys[::-1], return_index=True)[1]]
    used, annotators = np.unique(cast.annotators[lasts], return_inverse=True)
    ballots = Ballots(cast.rows[lasts], annotators, voted.codes[lasts], n_rows, len(voted.classes))
    repeats = (
        f"{counted(len(kept) - len(lasts), 'vote')} went uncounted, as the same annotator voted "
        "on the same row again. The last vote counts."
    )
    names = pd.Index(cast.names[used], name="annotator", tupleize_cols=False)
    return Votes(ballots, names, give_labels), [repeats] * (len(lasts) < len(kept))
