"""Which action an undo or a redo would take."""

from clwidgets.review.records import Action, Kind


class UndoStack:
    """One reviewer's own decisions: never a colleague's, nor those of another running kernel."""

    def __init__(self) -> None:
        # Dictionaries serve as stacks from which another kernel's undo can remove any item.
        self._done: dict[str, None] = {}
        self._undone: dict[str, None] = {}

    def next_to(self, kind: Kind) -> str | None:
        return next(reversed(self._done if kind == "undo" else self._undone), None)

    def follow(self, action: Action, is_own: bool) -> None:
        if action.kind == "decide" and is_own:
            self._done[action.uid] = None
            self._undone.clear()
        elif action.kind in ("undo", "redo") and action.target:
            stacks = (self._done, self._undone)
            origin, destination = stacks if action.kind == "undo" else reversed(stacks)
            origin.pop(action.target, None)
            if is_own:
                destination[action.target] = None
