"""The mapping as a form. Every box starts from the proposal, and offers only columns that exist."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from perspectify.errors import Refusal, listing
from perspectify.ingest.intake import Batch, Intake
from perspectify.ingest.mapping import Answer, Join, Mapping, TableMapping
from perspectify.ingest.profile import bare
from perspectify.ingest.stacking import repeated_columns, repeats_among, stack
from perspectify.ingest.table import Table
from perspectify.ui.elements import say

_REPEATS = {
    None: "One annotator's answers about one item",
    "items": "Several items of one HIT, in numbered columns",
    "named items": "Several items, each named by its column",
    "annotators": "One item, with a column for each annotator",
    "votes": "One item, with numbered votes by unnamed people",
}
_LISTS = {
    "item": ("What identifies an item", "Rows that agree in all of these columns are about the same item."),
    "text": ("Text", "Several columns are joined, in this order."),
    "item_columns": ("Outcomes and other item columns to keep", "To split by, to use as gold labels, or to predict."),
}
_ROLES = {
    "annotator": "Annotator",
    "cohort": "Cohort, if a column holds it",
    "seconds": "Work time in seconds",
    "started": "Time started",
    "submitted": "Time submitted",
    "reward": "Reward",
}


def edit_mapping(intake: Intake, start: Mapping, key: str) -> Mapping:
    tables = []
    for position, batch in enumerate(intake.batches):
        if len(intake.batches) > 1:
            say(f"For {listing(batch.files, 3)}", "strong")
        tables.append(_edit_table(batch, start.tables[min(position, len(start.tables) - 1)], f"{key} {position}"))
    joins = [
        join for name, table in intake.second_tables.items() if (join := _edit_join(name, table, tables, start, key))
    ]
    pool = len(intake.cohorts) > 1 and st.checkbox(
        "Pool questions of the same name even when the files' labels conflict",
        start.pool_conflicting_labels,
        key=f"pool {key}",
    )
    return Mapping(tables=tables, joins=joins, pool_conflicting_labels=pool)


def _edit_table(batch: Batch, start: TableMapping, key: str) -> TableMapping:
    try:
        start = _edit_repeats(batch, start, key)
        names = list(stack(batch.table.take(np.arange(1)), start.repeats).table.columns)
    except Refusal as refusal:
        say(str(refusal), "warning")
        return start
    key = f"{key} {hash(repr(start.repeats))}"
    values: dict[str, Any] = {}
    for role, (label, explanation) in _LISTS.items():
        # A reused mapping's absent columns stay visible, so that the refusal can be acted on.
        given = getattr(start, role)
        values[role] = st.multiselect(
            label, list(dict.fromkeys([*names, *given])), given, key=f"{role} {key}", help=explanation
        )
    values["each_row_is_an_item"] = st.checkbox(
        "Every row is an item of its own", start.each_row_is_an_item, key=f"each {key}"
    )
    for column, (role, label) in zip(st.columns(3) * 2, _ROLES.items(), strict=True):
        options = list(dict.fromkeys([None, *names, getattr(start, role)]))
        values[role] = column.selectbox(
            label, options, options.index(getattr(start, role)), _or("None"), key=f"{role} {key}"
        )
    taken = {*values["item"], *values["text"], *(values[role] for role in _ROLES)}
    values["answers"] = _edit_answers(start, names, taken, key)
    reasons, (left, middle, right) = [rule.reason for rule in start.filters], st.columns([2, 1, 1])
    active = left.multiselect(
        "Leave out rows that are", reasons, reasons, wrap=True, key=f"filters {key}", disabled=not reasons
    )
    values["filters"] = [rule for rule in start.filters if rule.reason in active]
    for column, role, label, titles in (
        (middle, "decimal", "Decimal mark", {None: "Tell from the file", ".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
        (right, "day_first", "Dates", {None: "Tell from the file", True: "Day first", False: "Month first"}),
    ):
        choices: list[Any] = list(titles)
        values[role] = column.selectbox(
            label, choices, choices.index(getattr(start, role)), dict[Any, str](titles).__getitem__, key=f"{role} {key}"
        )
    return start.model_copy(update=values)


def _or(absent: str) -> Any:
    return lambda name: absent if name is None else name


def _edit_repeats(batch: Batch, start: TableMapping, key: str) -> TableMapping:
    kinds, names = list(_REPEATS), batch.table.names
    proposed = start.repeats.of if start.repeats else None
    kind: Any = st.selectbox(
        "Each row of the file holds", kinds, kinds.index(proposed), _REPEATS.__getitem__, key=f"repeats {key}"
    )
    before = repeated_columns(start.repeats, names)
    chosen = (
        st.multiselect(
            "Columns that repeat", names, before, key=f"repeated {key}", help="Pick all of them: inputs and answers."
        )
        if kind
        else []
    )
    if kind == proposed and set(chosen) == set(before):
        return start
    return batch.propose_with(repeats_among(kind, chosen) if kind else None)


def _edit_answers(start: TableMapping, names: list[str], taken: set[str], key: str) -> list[Answer]:
    """A proposed answer drops out once the analyst gives its column another part."""
    known = {(answer.column if answer.column and not answer.where else answer.name): answer for answer in start.answers}
    proposed = [name for name, answer in known.items() if answer.column is None or answer.column not in taken]
    chosen = st.multiselect(
        "Answers", list(dict.fromkeys([*known, *names])), proposed, key=f"answers {key} {hash(tuple(proposed))}"
    )
    answers = [known.get(name) or Answer(name=bare(name), column=name) for name in chosen]
    if not answers:
        return []
    edited = st.data_editor(
        pd.DataFrame(
            {
                "Question's name": [answer.name for answer in answers],
                "Several ticks": [answer.several_ticks for answer in answers],
                "An empty cell means “no”": [answer.checkbox for answer in answers],
                "Values that mean no answer, separated by |": ["|".join(answer.missing) for answer in answers],
            }
        ),
        hide_index=True,
        key=f"details {key} {hash(tuple(chosen))}",
    )
    return [
        answer.model_copy(
            update={
                "name": name,
                "several_ticks": bool(several),
                "checkbox": bool(checkbox),
                "missing": [v.strip() for v in missing.split("|") if v],
            }
        )
        for answer, (name, several, checkbox, missing) in zip(
            answers, edited.fillna("").itertuples(index=False), strict=True
        )
    ]


def _edit_join(name: str, second: Table, tables: list[TableMapping], start: Mapping, key: str) -> Join | None:
    say(f"Second table “{name}”", "strong")
    given = next((join for join in start.joins if join.key in second.columns), None)
    kept = (bare(column) for table in tables for column in table.item_columns if column not in table.item)
    targets = list(
        dict.fromkeys(
            [("items", "item"), ("annotators", "annotator"), ("items", "text"), *(("items", column) for column in kept)]
        )
    )
    targets += [(given.to, given.on)] if given and (given.to, given.on) not in targets else []
    left, right = st.columns(2)
    own = left.selectbox(
        "Its key column",
        second.names,
        second.names.index(given.key) if given else None,
        key=f"key {name} {key}",
        placeholder="Find it",
    )
    side, column = right.selectbox(
        "holds the values of",
        targets,
        targets.index((given.to, given.on)) if given else 0,
        key=f"on {name} {key}",
        disabled=own is None,
        format_func=lambda target: f"the {target[0]}' {'id' if target[1] in ('item', 'annotator') else target[1]}",
    )
    return Join.model_validate({"key": own, "to": side, "on": column}) if own else None
