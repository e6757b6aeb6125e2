"""Amazon Mechanical Turk batch results: a row per assignment, with `Input.*` and `Answer.*` columns."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from perspectify.ingest import limits, profile
from perspectify.ingest.layouts.base import Layout
from perspectify.ingest.layouts.mturk_items import find_items
from perspectify.ingest.mapping import Filter, Repeats, TableMapping
from perspectify.ingest.questions import add_questions
from perspectify.ingest.stacking import stem
from perspectify.ingest.table import SLOT, Column, Table, plain
from perspectify.ingest.values import FALSE, NOT_AVAILABLE, cell_text, structure

_SIGNS = {"hitid", "assignmentid", "workerid", "assignmentstatus", "worktimeinseconds"}
_BOILERPLATE = re.compile(
    r"hittypeid|title|description|keywords|creationtime|maxassignments|requester(annotation|feedback)|expiration"
    r"|(assignmentduration|autoapprovaldelay|lifetime)inseconds|(autoapproval|approval|rejection)time"
    r"|(lifetime|last30days|last7days)approvalrate"
)


def _prefixed(names: Collection[str], prefix: str) -> list[str]:
    return [name for name in names if re.match(rf"(?i){prefix}[._].", name)]


def _is_batch(names: Collection[str]) -> bool:
    answers = _prefixed(names, "answer")
    dotted = any("." in name for name in answers)
    signs = _SIGNS & set(map(plain, names))
    return bool(answers and (len(signs) > 1 or (dotted and (signs or _prefixed(names, "input")))))


class MTurk(Layout):
    name = "mturk"
    title = "MTurk batch results"

    def unread(self, header: list[str]) -> Collection[str]:
        return [name for name in header if _BOILERPLATE.fullmatch(plain(name))] if _is_batch(header) else ()

    def recognises(self, table: Table) -> bool:
        return _is_batch(table.names)

    def unpack(self, table: Table) -> Table:
        packed = table.find("Answer.taskAnswers")
        if packed is None:
            return table
        cells = [dict(_leaves("Answer", structure(cell))) for cell in table[packed].values.tolist()]
        names = list(dict.fromkeys(name for cell in cells for name in cell))
        limits.check_shape(table.rows, len(names))
        unpacked = {
            name: table[packed].with_values(Column.from_file([cell.get(name, "") for cell in cells]).cells())
            for name in names
        }
        kept = {name: column for name, column in table.columns.items() if name != packed or not unpacked}
        return replace(table, columns=kept | unpacked)

    def find_repeats(self, table: Table) -> tuple[Repeats | None, list[str]]:
        return find_items(table, _prefixed(table.names, "input"), _prefixed(table.names, "answer"))

    def propose(self, table: Table, repeats: Repeats | None) -> TableMapping:
        inputs = sorted(_prefixed(table.names, "input"))
        mapping = TableMapping(
            layout=self.name,
            repeats=repeats,
            item=_item(table, inputs, repeats),
            text=profile.propose_text(table, inputs),
            annotator=table.find("WorkerId"),
            cohort=table.find("cohort"),
            seconds=table.find("WorkTimeInSeconds"),
            started=table.find("AcceptTime"),
            submitted=table.find("SubmitTime"),
            reward=table.find("Reward"),
            item_columns=[name for name in inputs if not profile.is_private(name, table[name], places=False)],
            filters=_rejections(table),
        )
        if (assignment := table.find("AssignmentId")) and table[assignment].filled.all():
            mapping.assignment = [assignment] if len(table[assignment].counts) > 1 else []
        answers = _prefixed(table.names, "answer")
        add_questions(mapping, table, answers)
        if repeats:
            _leave_out_whole_hit_answers(mapping, repeats)
        elif _was_edited(table, mapping.text):
            mapping.notes.append(
                "Some rows of one HIT have different texts, as if they had been edited, and were read as different"
                " items. To keep them together, identify items by “HITId” in the mapping."
            )
        return mapping


def _leaves(name: str, value: Any, depth: int = 0) -> Iterator[tuple[str, str]]:
    """`[{"q": {"yes": true}}]` as the columns of a plain download: `Answer.q.yes`."""
    if depth == 0 and isinstance(value, list):
        for part in value:
            yield from _leaves(name, part, 1)
    elif isinstance(value, dict) and depth < limits.NESTING:
        for key, part in value.items():
            yield from _leaves(f"{name}.{cell_text(key)}", part, depth + 1)
    elif name != "Answer":
        yield name, cell_text(value)


def _item(table: Table, inputs: list[str], repeats: Repeats | None) -> list[str]:
    """A reposted item gets a new HITId, so its inputs identify it wherever there are any."""
    if repeats and repeats.of == "named items":
        return [SLOT]
    own_inputs = repeats is None or bool(_prefixed(repeats.patterns, "input"))
    hit = table.find("HITId")
    return (inputs or ([hit] if hit else [])) + ([] if own_inputs else [SLOT])


def _was_edited(table: Table, texts: list[str]) -> bool:
    hit = table.find("HITId")
    if hit is None or len(table[hit].counts) < 2:
        return False
    return not all(table[name].constant_within(table[hit].codes) for name in texts)


def _rejections(table: Table) -> list[Filter]:
    filters = []
    if status := table.find("AssignmentStatus"):
        filters.append(Filter(reason="rejected", column=status, values=["rejected"]))
    if reject := table.find("Reject"):
        no_entry = sorted({"", "0", *NOT_AVAILABLE, *FALSE})
        filters.append(Filter(reason="marked in the Reject column", column=reject, values=no_entry, invert=True))
    return filters


def _leave_out_whole_hit_answers(mapping: TableMapping, repeats: Repeats) -> None:
    """An unnumbered answer was given once, and would count again for each item."""
    per_item = [stem(pattern) for pattern in repeats.patterns] + repeats.patterns
    for answer in list(mapping.answers):
        columns = [answer.column] if answer.column else list(answer.options)
        if columns[0] not in per_item:
            mapping.answers.remove(answer)
            mapping.left_out |= dict.fromkeys(columns, "about the whole HIT, not one of its items")
