"""Bytes to a table of text cells, whatever the kind of file."""

from collections.abc import Iterator
from contextlib import contextmanager

import chardet

from perspectify.errors import Refusal
from perspectify.ingest import limits
from perspectify.ingest.files.delimited import read_delimited
from perspectify.ingest.files.documents import read_json
from perspectify.ingest.files.sheets import read_parquet, read_workbook
from perspectify.ingest.layouts import LAYOUTS
from perspectify.ingest.source import Source
from perspectify.ingest.table import Table

EXTENSIONS = ("csv", "tsv", "tab", "txt", "xlsx", "xlsm", "xls", "ods", "json", "jsonl", "ndjson", "parquet")
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_HEAD_BYTES = 20_000_000


@contextmanager
def _naming(source: Source) -> Iterator[None]:
    try:
        limits.check(source.size, limits.FILE_BYTES, "bytes", "Split it into several files and upload them together.")
        yield
    except UnicodeError:
        raise Refusal(
            f"“{source.name}” cannot be read. Its text is cut off, or is not all in UTF-8, UTF-16 or Windows-1252. "
            "Download it again, or save it as “CSV UTF-8”."
        ) from None
    except OSError as error:
        raise Refusal(f"“{source.name}” cannot be opened ({error.strerror}). Close it in other programs.") from None
    except Refusal as refusal:
        raise Refusal(f"“{source.name}” cannot be read. {refusal}") from None


def read_table(source: Source) -> Table:
    with _naming(source):
        table = _read(source)
        if table.rows == 0:
            raise Refusal("It has column names but no rows below them. Export it again once there are answers.")
    return table


def read_lines(source: Source) -> list[str]:
    with _naming(source):
        return source.read().decode(_encoding(source.read(_HEAD_BYTES))).splitlines()


def _encoding(head: bytes) -> str:
    # An unrestricted guess takes short Western text for Windows-1250.
    found = chardet.detect(head, max_bytes=_HEAD_BYTES, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    if found is None or head.startswith(b"%PDF"):
        raise Refusal(
            "It is a picture, a document or another file that holds no table. "
            "Upload the export itself, as CSV, TSV, Excel, JSON or Parquet."
        )
    return found.replace("ascii", "utf-8")


def _read(source: Source) -> Table:
    head = source.read(_HEAD_BYTES)
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(source)
    if head.startswith(b"PAR1"):
        return read_parquet(source)
    encoding = _encoding(head)
    start = head[:4096].decode(encoding, "ignore").lstrip()
    if not start and source.size <= 4096:
        raise Refusal("It is empty. Export or download it again.")
    if start.casefold().startswith(("<!doctype", "<html", "<?xml")):
        raise Refusal("It is a web page or XML, not a table. Sign in to the platform and download the export again.")
    if start.startswith("{") or (start.startswith("[") and start[1:].lstrip()[:1] in '{[]"0123456789'):
        return read_json(source, encoding)
    return read_delimited(source, encoding, lambda header: {n for layout in LAYOUTS for n in layout.unread(header)})
