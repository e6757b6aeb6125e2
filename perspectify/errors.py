"""The one error that users are meant to see."""

from collections.abc import Iterable


class Refusal(ValueError):
    """The input cannot give what was asked. The message names the cause and the cure, in plain text."""


def listing(values: Iterable[object], most: int = 6) -> str:
    """Quote a few values for a message.

    >>> listing("abc", most=2)
    '“a”, “b” and 1 more'
    """
    names = [str(value) for value in values]
    shown = ", ".join(f"“{name if len(name) <= 70 else name[:69] + '…'}”" for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
