"""What the user has said about a file, and what Cutline says back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from cutline.metrics.analysis import Mode
from cutline.metrics.errors import InputError

PREDICTED = "the predicted class"
"""In `score_of`: the score is the confidence of whichever class was predicted."""

_SEVERAL = ("truth", "prediction", "scores", "score_of")
_ALLOWED = {"mode": ("flag", "automate"), "variants": ("merge", "keep"), "labels": ("one", "several")}


@dataclass(frozen=True)
class Choices:
    """None leaves a choice to Cutline. An empty one says that there is no such column."""

    truth: tuple[str, ...] | None = None
    """One column, or a 0/1 column for each label."""
    prediction: tuple[str, ...] | None = None
    scores: tuple[str, ...] | None = None
    score_of: tuple[str, ...] | None = None
    """The class of each score, or `PREDICTED`."""
    positive: str | None = None
    mode: Mode | None = None
    weight: str | None = None
    count: str | None = None
    variants: str | None = None
    """Whether to "merge" or "keep" a stray spelling of a class."""
    labels: str | None = None
    """Whether a cell of the truth holds "one" label or "several"."""
    id: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None

    @classmethod
    def given(cls, options: Mapping[str, Any]) -> Choices:
        """From loosely typed options: one name or a list, and numbers for labels."""
        known = {choice.name for choice in fields(cls)}
        said: dict[str, Any] = {}
        for name, value in options.items():
            name = "scores" if name == "score" else name
            if name not in known:
                raise InputError(f'There is no option "{name}". The options: {", ".join(sorted(known))}.')
            if value is None:
                continue
            if value not in _ALLOWED.get(name, (value,)):
                raise InputError(f"{name} must be {' or '.join(_ALLOWED[name])}.")
            values = value if isinstance(value, list | tuple) else [value]
            said[name] = tuple(str(one) for one in values if one != "") if name in _SEVERAL else str(value)
        return cls(**said)


@dataclass(frozen=True)
class Doubt:
    """A guess that could well be wrong. The dashboard shows it; the command line and the API stop."""

    text: str
    option: str
    """The name of the choice that settles it."""
    example: str = "COLUMN"
    column: str | None = None
    """The column in question, where it is not in use."""


class UnsureError(InputError):
    """Cutline cannot go on without a choice from the user."""

    def __init__(self, doubt: Doubt) -> None:
        super().__init__(f"{doubt.text} Say so with the option {doubt.option}.")
        self.doubt = doubt


@dataclass
class Findings:
    """What was assumed or left out while reading."""

    notices: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
