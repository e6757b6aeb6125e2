"""Prodigy's `db-out`: a JSON line per decision. `accept` holds the choices; in a binary task `answer` is the label."""

from perspectify.ingest import profile
from perspectify.ingest.layouts.base import Layout
from perspectify.ingest.mapping import Answer, Filter, Repeats, TableMapping
from perspectify.ingest.questions import add_questions
from perspectify.ingest.table import FILE, Table

_NOT_DATA = ("answer", "accept", "options", "config", "label", "spans", "tokens")


class Prodigy(Layout):
    name = "prodigy"
    title = "Prodigy export"

    def recognises(self, table: Table) -> bool:
        return "answer" in table.columns and not {"_input_hash", "_task_hash"}.isdisjoint(table.names)

    def propose(self, table: Table, repeats: Repeats | None) -> TableMapping:
        hashed = "_input_hash" if "_input_hash" in table.columns else "_task_hash"
        others = [name for name in table.names if not name.startswith("_") and name not in _NOT_DATA]
        item = ["id"] if "id" in others and table[hashed].constant_within(table.groups(["id"])) else [hashed]
        data = profile.describing(table, others, table.groups(item))
        people = [
            name for name in ("_annotator_id", "_session_id") if name in table.columns and len(table[name].counts)
        ]
        mapping = TableMapping(
            layout=self.name,
            item=item,
            text=["text"] if "text" in data else profile.propose_text(table, data),
            annotator=people[0] if people else FILE,
            submitted=table.find("_timestamp"),
            item_columns=data,
        )
        if "accept" in table.columns or _marks_spans(table):
            mapping.filters = [Filter(reason="rejected or ignored", column="answer", values=["accept"], invert=True)]
            add_questions(mapping, table, [name for name in ("accept", "spans") if name in table.columns])
            return mapping
        mapping.filters = [Filter(reason="ignored", column="answer", values=["ignore"])]
        labels = sorted(table["label"].distinct) if "label" in table.columns else []
        mapping.answers = [Answer(name=label, column="answer", where=("label", label)) for label in labels]
        mapping.answers = mapping.answers or [Answer(name="answer", column="answer")]
        return mapping


def _marks_spans(table: Table) -> bool:
    return "_view_id" in table.columns and bool(table["_view_id"].distinct.str.endswith("_manual").any())
