"""Stable names for annotators. They are keyed by a workspace's secret, so a list of worker ids cannot undo them."""

import hmac
import secrets
from collections.abc import Iterable

from perspectify.workspace import files


def pseudonyms(ids: Iterable[str]) -> list[str]:
    path = files.section("pseudonym-key.json")
    with files.lock("pseudonyms"):
        if not path.exists():
            files.write_json(path, {"key": secrets.token_hex(32)})
    with files.reading(path):
        key = bytes.fromhex(files.read_json(path)["key"])
    return [f"annotator-{hmac.digest(key, identifier.encode(), 'sha256').hex()[:8]}" for identifier in ids]
