"""One person's place in the loop: the cases in front of them, and those that they can go back to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cutline.components.labelling.job import Job
from cutline.metrics.labelling.outcomes import UNASKED

_FEWEST_AHEAD = 5
"""With these in the browser, the next case never waits for Python."""
_LONGEST = 20


@dataclass
class Queue:
    """It holds only row numbers."""

    ahead: list[int] = field(default_factory=list)
    behind: list[int] = field(default_factory=list)
    went_back: bool = False

    def take(self, job: Job, moves: Sequence[tuple[int, int]]) -> None:
        """Each move is a row and its outcome. UNASKED goes back to that row."""
        job.record(dict(moves))
        for row, outcome in moves:
            self.ahead, self.behind = (
                [one for one in own if one != row] for own in (self.ahead, self.behind)
            )
            self.went_back = outcome == UNASKED
            if self.went_back:
                self.ahead.insert(0, row)
            else:
                self.behind.append(row)

    def refill(self, job: Job) -> None:
        """The case on show stays, even if someone else has answered it: a key must never land on another."""
        fresh = job.next_batch(min(job.loop.usual_batch, _LONGEST) + _FEWEST_AHEAD).tolist()
        kept = self.ahead[:1] + [row for row in self.ahead[1:] if row not in job.loop.answers]
        if not fresh:
            self.ahead = kept[: self.went_back]
        elif len(kept) < _FEWEST_AHEAD:
            self.ahead = list(dict.fromkeys([*kept, *fresh]))[: max(len(kept), len(fresh))]
        else:
            self.ahead = kept[: job.loop.left]
