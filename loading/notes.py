"""What Cutline says back about a file: what it assumed, and what it must ask."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cutline.loading.options import ABOUT
from cutline.metrics.errors import InputError


@dataclass(frozen=True)
class Doubt:
    """A guess that could well be wrong, and would change a figure. No figure is given until it is settled."""

    text: str
    option: str
    """The field of `Options` that settles it."""
    answers: tuple[str | tuple[str, ...], ...] = ()
    """Values for that option, the likeliest first. None are given where nothing is likely."""
    columns: tuple[str, ...] = ()
    """The columns that show the matter."""
    cells: tuple[str, ...] | None = None
    """The texts of the first of those columns that are in doubt, unless all are."""

    @property
    def likeliest(self) -> str | tuple[str, ...] | None:
        return self.answers[0] if self.answers else None


class UnsureError(InputError):
    """Cutline cannot go on without answers from the user."""

    def __init__(self, doubts: Sequence[Doubt]) -> None:
        self.doubts = tuple(doubts)
        super().__init__(self.doubts)

    def __str__(self) -> str:
        return " ".join(f"{doubt.text} {_as_keyword(doubt)}" for doubt in self.doubts)


def _as_keyword(doubt: Doubt) -> str:
    keyword, answer = ABOUT[doubt.option].flag, doubt.likeliest
    if answer is None:
        return f"Say so with the keyword {keyword}."
    value = answer if isinstance(answer, str) or len(answer) > 1 else "".join(answer)
    return f"Most likely: {keyword}={value!r}."


@dataclass
class Notes:
    """Collects notices and doubts, so that all of a file's questions can be asked at once."""

    notices: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    def tell(self, notice: str) -> None:
        self.notices.append(notice)

    def ask(self, doubt: Doubt) -> None:
        self.doubts.append(doubt)

    def stop(self, doubt: Doubt) -> UnsureError:
        """For a doubt with no likely answer to go on with."""
        return UnsureError([*self.doubts, doubt])
