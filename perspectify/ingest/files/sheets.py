"""Excel workbooks and Parquet files."""

import re
import zipfile
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import python_calamine

from perspectify.errors import Refusal, listing
from perspectify.ingest import limits
from perspectify.ingest.files.grid import column_names, header_position, table_from_cells, table_from_rows
from perspectify.ingest.source import Source
from perspectify.ingest.table import Table
from perspectify.ingest.values import cell_text

_CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})([0-9]+)"')


def read_workbook(source: Source) -> Table:
    """Reads the sheet with the most cells."""
    try:
        if source.read(2) == b"PK":
            _check_archive(source)
        with source.open() as stream:
            workbook = python_calamine.load_workbook(stream)
            sheets = [workbook.get_sheet_by_name(name) for name in workbook.sheet_names]
    except (python_calamine.CalamineError, zipfile.BadZipFile, EOFError, NotImplementedError):
        raise Refusal(
            "It is a zip archive, or a workbook that is damaged, cut off or locked with a password. "
            "Unpack it, or open it in Excel and save it again."
        ) from None
    sheets = sorted((sheet for sheet in sheets if sheet.height), key=lambda sheet: -sheet.height * sheet.width)
    if not sheets:
        raise Refusal("Its sheets are all empty. Export it again.")
    limits.check_shape(sheets[0].height, sheets[0].width, limits.SHEET_CELLS)
    rows = [[cell_text(cell) for cell in row] for row in sheets[0].to_python()]
    table = table_from_rows(rows[header_position(rows) :])
    if len(sheets) == 1:
        return table
    note = (
        f"Only the largest sheet, “{sheets[0].name}”, was read. "
        f"To use {listing(sheet.name for sheet in sheets[1:])} too, save each as a file of its own."
    )
    return replace(table, notes=(*table.notes, note))


def _check_archive(source: Source) -> None:
    """The reader fills the whole rectangle up to the farthest cell, so a tiny file can ask for any memory."""
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                rows = columns = 0
                with archive.open(name) as sheet:
                    while block := sheet.read(1 << 24):
                        if addresses := _CELL_ADDRESS.findall(block):
                            letters, numbers = map(set, zip(*addresses, strict=True))
                            rows = max(rows, *map(int, numbers))
                            columns = max(columns, *map(_column_number, letters))
                limits.check_shape(rows, columns, limits.SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def read_parquet(source: Source) -> Table:
    try:
        with source.open() as stream:
            file = pq.ParquetFile(stream)
            metadata = file.metadata
            limits.check_shape(metadata.num_rows, metadata.num_columns)
            limits.check_unpacked(sum(metadata.row_group(n).total_byte_size for n in range(metadata.num_row_groups)))
            # As dictionaries, a long text repeated in every row takes its space once.
            arrow = pq.ParquetFile(stream, read_dictionary=file.schema.names).read()
    except (pa.ArrowException, OSError):
        raise Refusal("It is a damaged or cut-off Parquet file. Export or download it again.") from None
    names = column_names(["" if name.startswith("__index_level") else name for name in arrow.column_names])
    return table_from_cells(dict(zip(names, map(_as_text, arrow.columns), strict=True)), arrow.num_rows)


def _as_text(column: pa.ChunkedArray) -> pa.Array | list[str]:
    if pa.types.is_nested(column.type) or pa.types.is_null(column.type):
        return [cell_text(value) for value in column.to_pylist()]
    encoded = column.dictionary_encode().combine_chunks()
    texts = pa.array([*map(cell_text, encoded.dictionary.to_pylist()), ""], pa.large_string())
    return pa.DictionaryArray.from_arrays(encoded.indices.cast(pa.int32()).fill_null(len(texts) - 1), texts)
