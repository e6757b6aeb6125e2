"""Label Studio exports: tasks with their annotations as JSON, or a row per annotation as CSV or JSON-MIN."""

from typing import Any

from perspectify.ingest import profile
from perspectify.ingest.layouts.base import Layout, Record
from perspectify.ingest.mapping import Filter, Repeats, TableMapping
from perspectify.ingest.questions import add_questions
from perspectify.ingest.table import FILE, Table, plain
from perspectify.ingest.values import TRUE, structure

_OWN = {"id", "annotator", "annotationid", "createdat", "updatedat", "leadtime", "wascancelled", "agreement"}


class LabelStudio(Layout):
    name = "label-studio"
    title = "Label Studio export"

    def flatten(self, records: list[Record]) -> list[Record] | None:
        if not all(
            isinstance(task.get("data"), dict) and isinstance(task.get("annotations"), list) for task in records
        ):
            return None
        return [_row(task, annotation) for task in records for annotation in _objects(task["annotations"]) or [{}]]

    def recognises(self, table: Table) -> bool:
        return all(table.find(name) for name in ("annotator", "annotation_id", "lead_time"))

    def propose(self, table: Table, repeats: Repeats | None) -> TableMapping:
        data, answers = _data_and_answers(table)
        mapping = TableMapping(
            layout=self.name,
            item=data or [name for name in [table.find("id")] if name],
            text=profile.propose_text(table, data),
            annotator=table.find("annotator"),
            seconds=table.find("lead_time"),
            submitted=table.find("created_at"),
            item_columns=data,
        )
        users, files, items = table[str(mapping.annotator)], table.groups([FILE]), table.groups(mapping.item)
        one_user_each = users.constant_within(files) and len(users.counts) <= files.max()
        if one_user_each and not table[FILE].constant_within(items):
            mapping.annotator = FILE
            mapping.notes.append("The files give different people the same user id, so each file is one annotator.")
        if cancelled := table.find("was_cancelled"):
            mapping.filters = [Filter(reason="skipped by the annotator", column=cancelled, values=sorted(TRUE))]
        add_questions(mapping, table, answers)
        return mapping


def _objects(values: Any) -> list[Record]:
    return [value for value in values if isinstance(value, dict)] if isinstance(values, list) else []


def _row(task: Record, annotation: Record) -> Record:
    user = annotation.get("completed_by")
    row = {
        "id": task.get("id"),
        "annotator": user.get("email", user.get("id")) if isinstance(user, dict) else user,
        "annotation_id": annotation.get("id"),
        **{name: annotation.get(name) for name in ("created_at", "lead_time", "was_cancelled")},
        **{f"data.{name}": value for name, value in task["data"].items()},
    }
    for result in _objects(annotation.get("result")):
        value = result.get("value")
        if isinstance(value, dict):
            kind = next(iter(value), "")
            whole_item = len(value) == 1 and kind in ("choices", "rating", "number", "selected")
            row[f"result.{result.get('from_name')}"] = value[kind] if whole_item else [value]
    return row


def _data_and_answers(table: Table) -> tuple[list[str], list[str]]:
    names = [name for name in table.names if plain(name) not in _OWN]
    if data := sorted(name for name in names if name.startswith("data.")):
        return data, [name for name in names if name not in data]
    # The CSV does not say which is which: task data is the same for all who saw the task, answers are not.
    nested = [name for name in names if any(structure(cell) for cell in table[name].distinct.head(20))]
    per_task = profile.describing(table, names, table.groups([FILE, *filter(None, [table.find("id")])]))
    unique = [name for name in per_task if name not in nested and not profile.is_choice(table[name])]
    key = profile.propose_text(table, [name for name in per_task if name not in nested]) or unique
    shared = profile.describing(table, names, table.groups(key))
    answers = [name for name in names if name not in shared] or [name for name in names if name not in {*unique, *key}]
    return sorted(name for name in names if name not in answers), answers
