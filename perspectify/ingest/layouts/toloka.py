"""Toloka assignments: a row per task, with `INPUT:`, `OUTPUT:`, `GOLDEN:` and `ASSIGNMENT:` columns."""

from perspectify.ingest import profile
from perspectify.ingest.layouts.base import Layout
from perspectify.ingest.mapping import Filter, Repeats, TableMapping
from perspectify.ingest.questions import add_questions
from perspectify.ingest.table import Table


def _section(table: Table, prefix: str) -> list[str]:
    return [name for name in table.names if name.upper().startswith(prefix)]


class Toloka(Layout):
    name = "toloka"
    title = "Toloka assignments"

    def recognises(self, table: Table) -> bool:
        return bool(_section(table, "INPUT:") and _section(table, "OUTPUT:"))

    def propose(self, table: Table, repeats: Repeats | None) -> TableMapping:
        inputs = sorted(_section(table, "INPUT:"))
        mapping = TableMapping(
            layout=self.name,
            item=inputs,
            text=profile.propose_text(table, inputs),
            annotator=table.find("ASSIGNMENT:worker_id", "ASSIGNMENT:user_id"),
            assignment=[name for name in [table.find("ASSIGNMENT:assignment_id")] if name],
            started=table.find("ASSIGNMENT:started"),
            submitted=table.find("ASSIGNMENT:submitted"),
            reward=table.find("ASSIGNMENT:reward"),
            item_columns=inputs + _section(table, "GOLDEN:"),
        )
        if status := table.find("ASSIGNMENT:status"):
            mapping.filters = [
                Filter(reason=state, column=status, values=[state]) for state in ("rejected", "expired", "skipped")
            ]
        add_questions(mapping, table, _section(table, "OUTPUT:"))
        return mapping
