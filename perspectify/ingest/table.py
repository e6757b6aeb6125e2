"""A table of text cells. Each column keeps its distinct values once, so most work is per value, not per row."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from perspectify.errors import Refusal
from perspectify.ingest import limits

FILE = "(file name)"
SLOT = "(column name)"


@dataclass(frozen=True, eq=False)
class Column:
    """Row `i` holds `values[codes[i]]`. An empty string is an empty cell."""

    codes: np.ndarray
    values: pd.Series

    @classmethod
    def encode(cls, cells: Sequence[str] | pd.Series | pa.Array | pa.ChunkedArray) -> "Column":
        array = cells if isinstance(cells, pa.Array | pa.ChunkedArray) else pa.array(cells, pa.large_string())
        encoded = array.dictionary_encode()
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        return cls(encoded.indices.to_numpy(), pd.Series(encoded.dictionary, dtype="str"))

    @classmethod
    def from_file(cls, cells: Sequence[str] | pa.Array | pa.ChunkedArray) -> "Column":
        """Outer spaces, line ends and the form of accents depend on the program that saved the file."""
        column = cls.encode(cells)
        values = pa.array(column.values)
        is_ascii = pc.all(pc.string_is_ascii(values)).as_py()
        longest = pc.max(pc.binary_length(values) if is_ascii else pc.utf8_length(values)).as_py() or 0
        limits.check(longest, limits.CELL_CHARACTERS, "characters in one cell", "Look for an unclosed quotation mark.")
        if (all_bytes(values) == ord("\r")).any():
            values = pc.replace_substring_regex(values, "\r+\n?", "\n")
        if not is_ascii and pc.any(pc.match_substring_regex(values, r"[\x{300}-\x{36f}\x{3099}\x{309a}]")).as_py():
            values = pa.array(pd.Series(values, dtype="str").str.normalize("NFC"))
        return column.with_values(pd.Series(pc.utf8_trim_whitespace(values), dtype="str"))

    @classmethod
    def constant(cls, value: str, rows: int) -> "Column":
        return cls(np.zeros(rows, np.int32), pd.Series([value], dtype="str"))

    @classmethod
    def concat(cls, columns: Sequence["Column"]) -> "Column":
        if len(columns) == 1:
            return columns[0]
        if all(column.values is columns[0].values for column in columns):
            return cls(np.concatenate([column.codes for column in columns]), columns[0].values)
        merged = cls.encode(pd.concat([column.values for column in columns]))
        starts = np.cumsum([0] + [len(column.values) for column in columns[:-1]])
        codes = [merged.codes[column.codes + start] for column, start in zip(columns, starts, strict=True)]
        return cls(np.concatenate(codes), merged.values)

    def with_values(self, values: pd.Series) -> "Column":
        """Replace each distinct value. Values that become equal merge."""
        if values.equals(self.values):
            return self
        merged = Column.encode(values)
        return Column(merged.codes[self.codes], merged.values)

    def map(self, change: Callable[[str], str]) -> "Column":
        return self.with_values(pd.Series([change(value) for value in self.values.tolist()], dtype="str"))

    def take(self, rows: np.ndarray) -> "Column":
        return Column(self.codes[rows], self.values)

    def test(self, check: Callable[[pd.Series], pd.Series]) -> np.ndarray:
        """Per row, what `check` says of its value."""
        return np.asarray(check(self.values)).take(self.codes)

    @cached_property
    def filled(self) -> np.ndarray:
        return np.ones(len(self.codes), bool) if self._has_text.all() else self._has_text.take(self.codes)

    @cached_property
    def _has_text(self) -> np.ndarray:
        return pc.binary_length(pa.array(self.values.array)).to_numpy(zero_copy_only=False) > 0

    @cached_property
    def counts(self) -> pd.Series:
        """How often each value occurs, empty cells aside."""
        counts = np.bincount(self.codes, minlength=len(self.values))
        present = (counts > 0) & self._has_text
        return pd.Series(counts[present], index=pd.Index(self.values if present.all() else self.values[present]))

    @cached_property
    def distinct(self) -> pd.Series:
        return pd.Series(self.counts.index)

    @cached_property
    def ranks(self) -> np.ndarray:
        """Per row, its value's place in alphabetical order. Unlike `codes`, it does not depend on row order."""
        return (pc.rank(pa.array(self.values)).to_numpy().astype(np.int32) - 1)[self.codes]

    def cells(self) -> pd.Series:
        return pd.Series(self.values.array.take(self.codes))

    def constant_within(self, groups: np.ndarray) -> bool:
        """Whether the rows of each group agree, empty cells aside."""
        groups, codes = groups[self.filled], self.codes[self.filled]
        one_of_each = np.zeros(groups.max(initial=0) + 1, codes.dtype)
        one_of_each[groups] = codes
        return bool((one_of_each[groups] == codes).all())


@dataclass(frozen=True, eq=False)
class Table:
    """`skipped` counts the rows that hold no data, by reason."""

    columns: dict[str, Column]
    rows: int
    skipped: dict[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> Column:
        if name not in self.columns:
            raise Refusal(f"The mapping names the column “{name}”, which the file does not have. Correct the mapping.")
        return self.columns[name]

    @property
    def names(self) -> list[str]:
        """The file's own columns."""
        return [name for name in self.columns if name not in (FILE, SLOT)]

    @cached_property
    def _by_plain_name(self) -> dict[str, str]:
        return {plain(name): name for name in reversed(self.names)}

    def find(self, *wanted: str) -> str | None:
        """The first of these columns that exists, whatever its letter case and punctuation."""
        return next((self._by_plain_name[key] for key in map(plain, wanted) if key in self._by_plain_name), None)

    def take(self, rows: np.ndarray) -> "Table":
        return Table({name: column.take(rows) for name, column in self.columns.items()}, len(rows))

    def groups(self, names: Iterable[str]) -> np.ndarray:
        return group_codes([self[name].codes for name in names], self.rows)


def all_bytes(values: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """The values' UTF-8 end to end, which is many times faster to search than each value."""
    array = (values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values).cast(pa.large_string())
    if not len(array):
        return np.empty(0, np.uint8)
    _, offsets, text = array.buffers()
    start, end = np.frombuffer(offsets, np.int64)[[array.offset, array.offset + len(array)]]
    return np.frombuffer(text or b"", np.uint8)[start:end]


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def group_codes(keys: Sequence[np.ndarray], rows: int) -> np.ndarray:
    """Number the distinct combinations of these keys from 0."""
    packed = np.zeros(rows, np.int64)
    for key in keys:
        is_code = key.dtype.kind == "i" and key.min(initial=0) >= 0 and key.max(initial=0) < 2**31
        codes = key if is_code else pd.factorize(key, use_na_sentinel=False)[0]
        if packed.max(initial=0) >= 2**31:
            packed = pd.factorize(packed)[0]
        packed = packed * (int(codes.max(initial=0)) + 1) + codes
    return pd.factorize(packed)[0]


def one_row_of_each(groups: np.ndarray) -> np.ndarray:
    """For groups numbered from 0, the last row of each."""
    rows = np.zeros(groups.max(initial=-1) + 1, np.int64)
    np.maximum.at(rows, groups, np.arange(len(groups)))
    return rows
