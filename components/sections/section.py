"""What a view is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from cutline.components.charts.style import Figure
from cutline.components.words.advice import Advice
from cutline.components.words.tables import Listing
from cutline.metrics.answer import Answer


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    finding: Advice
    notes: Sequence[str] = ()
    tables: Sequence[Listing] = ()
    figures: Callable[[], Mapping[str, Figure]] = dict
    """By title. Text and JSON never draw them."""
    record: Mapping[str, Any] = field(default_factory=dict)
    """Its keys in the JSON."""
    fails: bool = False
    """Whether it makes the command exit 1."""
    leads: bool = False
    """Whether it is a verdict, which goes before all else."""
    rows: Sequence[Listing] = ()
    """Rows of the file. The dashboard and the terminal show them, and no export does."""


@dataclass(frozen=True)
class View:
    build: Callable[[Answer], Section | None]
    """Gives None where the question does not ask for it."""
    label: str = ""
    """Its name in the dashboard, if it is opened by name."""
    offered: Callable[[Answer], bool] = lambda _: True
    """Whether the file has what it needs."""
    tab: Literal["Mistakes", "Report"] = "Mistakes"


def finding(text: str) -> Advice:
    return Advice("plain", text)
