"""The Learning with Disagreements shared tasks: an object per item, with parallel lists of annotators and labels."""

from typing import Any

from perspectify.errors import Refusal
from perspectify.ingest import profile
from perspectify.ingest.layouts.base import Layout, Record
from perspectify.ingest.mapping import Answer, Repeats, TableMapping
from perspectify.ingest.table import Table
from perspectify.ingest.values import cell_text

_NOT_DATA = ("annotators", "annotations", "soft_label", "number of annotations", "number of annotators")


class LeWiDi(Layout):
    name = "lewidi"
    title = "LeWiDi"

    def flatten(self, records: list[Record]) -> list[Record] | None:
        if not all("annotators" in record and "annotations" in record for record in records):
            return None
        rows = []
        for position, record in enumerate(records, start=1):
            data: Record = {"id": position}
            for name, value in record.items():
                if name not in _NOT_DATA:
                    data |= value if isinstance(value, dict) else {name: value}
            rows += [data | {"annotators": who, "annotations": label} for who, label in _votes(record, data["id"])]
        return rows

    def recognises(self, table: Table) -> bool:
        flattened = {"id", "annotators", "annotations"} <= set(table.names)
        return flattened and not table["annotators"].distinct.str.contains(",").any()

    def propose(self, table: Table, repeats: Repeats | None) -> TableMapping:
        data = [name for name in table.names if name not in ("id", *_NOT_DATA)]
        tasks = table["annotation task"].distinct.tolist() if "annotation task" in data else []
        return TableMapping(
            layout=self.name,
            # Each split numbers its items from 1.
            item=["id", "split"] if "split" in data else ["id"],
            text=["text"] if "text" in data else profile.propose_text(table, data),
            annotator="annotators",
            answers=[Answer(name=task, column="annotations", where=("annotation task", task)) for task in sorted(tasks)]
            or [Answer(name="label", column="annotations")],
            item_columns=[
                name for name in data if name != "annotation task" and not profile.mentions(name, "annotat.*")
            ],
        )


def _votes(record: Record, item: Any) -> list[tuple[Any, Any]]:
    if isinstance(record["annotations"], dict):
        return list(record["annotations"].items())
    people, labels = (
        value if isinstance(value, list) else cell_text(value).split(",")
        for value in (record["annotators"], record["annotations"])
    )
    if len(people) != len(labels):
        raise Refusal(f"Item “{item}” lists {len(people)} annotators but {len(labels)} labels. Correct that item.")
    return list(zip(people, labels, strict=True))
