"""Requirements such as "recall>=80%", for a release gate. A figure that is undefined meets none."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

from cutline.metrics.analysis import Analysis
from cutline.metrics.diagnostics import ks
from cutline.metrics.errors import InputError, listed, quoted
from cutline.metrics.groups import Grouping
from cutline.metrics.report import Report
from cutline.metrics.subsets import RULED, parts_of
from cutline.metrics.sweep import Point

_SIGNS: dict[str, Callable[[float, float], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_FORM = re.compile(rf"\s*(.+?)\s*({'|'.join(_SIGNS)})\s*([-+]?[\d.,]+)(?:e([-+]?\d{{1,2}}))?\s*(%?)\s*", re.I)
_OF_THE_POINT = tuple(field.name for field in fields(Point) if field.name != "threshold")
_OF_THE_REPORT = ("accuracy", "balanced_accuracy", "mcc")
_OF_THE_SCORES = ("roc_auc", "average_precision", "ks")
_AVERAGES, _RATES = ("macro", "weighted", "micro", "samples"), ("precision", "recall", "f1")
_ALIASES = {"sensitivity": "recall", "ppv": "precision", "errors": "misses", "auc": "roc_auc"}
_COUNTS = ("hits", "misses", "cases", "lift")
FIGURES = (*_OF_THE_POINT, *_OF_THE_REPORT, *_OF_THE_SCORES, "cases")


@dataclass(frozen=True)
class Requirement:
    text: str
    figure: str
    of: str | None
    """An average, or a class."""
    sign: str
    bound: float

    @classmethod
    def parse(cls, text: str) -> Requirement:
        found = _FORM.fullmatch(text.replace("≥", ">=").replace("≤", "<="))
        try:
            bound = (
                float(f"{found[3].replace(',', '.')}e{int(found[4] or 0) - 2 * bool(found[5])}")
                if found
                else math.nan
            )
        except ValueError:
            bound = math.nan
        if not found or math.isnan(bound) or re.fullmatch(r"[1-9]\d*,\d{3}", found[3]):
            raise InputError(f"{quoted(text)} is not a requirement. Write one like 'recall>=80%', in quotes.")
        name = re.sub(r"^(point|averages|classes)\.", "", found[1])
        name = re.sub(rf"^({'|'.join(_AVERAGES)})[_ ]", r"\1.", name)
        of, _, figure = name.rpartition(".")
        figure = re.sub("[- ]", "_", figure.lower())
        figure = _ALIASES.get(figure, figure)
        if figure not in (_RATES if of else FIGURES):
            raise InputError(
                f"There is no figure {quoted(found[1])}. Pick one of {listed(FIGURES, 30)}; "
                "or the precision, "
                "recall or f1 of an average or a class, as in macro.f1."
            )
        if bound > 1 and figure not in _COUNTS:
            raise InputError(f"In {quoted(text)}, {figure} is at most 1. For a percentage, add the % sign.")
        return cls(text, figure, of or None, found[2], bound)

    def is_met_by(self, value: float | None) -> bool:
        """To twelve digits, so that 4 of 5 is 80% however it was summed."""
        return value is not None and _SIGNS[self.sign](round(value, 12), self.bound)


@dataclass(frozen=True)
class Result:
    text: str
    group: str | None
    value: float | None
    met: bool


@dataclass(frozen=True, eq=False)
class Figures:
    """Those of some cases, each worked out when first asked for."""

    ranking: Analysis
    acting: Analysis
    """What is done with them, as `subsets.ruled` gives it."""

    @cached_property
    def report(self) -> Report:
        return self.acting.report(RULED)

    def check(self, requirement: Requirement, group: str | None = None) -> Result:
        value = self._value(requirement.figure, requirement.of) if self.acting.total else None
        value = None if value is None or math.isnan(value) else value
        return Result(requirement.text, group, value, requirement.is_met_by(value))

    def _value(self, figure: str, of: str | None) -> float | None:
        ranking, acting = self.ranking, self.acting
        value: float | None
        if of is not None:
            is_average = of in self.report.averages
            value = getattr(self.report.averages[of], figure) if is_average else self._of_class(of, figure)
        elif figure in _OF_THE_SCORES:
            value = (
                None
                if not ranking.has_threshold
                else ks(ranking.sweep)
                if figure == "ks"
                else getattr(ranking, figure)
            )
        elif figure in _OF_THE_REPORT:
            value = getattr(self.report, figure)
        elif figure == "cases":
            value = acting.total
        else:
            value = getattr(acting.sweep.at(RULED), figure)
        return value

    def _of_class(self, label: str, figure: str) -> float | None:
        """Unlike in the report, 0/0 is undefined."""
        classes = (self.acting.multilabel or self.acting).classes
        if label not in classes:
            raise InputError(f"There is no class or average {quoted(label)}. The classes: {listed(classes)}.")
        row = next((row for row in self.report.classes if row.label == label), None)
        if row is None:
            return None
        base = {"precision": row.predicted, "recall": row.support, "f1": row.predicted + row.support}[figure]
        value: float | None = getattr(row, figure)
        return value if base else None


def results_of(texts: Sequence[str], whole: Figures, groups: Grouping | None) -> list[Result]:
    """For all cases, and then in each group that has any."""
    requirements = list(map(Requirement.parse, texts))
    results = [whole.check(one) for one in requirements]
    if groups is not None and requirements:
        parts = (parts_of(own, groups.codes, len(groups.labels)) for own in (whole.ranking, whole.acting))
        for label, figures in zip(groups.labels, map(Figures, *parts), strict=True):
            results += [figures.check(one, label) for one in requirements if figures.acting.total]
    return results
