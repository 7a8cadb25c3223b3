"""What the reviewer has just done, in words."""

from clwidgets.protocol.encoding import NAME_LENGTH, to_text
from clwidgets.review.session import ReviewSession
from clwidgets.review.storage.records import ACCEPT, EXCLUDE, REJECT, RELABEL, UNSURE, Action
from clwidgets.wording import counted

_OUTCOMES = {
    ACCEPT: "changed as suggested",
    REJECT: "kept",
    RELABEL: "relabelled",
    EXCLUDE: "excluded",
    UNSURE: "marked unsure",
}
_OTHER_ACTIONS = {
    "note": "note saved on {}",
    "spot_check": "{} drawn for a spot check",
    "propose": "changes drawn to check",
    "adopt": "saved decisions adopted for {}",
    "add_class": "class added",
    "rename_class": "class renamed or merged",
}


def last_action(session: ReviewSession) -> str:
    """Empty until something has been done in this sitting."""
    log, action = session.store.log, session.store.author.last
    if action is None:
        return ""
    if action.kind in ("undo", "redo") and action.target:
        target = _describe(session, log.actions[log.numbers[action.target]])
        return f"{action.kind.capitalize()}ne: {target}"
    text = _describe(session, action)
    return text[:1].upper() + text[1:]


def _describe(session: ReviewSession, action: Action) -> str:
    store, labels = session.store, session.report.labels
    entries = store.log.entries[store.log.span(store.log.numbers[action.uid])]
    rows = counted(len(entries), "row")
    if len(entries) == 1:
        positions = store.positions_of(store.log.numbers[action.uid])
        names = [*session.report.data.row_names[positions], entries["row"][0]]
        rows = f"row {to_text(names[0], NAME_LENGTH)}"
    if action.kind != "decide":
        return _OTHER_ACTIONS[action.kind].format(rows)
    decisions = entries["decision"]
    # Among sampled changes, "kept" would tell which label was the given one.
    is_blind = session.listing.query.scope == "changes" and not action.source
    if is_blind or not len(entries) or (decisions != decisions[0]).any():
        return f"{rows} decided"
    if len(entries) > 1 or decisions[0] in (EXCLUDE, UNSURE):
        return f"{rows} {_OUTCOMES[decisions[0]]}"
    members = labels.members(store.codec.read(entries["label"])[0][0])
    label = to_text(tuple(labels.classes[code] for code in members), NAME_LENGTH) or "no label"
    return f"{rows} {'kept as' if entries['label'] == entries['given'] else 'changed to'} {label}"
