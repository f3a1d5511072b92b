"""The outcome of a release gate."""

from dataclasses import dataclass

from cutline.components.sections import gate
from cutline.metrics.answer import Answer
from cutline.metrics.compare import Pair
from cutline.metrics.requirements import Result


@dataclass(frozen=True, repr=False)
class Gate:
    """What `Evaluation.require` returns. It is true if it `passed`."""

    passed: bool
    requirements: tuple[Result, ...]
    baseline: Pair | None
    text: str

    @classmethod
    def of(cls, answer: Answer) -> "Gate":
        sections = list(filter(None, (gate.requirements(answer), gate.baseline(answer))))
        passed, text = not any(one.fails for one in sections), " ".join(str(one.finding) for one in sections)
        return cls(passed, tuple(answer.requirements), answer.against_baseline, text)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.text
