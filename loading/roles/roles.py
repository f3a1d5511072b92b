"""Which column is which, with nothing left to guess."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cutline.loading.notes import Doubt
from cutline.loading.options import Options


@dataclass(frozen=True)
class Roles:
    options: Options
    """Every option about the columns, settled: reading again with them gives the same predictions."""
    classes: tuple[str, ...]
    of_text: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """With one label a case: for the truth and the prediction, the class of each text that has one."""
    separator: str | None = None
    """With several labels in one cell: what parts them."""
    in_one_cell: bool = False
    """Whether the one score column holds a list of numbers in each cell."""
    caveat: str | None = None
    """Why nothing can be assured from these rows, if that is so."""
    rivals: tuple[Options, ...] = ()
    """The options that read each other model in the table."""
    notices: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    """The roles go by the likeliest answer to each."""
