"""Proposes the questions among a table's answer columns, and says why the other columns are none."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from perspectify.errors import listing
from perspectify.ingest import profile
from perspectify.ingest.mapping import Answer, TableMapping
from perspectify.ingest.table import Column, Table
from perspectify.ingest.values import NOT_AVAILABLE, is_ticked, structure, ticks

_TYPED = "comment|feedback|explain|explanation|reason|note|remark|justification|suggestion|rationale"
_HIDDEN = "id|time|timer|timestamp|duration|elapsed|second|ms|token|hidden|browser|submit|nonce|surveycode|hitid"


def add_questions(mapping: TableMapping, table: Table, names: Sequence[str]) -> None:
    """Fill in the mapping's answers, and the reasons for the columns that are left out."""
    options = _option_groups(table, names)
    grouped = {name: question for question, group in options.items() for name in group}
    saved_by_r = any(set(column.distinct.head(2)) == {"NA"} for column in table.columns.values())
    constant: list[Answer] = []
    for name in names:
        if name in grouped:
            if name == next(iter(options[grouped[name]])):
                mapping.answers.append(Answer(name=profile.bare(grouped[name]), options=options[grouped[name]]))
        elif reason := _why_no_question(name, table, mapping):
            mapping.left_out[name] = reason
        else:
            answer = _value_answer(name, table[name], saved_by_r)
            given = table[name].counts.drop(["{}", *answer.missing], errors="ignore")
            # A plain HTML checkbox sends “on” or nothing. Where columns name items, nothing can also mean not shown.
            answer.checkbox = given.index.str.lower().tolist() == ["on"] and not _columns_name_items(mapping)
            varies = answer.several_ticks or answer.checkbox or len(given) > 1
            (mapping.answers if varies or profile.is_boolean(table[name]) else constant).append(answer)
    if mapping.answers:
        mapping.left_out |= {str(answer.column): "the same in every row" for answer in constant}
    else:
        mapping.answers = constant
    _keep_names_apart(mapping.answers)
    mapping.notes += [note for answer in mapping.answers if (note := _note_on_missing(answer, table))]


def _columns_name_items(mapping: TableMapping) -> bool:
    return mapping.repeats is not None and mapping.repeats.of == "named items"


def _option_groups(table: Table, names: Sequence[str]) -> dict[str, dict[str, str]]:
    """True/false columns `question.option` of which no row has two true."""
    found: dict[str, dict[str, str]] = {}
    remaining = [name for name in names if "." in profile.bare(name) and profile.is_boolean(table[name], digits=True)]
    for split in (str.partition, str.rpartition):
        groups: dict[str, dict[str, str]] = defaultdict(dict)
        for name in remaining:
            question, _, option = split(profile.bare(name), ".")
            groups[name.removesuffix(profile.bare(name)) + question][name] = option
        for question, group in groups.items():
            if len(group) > 1 and are_options([table[name] for name in group]):
                found[question] = group
                remaining = [name for name in remaining if name not in group]
    return found


def are_options(columns: Sequence[Column]) -> bool:
    """Radio buttons: never two true in a row, and mostly one."""
    if not all(profile.is_boolean(column, digits=True) for column in columns):
        return False
    ticked = np.sum([is_ticked(column) for column in columns], axis=0)
    shown = np.logical_or.reduce([column.test(lambda values: ~values.isin(["", "NA"])) for column in columns])
    return bool(ticked.max() == 1 and ticked[shown].mean() > 0.5)


def _why_no_question(name: str, table: Table, mapping: TableMapping) -> str | None:
    column, label = table[name], profile.bare(name)
    answers = column.counts.drop(["{}", "NA"], errors="ignore")
    if answers.empty:
        return "no answers"
    if profile.is_boolean(column):
        return None
    nested = [cell for cell in answers.index[:200] if structure(cell) is not None]
    if any(ticks(cell) is None for cell in nested):
        return "spans or other structured answers"
    typed = profile.mentions(label, _TYPED) and not profile.is_numeric(column)
    if typed and (len(answers) > 8 or answers.sum() < 0.8 * table.rows or answers.max() == 1):
        return "free text"
    if (profile.mentions(label, _HIDDEN) and len(answers) > 7) or profile.is_private(label, column, len(answers) > 7):
        return "a hidden field"
    if any(
        profile.bare(shown).casefold() == label.casefold() and _same(column, table[shown]) for shown in mapping.item
    ):
        return "a hidden field"
    return None if profile.is_answer_like(column) or _has_ticks(column) else "free text"


def _same(first: Column, second: Column) -> bool:
    return first.cells().equals(second.cells())


def _has_ticks(column: Column) -> bool:
    if not column.distinct.str.contains(r"\||^\[|^\{.choices").any():
        return False
    lists = [ticks(cell) or [] for cell in column.distinct.head(5000).tolist() if cell != "{}"]
    options = {option for ticked in lists for option in ticked}
    return max(map(len, lists)) > 1 and len(options) <= min(profile.MOST_LABELS, max(10, column.counts.sum() / 3))


def _value_answer(name: str, column: Column, saved_by_r: bool) -> Answer:
    spellings = column.distinct[column.distinct.str.lower().isin(NOT_AVAILABLE - {"none"})].tolist()
    cannot_be_labels = profile.is_numeric(column) or profile.is_boolean(column)
    missing = [value for value in spellings if cannot_be_labels or (saved_by_r and value == "NA")]
    question = re.sub(r"(?i)(?<=.)\.(labels?|on)$", "", profile.bare(name))
    return Answer(name=question, column=name, several_ticks=_has_ticks(column), missing=sorted(missing))


def _note_on_missing(answer: Answer, table: Table) -> str | None:
    if answer.missing:
        return (
            f"In “{answer.name}”, {listing(answer.missing)} counts as no answer. If it is a label, correct the mapping."
        )
    if answer.column and "NA" in table[answer.column].counts:
        return f"In “{answer.name}”, “NA” counts as a label. If it means no answer, correct the mapping."
    return None


def _keep_names_apart(answers: list[Answer]) -> None:
    seen: set[str] = set()
    for answer in answers:
        if answer.name.casefold() in seen and answer.column:
            answer.name = answer.column
        seen.add(answer.name.casefold())
