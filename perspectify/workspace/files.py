"""Reading and writing the workspace's files, so that a kill or a full disk leaves the earlier state whole."""

import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from perspectify.errors import Refusal
from perspectify.paths import home_folder

FORMAT_VERSION = 1
_UNFINISHED = ".unfinished-"


def section(name: str) -> Path:
    return home_folder() / name


def entries(name: str) -> list[Path]:
    """The folders of a section, newest first."""
    return sorted((path for path in section(name).glob("[!.]*") if path.is_dir()), reverse=True)


def new_id() -> str:
    """Sorts by time."""
    now = time.time()
    return f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime(now))}-{int(now % 1 * 4096):03x}{secrets.token_hex(2)}"


def entry(name: str, identifier: str, noun: str) -> Path:
    if not re.fullmatch(r"[\w-]{1,60}", identifier) or not (section(name) / identifier).is_dir():
        raise Refusal(f"There is no {noun} “{identifier}” in the workspace. It may have been deleted.")
    return section(name) / identifier


@contextmanager
def saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(
            f"Saving failed ({error.strerror or error}). Nothing that was saved before has changed. "
            f"Make sure that {home_folder()} can be written to and has free space, then try again."
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write a file or a folder to, which takes the place of `path` once it is complete."""
    draft = path.with_name(f"{_UNFINISHED}{secrets.token_hex(6)}")
    with saving():
        try:
            yield draft
            for file in [draft] if draft.is_file() else [file for file in draft.rglob("*") if file.is_file()]:
                with file.open("rb+") as stream:
                    os.fsync(stream.fileno())
            draft.replace(path)
        finally:
            _remove(draft)


@contextmanager
def new_entry(name: str, identifier: str) -> Iterator[Path]:
    with saving():
        section(name).mkdir(parents=True, exist_ok=True)
        for leftover in section(name).glob(f"{_UNFINISHED}*"):
            if time.time() - leftover.stat().st_mtime > 86_400:
                _remove(leftover)
    with replacing(section(name) / identifier) as draft:
        draft.mkdir()
        yield draft


def delete(folder: Path) -> None:
    """Renamed first, so that a half-deleted folder is never listed."""
    with saving():
        _remove(folder.replace(folder.with_name(f"{_UNFINISHED}{secrets.token_hex(6)}")))


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def lock(name: str) -> FileLock:
    """The system releases it when its holder dies."""
    with saving():
        section("locks").mkdir(parents=True, exist_ok=True)
    return FileLock(section("locks") / f"{name}.lock")


def write_json(path: Path, content: dict[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps({"format_version": FORMAT_VERSION, **content}, indent=1, allow_nan=False), "utf-8")


def read_json(path: Path) -> dict[str, Any]:
    with reading(path):
        content: dict[str, Any] = json.loads(path.read_bytes())
        is_newer = content.pop("format_version") > FORMAT_VERSION
    if is_newer:
        raise Refusal(
            f"{path.parent} was saved by a newer Perspectify. Update Perspectify to open it; it has not been changed."
        )
    return content


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """A damaged file can fail in any of the ways that its parser can."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        raise Refusal(
            f"{path} is damaged or missing. Restore it from a backup, or delete the entry and make it again."
        ) from error
