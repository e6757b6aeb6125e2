"""A mapping applied to a batch: rows in one common form, whatever the layout was."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from perspectify.errors import Refusal, listing
from perspectify.ingest import profile
from perspectify.ingest.answers import read_answers
from perspectify.ingest.intake import Batch
from perspectify.ingest.mapping import Filter, TableMapping
from perspectify.ingest.stacking import resolve, stack
from perspectify.ingest.table import FILE, SLOT, Column, Table, group_codes, one_row_of_each
from perspectify.ingest.times import timestamps
from perspectify.ingest.values import Decimal, as_identifier, numbers, with_decimal_points

_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Rows:
    """Each row is one annotator's work on one item.

    `arrays` has `item` (a hash of what identifies it), `assignment`, `source` (a row of `account`) and the times.
    `who` has `annotator`, `cohort`, `file` and the item's `id`. `account` has each file row's `file` and `outcome`.
    """

    arrays: dict[str, np.ndarray]
    who: dict[str, Column]
    answers: dict[str, Column]
    item_columns: dict[str, Column]
    annotator_columns: dict[str, Column]
    account: dict[str, Column]
    notes: list[str]

    def __len__(self) -> int:
        return len(self.arrays["item"])


def apply_mapping(batch: Batch, mapping: TableMapping, cohorts: dict[str, str]) -> Rows:
    _check_complete(batch, mapping)
    mapping, stacked = _keeping_items_apart(batch, mapping), stack(batch.table, mapping.repeats)
    table, source = stacked.table, stacked.source_rows
    outcomes, outcome = ["no answer"], np.zeros(batch.table.rows, np.int32)
    keep = np.ones(table.rows, bool)
    for reason, rows in _reasons_to_leave_out(table, mapping):
        outcome[source[rows & keep]] = len(outcomes)
        outcomes.append(reason)
        keep &= ~rows
    items = _item_hashes(table, source, mapping)
    if not keep.all():
        table, source, items = table.take(np.flatnonzero(keep)), source[keep], items[keep]

    annotator = as_identifier(table[mapping.annotator]) if mapping.annotator else Column.constant("", table.rows)
    if mapping.annotator and len(annotator.values) < 50_000:
        annotator = _one_spelling(annotator)
    cohort = table[mapping.cohort] if mapping.cohort else table[FILE].map(lambda name: cohorts.get(name, ""))
    times, notes = _times(table, mapping)
    return Rows(
        arrays={"item": items, "assignment": _assignments(table, source, items, mapping), "source": source, **times},
        who={
            "annotator": annotator,
            "cohort": _one_spelling(cohort),
            "file": table[FILE],
            "id": _ids(table, items, mapping),
        },
        answers=read_answers(table, mapping),
        item_columns=_item_columns(table, mapping),
        annotator_columns={name: table[name] for name in mapping.annotator_columns},
        account={"file": batch.table[FILE], "outcome": Column.encode(outcomes).take(outcome)},
        notes=[*mapping.notes, *notes],
    )


def _check_complete(batch: Batch, mapping: TableMapping) -> None:
    files = listing(batch.files, 3)
    if batch.layout is None and not (mapping.answers and (mapping.item or mapping.each_row_is_an_item)):
        raise Refusal(
            f"Perspectify cannot tell which columns of {files} hold the item, the annotator and the label. "
            f"Its columns are {listing(batch.table.names)}. Name them “item”, “annotator” and “label”, "
            "or say which is which in the mapping on the Data page."
        )
    if not mapping.answers:
        reasons = "; ".join(f"“{name}”: {reason}" for name, reason in list(mapping.left_out.items())[:5])
        raise Refusal(
            f"No column of {files} holds a choice or a rating{f' ({reasons})' if reasons else ''}. Perspectify analyses"
            " one label per item. If a column does hold labels, add it in the mapping on the Data page."
        )
    if not mapping.item and not mapping.each_row_is_an_item:
        raise Refusal(
            f"No column of {files} says which item a row is about. Choose one in the mapping on the Data page."
        )


def _keeping_items_apart(batch: Batch, mapping: TableMapping) -> TableMapping:
    """The items of one row differ by their place in it, unless a repeated column identifies them."""
    if mapping.repeats is None or mapping.repeats.of not in ("items", "named items"):
        return mapping
    if {SLOT, *resolve(mapping.repeats, batch.table.names)} & set(mapping.item):
        return mapping
    return mapping.model_copy(update={"item": [*mapping.item, SLOT]})


def _reasons_to_leave_out(table: Table, mapping: TableMapping) -> list[tuple[str, np.ndarray]]:
    reasons = [(rule.reason, _matches(table, rule)) for rule in mapping.filters]
    if not mapping.each_row_is_an_item:
        reasons.append(("no item", ~np.logical_or.reduce([table[name].filled for name in mapping.item])))
    return reasons


def _matches(table: Table, rule: Filter) -> np.ndarray:
    return table[rule.column].test(lambda values: values.str.lower().isin(rule.values)) != rule.invert


def _one_spelling(column: Column) -> Column:
    """`Ana` and `ana` are one person; the commoner spelling stands for both."""
    ranked = column.counts.sort_index().sort_values(kind="stable").index
    spelling = dict(zip(ranked.str.lower(), ranked, strict=True))
    return column if len(spelling) == len(ranked) else column.map(lambda value: spelling.get(value.lower(), value))


def _hashes(column: Column) -> np.ndarray:
    return pd.util.hash_array(column.values.to_numpy(object), categorize=False)[column.codes]


def _item_hashes(table: Table, source: np.ndarray, mapping: TableMapping) -> np.ndarray:
    """A hash of the identifying values, so that an item is the same item in every file."""
    hashes = np.zeros(table.rows, np.uint64)
    for name in sorted(mapping.item, key=str.casefold) or [FILE]:
        hashes = pd.util.hash_array(hashes * _MIXER + _hashes(as_identifier(table[name])))
    if mapping.each_row_is_an_item:
        rows, first, inverse = np.unique(source, return_index=True, return_inverse=True)
        occurrence = pd.Series(rows).groupby([table[FILE].codes[first], hashes[first]]).cumcount().to_numpy(np.uint64)
        hashes += occurrence[inverse] * _MIXER
    return hashes


def _ids(table: Table, items: np.ndarray, mapping: TableMapping) -> Column:
    """The file's own id of each item, where one column holds it."""
    count = len(pd.unique(items))
    for name in sorted(mapping.item, key=lambda name: not profile.names_an_id(name)):
        column = as_identifier(table[name])
        only_key = mapping.item == [name]
        if name not in mapping.text and len(column.counts) == count and (only_key or profile.is_identifier(column)):
            return column
    return Column.constant("", table.rows)


def _assignments(table: Table, source: np.ndarray, items: np.ndarray, mapping: TableMapping) -> np.ndarray:
    person = [name for name in (mapping.annotator,) if name]
    if mapping.assignment:
        unnamed = ~np.logical_or.reduce([table[name].filled for name in mapping.assignment])
        keys = [table[name].codes for name in mapping.assignment + person]
        return group_codes([*keys, np.where(unnamed, source, -1)] if unnamed.any() else keys, table.rows)
    if mapping.repeats and mapping.repeats.of in ("items", "named items"):
        return source
    if person and any(answer.where for answer in mapping.answers):
        return group_codes([items, table[person[0]].codes, table[FILE].codes], table.rows)
    return np.arange(table.rows)


def _times(table: Table, mapping: TableMapping) -> tuple[dict[str, np.ndarray], list[str]]:
    times, notes = {}, []
    for role in ("started", "submitted"):
        name = getattr(mapping, role)
        times[role], found = (
            timestamps(table[name], name, mapping.day_first) if name else (np.full(table.rows, np.nan), [])
        )
        notes += found
    for role in ("seconds", "throughput", "reward"):
        name = getattr(mapping, role)
        values = numbers(table[name], name, mapping.decimal) if name else np.full(table.rows, np.nan)
        times[role] = np.where(np.isfinite(values) & (values >= 0), values, np.nan)
        if name and (unread := table[name].filled & np.isnan(times[role])).any():
            example = table[name].take(np.flatnonzero(unread)).distinct.min()
            notes.append(
                f"{unread.sum():,} values in “{name}”, such as “{example}”, are no amounts and count as missing."
            )
    if mapping.seconds is None:
        elapsed = times["submitted"] - times["started"]
        times["seconds"] = np.where(elapsed >= 0, elapsed, np.nan)
    return times, notes


def _item_columns(table: Table, mapping: TableMapping) -> dict[str, Column]:
    columns = {}
    if mapping.text:
        columns["text"] = joined_text([table[name] for name in mapping.text])
    for name in mapping.item_columns:
        if [name] != mapping.text and len(table[name].counts):
            columns[free_name(profile.bare(name), [*columns, "item", "text"])] = respelled(
                table[name], name, mapping.decimal
            )
    return columns


def joined_text(parts: Sequence[Column]) -> Column:
    if len(parts) == 1:
        return parts[0]
    groups = group_codes([part.codes for part in parts], len(parts[0].codes))
    first, *rest = (part.take(one_row_of_each(groups)).cells() for part in parts)
    for cells in rest:
        first = first + "\n" + cells
    return Column.encode(first.str.strip()).take(groups)


def respelled(column: Column, name: str, decimal: Decimal = None) -> Column:
    """Numbers with decimal points. What is ambiguous stays text, and is refused if it is ever used as a number."""
    try:
        return as_identifier(with_decimal_points(column, name, decimal))
    except Refusal:
        return column


def free_name(name: str, taken: Sequence[str]) -> str:
    return free_name(f"{name} (column)", taken) if name in taken else name


def concatenate(parts: Sequence[Rows]) -> Rows:
    if len(parts) == 1:
        return parts[0]

    def columns(group: str, sizes: list[int]) -> dict[str, Column]:
        tables = [getattr(part, group) for part in parts]
        # A column's letter case may differ between files; the first spelling stands.
        names = {name.casefold(): name for table in reversed(tables) for name in reversed(table)}
        tables = [{name.casefold(): column for name, column in table.items()} for table in tables]
        return {
            names[key]: Column.concat(
                [table.get(key) or Column.constant("", n) for table, n in zip(tables, sizes, strict=True)]
            )
            for key in dict.fromkeys(key for table in tables for key in table)
        }

    sizes, file_rows = [len(part) for part in parts], [len(part.account["file"].codes) for part in parts]
    arrays = {name: np.concatenate([part.arrays[name] for part in parts]) for name in parts[0].arrays}
    arrays["source"] += np.repeat(np.cumsum([0, *file_rows[:-1]]), sizes)
    arrays["assignment"] = group_codes([np.repeat(np.arange(len(parts)), sizes), arrays["assignment"]], sum(sizes))
    return Rows(
        arrays,
        columns("who", sizes),
        columns("answers", sizes),
        columns("item_columns", sizes),
        columns("annotator_columns", sizes),
        columns("account", file_rows),
        [note for part in parts for note in part.notes],
    )
