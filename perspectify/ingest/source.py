"""A file to read, from disk or from an upload."""

import filecmp
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from perspectify.errors import Refusal


@dataclass(frozen=True)
class Source:
    """`cohort` is None until someone names it, and empty when the file has none."""

    name: str
    content: bytes | Path
    cohort: str | None = None

    @classmethod
    def parse(cls, argument: str | Path) -> "Source":
        """A path, or `COHORT=path`."""
        path, cohort = Path(argument).expanduser(), None
        if isinstance(argument, str) and "=" in argument and not path.exists():
            cohort, _, rest = argument.partition("=")
            path = Path(rest).expanduser()
        if path.is_dir():
            raise Refusal(f"“{path}” is a folder. Name the files in it.")
        if not path.is_file():
            raise Refusal(f"There is no file or saved dataset called “{path}”. Check the name and the folder.")
        return cls(path.name, path, cohort)

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def open(self) -> BinaryIO:
        return io.BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open("rb")

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def same_content(self, other: "Source") -> bool:
        if isinstance(self.content, Path) and isinstance(other.content, Path):
            return filecmp.cmp(self.content, other.content, shallow=False)
        return self.size == other.size and self.read() == other.read()


def cohort_from_name(file_name: str) -> str:
    """
    >>> [cohort_from_name(name) for name in ("Masters_1.csv", "non-masters.csv", "Batch_17.csv")]
    ['masters', 'regular', '']
    """
    name = file_name.casefold()
    if re.search(r"(?<![a-z])(no[nt]?[-_ ]?masters?|regulars?|normal)(?![a-z])", name):
        return "regular"
    return "masters" if re.search(r"(?<![a-z])masters?(?![a-z])", name) else ""
