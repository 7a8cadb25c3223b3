"""Which action an undo or a redo would take."""

from clwidgets.review.storage.records import UNDOABLE, Action, Kind


class UndoStack:
    """One reviewer's own actions: never a colleague's, nor those of another running kernel."""

    def __init__(self) -> None:
        # Dictionaries serve as stacks from which another kernel's undo can remove any item.
        self._done: dict[str, None] = {}
        self._undone: dict[str, None] = {}

    def next_to(self, kind: Kind, wanted: str | None = None) -> str | None:
        """The last action that can be undone or redone; or just the `wanted` one, if it can be."""
        stack = self._done if kind == "undo" else self._undone
        return next((uid for uid in reversed(stack) if wanted in (None, uid)), None)

    def follow(self, action: Action, is_own: bool) -> None:
        if action.kind in UNDOABLE and is_own:
            self._done[action.uid] = None
            self._undone.clear()
        elif action.kind in ("undo", "redo") and action.target:
            stacks = (self._done, self._undone)
            origin, destination = stacks if action.kind == "undo" else reversed(stacks)
            origin.pop(action.target, None)
            if is_own:
                destination[action.target] = None
