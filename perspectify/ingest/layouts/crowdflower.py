"""CrowdFlower and Appen full reports: a row per judgment; the platform's columns start with `_`."""

from collections.abc import Collection

from perspectify.ingest import profile
from perspectify.ingest.layouts.base import Layout
from perspectify.ingest.mapping import Filter, Repeats, TableMapping
from perspectify.ingest.questions import add_questions
from perspectify.ingest.table import Table
from perspectify.ingest.values import TRUE

_PRIVATE = ("_ip", "_city", "_region", "_country")


def _platform_name(name: str) -> str:
    """R puts an X before a name that starts with an underscore."""
    return name.casefold().removeprefix("x") if name[:2].casefold() == "x_" else name.casefold()


class CrowdFlower(Layout):
    name = "crowdflower"
    title = "CrowdFlower / Appen full report"

    def unread(self, header: list[str]) -> Collection[str]:
        return [name for name in header if _platform_name(name) in _PRIVATE]

    def recognises(self, table: Table) -> bool:
        names = set(map(_platform_name, table.names))
        return "_unit_id" in names and bool(names & {"_worker_id", "_started_at", "_tainted"})

    def propose(self, table: Table, repeats: Repeats | None) -> TableMapping:
        own = {_platform_name(name): name for name in table.names}
        others = [name for name in table.names if not _platform_name(name).startswith(("_", "orig_"))]
        described = profile.describing(table, others, table.groups([own["_unit_id"]]))
        # A question has a `_gold` column beside it, or differs between the judgments of a unit.
        answers = [
            name
            for name in others
            if (name not in described or table.find(f"{name}_gold")) and not name.endswith(("_gold", "_gold_reason"))
        ]
        data = [name for name in described if name not in answers and not name.endswith("_gold_reason")]
        mapping = TableMapping(
            layout=self.name,
            item=[own["_unit_id"]],
            text=profile.propose_text(table, data),
            annotator=own.get("_worker_id"),
            assignment=[own[name] for name in ("_started_at",) if name in own],
            started=own.get("_started_at"),
            submitted=own.get("_created_at"),
            day_first=False,
            item_columns=data,
            notes=["This platform times a page of items, so each item gets an equal share of its page's time."],
        )
        if "_tainted" in own:
            mapping.filters = [Filter(reason="tainted", column=own["_tainted"], values=sorted({*TRUE, "1"}))]
        add_questions(mapping, table, answers or others[:1])
        return mapping
