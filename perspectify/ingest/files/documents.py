"""JSON and JSON Lines."""

import json
from typing import Any

from perspectify.errors import Refusal
from perspectify.ingest import limits
from perspectify.ingest.files.grid import table_from_cells
from perspectify.ingest.layouts import LAYOUTS
from perspectify.ingest.source import Source
from perspectify.ingest.table import Table
from perspectify.ingest.values import cell_text

Record = dict[str, Any]
_TOO_DEEP = f"It is nested more than {limits.NESTING} levels deep, which no annotation export is. Export it again."


def read_json(source: Source, encoding: str) -> Table:
    limits.check(source.size, limits.JSON_BYTES, "bytes of JSON", "Split it, or export it as CSV.")
    document = _parse(source.read().decode(encoding))
    _check_nesting(document)
    records = _records(document)
    rows = next((rows for layout in LAYOUTS if (rows := layout.flatten(records)) is not None), records)
    names = list(dict.fromkeys(name for row in rows for name in row))
    limits.check_shape(len(rows), len(names))
    cells = {cell_text(name): [cell_text(row.get(name)) for row in rows] for name in names}
    return table_from_cells(cells, len(rows))


def _parse(text: str) -> Any:
    """One value, or several in a row as in JSON Lines."""
    decoder, values, position = json.JSONDecoder(), [], 0
    try:
        while (position := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
            value, position = decoder.raw_decode(text, position)
            values.append(value)
    except RecursionError:
        raise Refusal(_TOO_DEEP) from None
    except ValueError as error:
        raise Refusal(
            f"Its JSON breaks off or is malformed in line {getattr(error, 'lineno', 1):,}. "
            "The download was probably cut off: download it again."
        ) from None
    return values[0] if len(values) == 1 else values


def _check_nesting(document: Any) -> None:
    level = [document]
    for _ in range(limits.NESTING + 1):
        level = [
            child
            for value in level
            if isinstance(value, dict | list)
            for child in (value.values() if isinstance(value, dict) else value)
        ]
    if level:
        raise Refusal(_TOO_DEEP)


def _records(document: Any) -> list[Record]:
    if isinstance(document, dict):
        document = _records_in(document)
    if not document or not all(isinstance(record, dict) for record in document) or not any(document):
        raise Refusal("Its JSON holds no records. Export the annotations again, after some have been made.")
    records: list[Record] = document
    return records


def _records_in(document: Record) -> list[Any]:
    """The records of an object, in the forms that pandas and the platforms write."""
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        rows = [row for row in document["data"] if isinstance(row, list)]
        return [dict(zip(map(str, document["columns"]), row, strict=False)) for row in rows]
    if values and all(isinstance(value, dict) for value in values):
        if all(key.isdigit() for key in values[0]):
            return [{name: column.get(row) for name, column in document.items()} for row in values[0]]
        return [{"id": key, **value} for key, value in document.items()]
    if len(values) > 1 and all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    tables = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    return tables[0] if len(tables) == 1 and not {"annotations", "answer"} & set(document) else [document]
