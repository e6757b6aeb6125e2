"""What a layout provides. Only `name`, `title`, `recognises` and `propose` are needed."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any

from perspectify.ingest.mapping import Repeats, TableMapping
from perspectify.ingest.table import Table

Record = dict[str, Any]


class Layout(ABC):
    name: str
    title: str

    def flatten(self, records: list[Record]) -> list[Record] | None:
        """One flat record per annotation, if these JSON records are this layout's."""
        return None

    def unread(self, header: list[str]) -> Collection[str]:
        """Columns to skip while reading, if this header is this layout's."""
        return ()

    @abstractmethod
    def recognises(self, table: Table) -> bool:
        """Judged by structure alone, never by a particular file's names."""

    def unpack(self, table: Table) -> Table:
        """Spread cells that hold several answers over columns."""
        return table

    def find_repeats(self, table: Table) -> tuple[Repeats | None, list[str]]:
        """The columns that repeat within a row, and notes where that is uncertain."""
        return None, []

    @abstractmethod
    def propose(self, table: Table, repeats: Repeats | None) -> TableMapping:
        """The mapping of a table that `repeats` has been applied to."""
