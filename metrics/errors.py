"""The one kind of error that is the input's fault, and how messages quote what they found."""

from collections.abc import Iterable


class InputError(ValueError):
    """Input that cannot be used. The message names the place, the cause and the way out."""


def require(holds: bool, message: str) -> None:
    if not holds:
        raise InputError(message)


def quoted(text: object, longest: int = 60) -> str:
    """A user's text in quotes, on one line and cut to a readable length."""
    line = "".join(char if char.isprintable() else " " for char in str(text)[: longest + 1])
    return f'"{line[:longest]}…"' if len(line) > longest else f'"{line}"'


def listed(texts: Iterable[object], most: int = 12) -> str:
    items = list(texts)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(quoted, items[:most])) + more


def counted(number: float, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "row"), counted(1200, "class", "classes")
    ('1 row', '1,200 classes')
    """
    return f"{number:,.10g} {noun if number == 1 else plural or noun + 's'}"
