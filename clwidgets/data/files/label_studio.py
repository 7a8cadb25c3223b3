"""Label Studio's exports.

A task has its `data` and its `annotations`. Each of those has a `result` with an entry for each
control, which a classification answers with `choices`.
"""

from collections import defaultdict
from typing import Any, NamedTuple

import pandas as pd

from clwidgets.errors import InputError


class Answer(NamedTuple):
    path: tuple[str | int, ...]
    """The way to the choices within the task."""
    annotator: Any
    choices: list[Any]
    is_ground_truth: bool


def are_tasks(records: list[dict[str, Any]]) -> bool:
    first = records[0] if records else {}
    return isinstance(first.get("data"), dict) and isinstance(first.get("annotations"), list)


class Tasks:
    """A row for each task, with its id, its data, and a column for each control with choices.

    A control that several annotators answered on some task has votes in place of a column.
    """

    def __init__(self, tasks: list[dict[str, Any]]) -> None:
        self._n_annotations = [len(task.get("annotations") or ()) for task in tasks]
        self._answers: dict[str, dict[int, list[Answer]]] = defaultdict(dict)
        self._targets: dict[str, Any] = {}
        for position, task in enumerate(tasks):
            self._take(position, task)
        if not self._answers:
            raise InputError(
                "This is an export from Label Studio, but no annotation has choices. Only "
                "classification can be checked, and not spans, boxes or free text."
            )
        taken = {"id", "item", *self._answers}
        self.rows: list[dict[str, Any]] = [
            {"id": task.get("id")}
            | {f"data.{k}" if k in taken else k: v for k, v in (task.get("data") or {}).items()}
            for task in tasks
        ]
        self.label = next(iter(self._answers)) if len(self._answers) == 1 else None
        self.votes: dict[str, pd.DataFrame] = {}
        for name, by_task in self._answers.items():
            self._read_control(name, by_task)

    def _take(self, position: int, task: dict[str, Any]) -> None:
        for number, annotation in enumerate(task.get("annotations") or ()):
            who = annotation.get("completed_by")
            who = who.get("email") or who.get("id") if isinstance(who, dict) else who
            results = () if annotation.get("was_cancelled") else annotation.get("result") or ()
            for place, result in enumerate(results):
                # Choices that are about one region share its id with the region's own entry.
                n_alike = sum(each.get("id", each) == result.get("id", result) for each in results)
                if result.get("type") == "choices" and n_alike == 1:
                    path = "annotations", number, "result", place, "value", "choices"
                    choices, is_truth = result["value"]["choices"], annotation.get("ground_truth")
                    answer = Answer(
                        path,
                        f"annotation {number + 1}" if who is None else who,
                        choices,
                        bool(is_truth),
                    )
                    self._answers[result["from_name"]].setdefault(position, []).append(answer)
                    self._targets[result["from_name"]] = result.get("to_name")

    def _read_control(self, name: str, by_task: dict[int, list[Answer]]) -> None:
        are_tags = any(len(each.choices) > 1 for answers in by_task.values() for each in answers)
        has_votes = any(len(answers) > 1 for answers in by_task.values())
        votes = []
        for position, answers in by_task.items():
            answers[:] = [each for each in answers if each.is_ground_truth][-1:] or answers
            for _, annotator, choices, _ in answers:
                label = choices if are_tags else next(iter(choices), None)
                votes.append((position, annotator, label))
        if has_votes:
            self.votes[name] = pd.DataFrame(votes, columns=["item", "annotator", "label"])
        for position, _, label in () if has_votes else votes:
            self.rows[position][name] = label

    def changes(self, position: int, name: str, label: Any) -> list[tuple[tuple[Any, ...], Any]]:
        """No vote is altered: a decision among votes is a new annotation, the ground truth."""
        if name not in self._answers:
            return [(("data", name), label)]
        choices = label if isinstance(label, list) else [] if label is None else [label]
        answers = self._answers[name].get(position, [])
        if answers and (name not in self.votes or answers[0].is_ground_truth):
            return [(answers[0].path, choices)]
        result = {"from_name": name, "to_name": self._targets[name], "type": "choices"}
        annotation = {
            "result": [result | {"value": {"choices": choices}}],
            "ground_truth": name in self.votes,
        }
        return [(("annotations", self._n_annotations[position]), annotation)]


def has_choices(cells: pd.Series) -> bool:
    """The short form of an export has one choice bare, and several as an object."""
    return any(isinstance(cell, dict) and list(cell) == ["choices"] for cell in cells)


def as_tags(cell: Any) -> list[Any]:
    return cell["choices"] if isinstance(cell, dict) else [cell]


def as_choices(tags: list[Any]) -> Any:
    return tags[0] if len(tags) == 1 else {"choices": tags}
