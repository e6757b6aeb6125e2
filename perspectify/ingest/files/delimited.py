"""CSV and its relatives."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.csv

from perspectify.errors import Refusal
from perspectify.ingest import limits
from perspectify.ingest.files.grid import SAMPLE_ROWS, column_names, header_position, table_from_cells, table_from_rows
from perspectify.ingest.source import Source
from perspectify.ingest.table import Table

LARGE_BYTES = 8_000_000
_SAMPLE_CHARACTERS = 4_000_000
_CUT_OFF = "The download was probably cut off: download it again."


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoted: bool
    header: list[str]
    header_lines: int
    width: int
    fit: float


def read_delimited(source: Source, encoding: str, unread_in: Callable[[list[str]], Collection[str]]) -> Table:
    """`unread_in` names the columns of a header that are not worth reading, or must never be."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.CELL_CHARACTERS))
    with io.TextIOWrapper(source.open(), encoding, newline="") as stream:
        sample = stream.read(_SAMPLE_CHARACTERS)
    dialect = max((_try_separator(sample, separator) for separator in ",\t;|"), key=lambda option: option.fit)
    limits.check_shape(1, len(dialect.header))
    unread = unread_in(column_names(dialect.header))
    if source.size > LARGE_BYTES:
        # Arrow is ten times faster but takes regular rows only; row by row, an irregular one can be named.
        with suppress(pa.ArrowInvalid):
            return _read_regular(source, encoding, dialect, unread)
    return table_from_rows(_read_rows(source, encoding, dialect), unread)


def _reader(lines: Iterable[str], separator: str, quoted: bool, strict: bool = False) -> Any:
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=strict)


def _try_separator(sample: str, separator: str) -> _Dialect:
    quoted = separator != "\t" or _quotes_pair_up(sample)
    reader = _reader(io.StringIO(sample, newline=""), separator, quoted)
    rows, line_numbers = [], []
    with suppress(csv.Error):
        for row in islice(filter(lambda row: any(map(str.strip, row)), reader), SAMPLE_ROWS):
            rows.append(row)
            line_numbers.append(reader.line_num)
    if not rows:
        return _Dialect(separator, quoted, [], 0, 0, 0)
    position = header_position(rows)
    header, body = rows[position], rows[position + 1 :]
    width, agreeing = Counter(map(len, body or [header])).most_common(1)[0]
    if width == len(header) + 1 and len({row[0] for row in body}) == len(body) == agreeing and body[0][-1]:
        header = ["", *header] if all(row[0].isdigit() for row in body) else header  # R's write.table
    fit = min(len(header), width) * (agreeing / max(len(rows) - 1, 1)) ** 2 if len(header) > 1 else 0
    return _Dialect(separator, quoted, header, line_numbers[position], width, fit)


def _quotes_pair_up(sample: str) -> bool:
    """Many programs write TSV without quoting, and then a quotation mark is part of the text."""
    try:
        for _ in _reader(io.StringIO(sample, newline=""), "\t", quoted=True, strict=True):
            pass
    except csv.Error as error:
        return "unexpected end" in str(error) and (len(sample) == _SAMPLE_CHARACTERS or not sample.endswith("\n"))
    return True


def _read_rows(source: Source, encoding: str, dialect: _Dialect) -> list[list[str]]:
    rows, line, last_line = [dialect.header], dialect.header_lines, "\n"

    def lines(stream: Iterable[str]) -> Iterable[str]:
        nonlocal last_line
        for last_line in islice(stream, dialect.header_lines, None):  # noqa: UP028
            yield last_line
        # An unclosed quotation mark swallows this marker, and so gives itself away.
        yield "\0"

    with io.TextIOWrapper(source.open(), encoding, newline="") as stream:
        reader = _reader(lines(stream), dialect.separator, dialect.quoted)
        try:
            for row in reader:
                if row and row[-1].endswith("\0") and row != ["\0"]:
                    raise Refusal(f"A quotation mark opened in line {line + 1:,} is never closed. {_CUT_OFF}")
                if any(map(str.strip, row[len(dialect.header) :])):
                    raise Refusal(
                        f"Line {line + 1:,} has {len(row)} cells, but there are {len(dialect.header)} column names. "
                        f"Put quotation marks around any text that contains “{dialect.separator}”."
                    )
                rows.append(row[: len(dialect.header)])
                line = dialect.header_lines + reader.line_num
                if len(rows) % 1000 == 0:
                    limits.check_shape(len(rows), len(dialect.header))
        except csv.Error:
            raise Refusal(
                f"A cell in line {line + 1:,} is longer than the limit of {limits.CELL_CHARACTERS:,} characters. "
                "Look for an unclosed quotation mark there."
            ) from None
    rows.pop()
    widths = [len(row) for row in rows if len(row) > 1]
    if not last_line.endswith(("\n", "\r")) and len(rows) > 2 and 0 < len(rows[-1]) < min(widths[:-1], default=0):
        raise Refusal(f"Its last row stops after {len(rows[-1])} of {dialect.width} cells. {_CUT_OFF}")
    return rows


def _read_regular(source: Source, encoding: str, dialect: _Dialect, unread: Collection[str]) -> Table:
    if dialect.width > len(dialect.header):
        raise pa.ArrowInvalid("rows are wider than the header")
    with source.open() as stream:
        stream.seek(-4096, io.SEEK_END)
        if stream.read().rpartition(b"\n")[2].count(b'"') % 2:
            raise pa.ArrowInvalid("the last line may be cut off")
    names = column_names(dialect.header)
    wanted = [name for name in names if name not in unread]
    content = source.content
    arrow = pyarrow.csv.read_csv(
        pa.BufferReader(content) if isinstance(content, bytes) else pa.OSFile(str(content)),
        pyarrow.csv.ReadOptions(
            column_names=names[: dialect.width],
            skip_rows=dialect.header_lines,
            encoding=encoding.replace("utf-8-sig", "utf-8"),
            block_size=1 << 22,
        ),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator, quote_char='"' if dialect.quoted else False, newlines_in_values=True
        ),
        pyarrow.csv.ConvertOptions(
            include_columns=wanted, include_missing_columns=True, column_types=dict.fromkeys(names, pa.large_string())
        ),
    )
    limits.check_shape(arrow.num_rows, len(wanted))
    cells = {name: arrow[name].fill_null("") if arrow[name].null_count else arrow[name] for name in wanted}
    return table_from_cells(cells, arrow.num_rows)
