"""Columns that repeat within a row, stacked so that each row is one annotator's work on one item."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from perspectify.errors import Refusal, listing
from perspectify.ingest.mapping import RepeatKind, Repeats
from perspectify.ingest.table import SLOT, Column, Table

_SLOT = r"[0-9]{1,9}|(?:(?<=[ _.a-z-])[A-Z]|(?<=[ _.-])[a-z])(?![A-Za-z])"


@dataclass(frozen=True)
class Stacked:
    table: Table
    source_rows: np.ndarray


def numbered_groups(names: Iterable[str], letters: bool = False) -> dict[str, dict[str, str]]:
    """Columns whose names differ in one number. A name with two numbers is in two groups.

    >>> numbered_groups(["text1", "text2", "id"])
    {'text{}': {'1': 'text1', '2': 'text2'}}
    """
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for name in names:
        for match in re.finditer(_SLOT if letters else r"[0-9]{1,9}", name):
            groups[name[: match.start()] + "{}" + name[match.end() :]][_slot(match.group())] = name
    return {pattern: slots for pattern, slots in groups.items() if len(slots) > 1}


def _slot(part: str) -> str:
    return str(int(part)) if part.isascii() and part.isdigit() else part


def stem(pattern: str) -> str:
    """The name of a pattern's stacked column.

    >>> [stem(p) for p in ("Answer.rating_{}", "Answer.{}_tone", "Answer.q{}.yes", "Answer.{}.on", "{}")]
    ['Answer.rating', 'Answer.tone', 'Answer.q.yes', 'Answer.answer.on', 'label']
    """
    before, _, after = pattern.partition("{}")
    if re.fullmatch(r"(?i)(answer|input)[._]", before):
        return before + (after.lstrip("_- ") if after[:1] not in ("", ".") else before[:-1].lower() + after)
    return (before.rstrip("._- #(") + after.lstrip(")")).strip("._- ") or "label"


def resolve(repeats: Repeats, names: list[str]) -> dict[str, dict[str, str]]:
    """For each stacked column, the file's column in each slot."""
    varying = "|".join(map(re.escape, repeats.only)) or (".+" if repeats.of == "named items" else "[0-9]{1,9}|[A-Za-z]")
    found: dict[str, dict[str, str]] = {}
    for pattern in repeats.patterns:
        before, _, after = pattern.partition("{}")
        expression = re.compile(f"{re.escape(before)}({varying}){re.escape(after)}")
        matches = filter(None, map(expression.fullmatch, names))
        slots = {_slot(match[1]): match[0] for match in matches if match[1] not in repeats.never}
        if not slots:
            raise Refusal(f"The mapping expects columns like “{pattern}”, which the file does not have.")
        name = stem(pattern)
        found[pattern if name in names or name in found else name] = slots
    if repeats.of == "items":
        widest = max(found.values(), key=len, default={})
        found = {name: _aligned(slots, widest) for name, slots in found.items()}
    return found


def _aligned(slots: dict[str, str], reference: dict[str, str]) -> dict[str, str]:
    """Templates sometimes number the inputs from 0 and the answers from 1."""
    if all(slot.isdigit() for slot in slots):
        for shift in (-1, 1):
            shifted = {str(int(slot) + shift): name for slot, name in slots.items()}
            if shifted.keys() == reference.keys():
                return shifted
    return slots


def stack(table: Table, repeats: Repeats | None) -> Stacked:
    if repeats is None or not repeats.patterns:
        return Stacked(table, np.arange(table.rows))
    groups = resolve(repeats, table.names)
    slots = sorted({slot for group in groups.values() for slot in group}, key=lambda slot: (len(slot), slot))
    shown = [
        np.flatnonzero(np.logical_or.reduce([table[group[slot]].filled for group in groups.values() if slot in group]))
        for slot in slots
    ]
    source_rows = np.concatenate(shown)
    repeated = {name for group in groups.values() for name in group.values()}
    columns = {name: column.take(source_rows) for name, column in table.columns.items() if name not in repeated}
    for name, group in groups.items():
        columns[name] = Column.concat(
            [
                table[group[slot]].take(rows) if slot in group else Column.constant("", len(rows))
                for slot, rows in zip(slots, shown, strict=True)
            ]
        )
    if repeats.of == "annotators" and len(groups) == 1:
        slots = [next(iter(groups.values()))[slot] for slot in slots]
    columns[SLOT] = Column.encode(slots).take(np.repeat(np.arange(len(slots)), [len(rows) for rows in shown]))
    return Stacked(Table(columns, len(source_rows)), source_rows)


def repeated_columns(repeats: Repeats | None, names: list[str]) -> list[str]:
    repeated = {name for group in resolve(repeats, names).values() for name in group.values()} if repeats else set()
    return [name for name in names if name in repeated]


def repeats_among(of: RepeatKind, columns: list[str]) -> Repeats:
    """The patterns behind the columns that an analyst has picked."""
    if len(columns) < 2:
        raise Refusal("Pick the columns that repeat: at least two.")
    patterns, left = [], set(columns)
    for pattern, group in sorted(numbered_groups(columns, letters=True).items(), key=lambda entry: -len(entry[1])):
        if of != "named items" and left.issuperset(group.values()):
            patterns.append(pattern)
            left.difference_update(group.values())
    if not left:
        return Repeats(of=of, patterns=patterns)
    if of in ("items", "votes"):
        raise Refusal(
            f"{listing(sorted(left), 3)} has no numbered twin among the picked columns. Pick its twins too, or"
            " remove it."
        )
    before = re.sub(r"[^.]*$", "", os.path.commonprefix(columns))
    after = re.sub(r"^[^.]*", "", os.path.commonprefix([name.removeprefix(before)[::-1] for name in columns])[::-1])
    return Repeats(
        of=of,
        patterns=[f"{before}{{}}{after}"],
        only=[name.removeprefix(before).removesuffix(after) for name in columns],
    )
