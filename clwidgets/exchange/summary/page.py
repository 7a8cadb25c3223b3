"""One self-contained page. It names classes and reviewers, and never a row or a file."""

import datetime
from importlib.resources import files

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.exchange.summary import markup
from clwidgets.exchange.summary.markup import paragraph, section
from clwidgets.issues.report import Report
from clwidgets.labels.target import differs
from clwidgets.review.confusions import most_confused_first, ranked_confusions
from clwidgets.review.session import ReviewSession
from clwidgets.review.storage.records import UNSURE
from clwidgets.wording import counted

_MOST_LINES, _MOST_CHANGES, _MATRIX_CLASSES = 200, 10, 12


class Counts:
    """A change is one from the label before the row's first decision, in any round."""

    def __init__(self, session: ReviewSession) -> None:
        self._report, self._store = session.report, session.store
        state = self._state = session.store.state
        self.names = [str(name) for name in session.report.classes]
        is_changed = differs(state.codes, state.original)
        is_changed[state.changed] |= ~session.report.labels.labelled[state.changed]
        is_unsure = state.decision == UNSURE
        self._is_changed = is_changed & state.kept
        self._rows = {
            "Rows": np.ones(len(is_changed), bool),
            "Suspected": session.report.findings.is_issue,
            "Checked": state.is_decided & ~state.is_bulk,
            "In bulk": state.is_decided & state.is_bulk,
            "Kept": state.is_decided & state.kept & ~is_changed & ~is_unsure,
            "Changed": self._is_changed,
            "Excluded": ~state.kept,
            "Unsure": is_unsure & ~is_changed,
        }
        self.totals = {name: int(rows.sum()) for name, rows in self._rows.items()}
        self.n_open_suspects = int((self._rows["Suspected"] & ~state.is_decided).sum())

    def by_class(self) -> pd.DataFrame:
        """Most changed first. A row counts under each tag that it had."""
        state, labels = self._state, self._report.labels
        sizes = labels.sizes
        shown = ["Rows", "Suspected", "Checked", *["Changed"] * labels.is_exclusive, "Excluded"]
        table = pd.DataFrame({name: sizes(state.original[self._rows[name]]) for name in shown})
        if labels.is_exclusive:
            table["Gained"] = sizes(state.codes[self._is_changed])
        else:
            before, after = state.original[self._is_changed], state.codes[self._is_changed]
            table["Suspected"] = sizes(self._report.findings.suggested != labels.codes)
            table["Removed"], table["Added"] = map(sizes, (before & ~after, after & ~before))
        table["Rows now"] = sizes(state.codes[state.kept])
        table = table.set_axis(self.names)
        changes = table.filter(["Changed", "Excluded", "Removed", "Added"]).sum(axis=1)
        table = table.iloc[np.lexsort((-table["Suspected"], -changes))]
        if labels.is_label(state.original).all():
            return table
        return pd.concat([table, self._unlabelled()[table.columns]])

    def by_reviewer(self) -> pd.DataFrame:
        """Each row counts for the reviewer whose decision is in force."""
        rows = self._state.decided
        shown = ["Checked", "In bulk", "Kept", "Changed", "Excluded", "Unsure"]
        table = pd.DataFrame({name: self._rows[name][rows] for name in shown})
        reviewers = self._store.log.field("author", self._state.holder[rows])
        return table.groupby(reviewers).sum().sort_values("Checked", ascending=False, kind="stable")

    def changes(self) -> list[tuple[str, str, int]]:
        """From which class to which, and how often; commonest first."""
        names, state = [*self.names, "(no label)"], self._state
        pairs = pd.DataFrame({"from": state.original, "to": state.codes})[self._is_changed]
        return [(names[old], names[new], n) for (old, new), n in pairs.value_counts().items()]

    def _unlabelled(self) -> pd.DataFrame:
        state = self._state
        line = {name: int(rows[state.original < 0].sum()) for name, rows in self._rows.items()}
        line |= {"Gained": 0, "Rows now": int((state.codes[state.kept] < 0).sum())}
        return pd.DataFrame(line, ["(no label)"])


def page_bytes(session: ReviewSession) -> bytes:
    report, counts = session.report, Counts(session)
    column = [f"Column “{report.labels.name}”"] if report.labels.name else []
    size = counted(len(report.data.index), "row"), counted(len(counts.names), report.labels.noun)
    parts = [
        "<h1>Label review</h1>",
        paragraph(" · ".join([*column, *size, datetime.date.today().isoformat()])),
        _overview(session, counts),
        _errors_left(session, counts),
        _by_reviewer(counts),
        _class_changes(session),
        _changes(counts) if report.labels.is_exclusive and counts.totals["Changed"] else "",
        _matrix(report, counts.names),
        _by_class(report, counts),
    ]
    style = (files(__package__) / "page.css").read_text(encoding="utf-8")
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Label review</title><style>{style}</style></head>"
        f"<body><main>{''.join(parts)}</main></body></html>"
    ).encode(errors="replace")


def _overview(session: ReviewSession, counts: Counts) -> str:
    totals, store = counts.totals, session.store
    captions = {
        "Suspected": "suspected by the model",
        "Checked": "checked one by one",
        "Changed": "given another label",
        "Excluded": "excluded",
    }
    caveats = {
        "Decided in bulk, with no look at each": totals["In bulk"],
        "Excluded in an earlier round, and no longer in this data": store.n_dropped,
        "Marked unsure": totals["Unsure"],
        "Disputed between reviewers, where the first decision stands": len(store.state.conflicts),
        "With a saved decision that could not be applied": len(store.unmatched[0].entries),
    }
    notes = " ".join(f"{text}: {counted(n, 'row')}." for text, n in caveats.items() if n)
    figures = markup.figures((totals[name], caption) for name, caption in captions.items())
    return figures + (paragraph(notes) if notes else "")


def _class_changes(session: ReviewSession) -> str:
    lines = [paragraph(f"{change.reviewer} {change}.") for change in session.store.classes.changes]
    return section("Changes to the classes", *lines) if lines else ""


def _errors_left(session: ReviewSession, counts: Counts) -> str:
    left = session.errors_left.remaining(session.queue.ranking())
    n_unchecked = int(session.errors_left.unchecked().sum())
    unchecked = counted(n_unchecked, "unchecked row")
    if n_unchecked == 0:
        claim, basis = "Every labelled row has been checked.", ""
    elif left.is_rough:
        claim = f"At least about {left.low:,} among the {unchecked}, and possibly many more."
        claim = claim if left.low else f"Not known yet, for the {unchecked}."
        basis = (
            "A model cannot see the errors that it has learnt. Only a finished spot check of "
            "random rows can give an upper bound, and there is none on this data."
        )
    else:
        claim = f"About {left.estimate:,.0f} among the {unchecked}: {left.low:,} to {left.high:,}."
        basis = f"A 95% interval, from a spot check of {counted(left.sample_size, 'random row')}."
    if counts.n_open_suspects:
        basis += f" Suspected and not yet decided: {counted(counts.n_open_suspects, 'row')}."
    basis += " The reviewers' own decisions are taken to be right."
    return section("Label errors left", paragraph(claim, "claim"), paragraph(basis.strip()))


def _by_reviewer(counts: Counts) -> str:
    table = counts.by_reviewer()
    if table.empty:
        return section("By reviewer", paragraph("No row has been decided yet."))
    note = "Each row counts once, for the reviewer whose decision stands."
    return section("By reviewer", paragraph(note), markup.table("Reviewer", table))


def _changes(counts: Counts) -> str:
    pairs = counts.changes()
    title = "Changes" if len(pairs) <= _MOST_CHANGES else "The commonest changes"
    return section(title, markup.changes(pairs[:_MOST_CHANGES]))


def _matrix(report: Report, names: list[str]) -> str:
    joint = report.findings.counts
    note = (
        "The rows about which the model is confident, by their labels when this data was analysed. "
        "Bold counts agree with it, and orange ones do not, though not all of those are suspected."
    )
    if len(names) > _MATRIX_CLASSES:
        whole = counted(len(names), report.labels.noun)
        note += f" These are the {_MATRIX_CLASSES} most confused of {whole}."

    def chosen(ranked: Ints) -> tuple[Ints, list[str]]:
        shown = ranked[:_MATRIX_CLASSES] if len(names) > _MATRIX_CLASSES else np.arange(len(names))
        return shown, [names[code] for code in shown]

    if report.is_multilabel:
        shown, heads = chosen(np.argsort(-joint[:, 0, 1] - joint[:, 1, 0], kind="stable"))
        matrix = markup.tag_matrix(joint[shown], heads)
    else:
        shown, heads = chosen(most_confused_first(ranked_confusions(joint), len(names)))
        matrix = markup.matrix(joint[np.ix_(shown, shown)], heads)
    return section("Where the model disagrees", paragraph(note), matrix)


def _by_class(report: Report, counts: Counts) -> str:
    table, noun = counts.by_class(), report.labels.noun
    if len(table) > _MOST_LINES:
        rest = table.iloc[_MOST_LINES - 1 :]
        others = rest.sum().to_frame(f"({len(rest):,} others)").T
        table = pd.concat([table.iloc[: _MOST_LINES - 1], others])
    note = (
        "A row counts under each tag that it had before the review. Suspected is where the tag may "
        "be missing or extra."
        if report.is_multilabel
        else "By the label before the review. Changed rows left the class; gained rows joined it."
    )
    return section(f"By {noun}", paragraph(note), markup.table(noun.title(), table))
