"""A decision to keep, and its stored form."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from cutline.metrics.analysis import Analysis
from cutline.metrics.arrays import Ints
from cutline.metrics.errors import InputError
from cutline.metrics.predictions import Scale
from cutline.metrics.production import Costs
from cutline.metrics.rules import Rule
from cutline.metrics.targets import Target

FORMAT_VERSION = 2


@dataclass(frozen=True)
class Decision:
    """One threshold, or one for each class or segment, with what it promised and how its file was read."""

    mode: str
    positive: str | None
    threshold: float | None
    class_thresholds: Mapping[str, float] | None
    """In flag mode the other class is answered at or below its threshold. The rest go to a person."""
    target: Target | None
    assured: bool
    counts: Mapping[str, float] | None
    """Hits, errors (as `misses`) and recall's base on the file that the threshold was chosen on, with
    what `checking.counts_to_keep` adds."""
    classes: tuple[str, ...]
    scale: Scale
    columns: Mapping[str, Any]
    scores: tuple[float, ...] = ()
    """The original file's scores at even steps of rank, from the lowest to the highest."""
    positive_share: float | None = None
    """The share of positives in production, at which the decision is to be judged."""
    segments: Rule | None = None
    accepted: float | None = None
    """The share of the original cases that it acts on, for a check that has no labels."""
    independent_cases: float | None = None
    """About how many independent cases that share, and `scores`, rest on."""

    def answers_for(self, analysis: Analysis) -> Ints:
        """Each case's class. One past the last class is none."""
        if self.class_thresholds is None:
            return analysis.answers_at(self.threshold)
        return analysis.answers_under(self.class_thresholds)

    def to_dict(self) -> dict[str, Any]:
        return {"format": "cutline-decision", "format_version": FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_dict(cls, stored: Any) -> Decision:
        if not isinstance(stored, dict) or stored.get("format") != "cutline-decision":
            raise InputError("This is not a decision file. Save one from the dashboard or with cutline tune.")
        if stored.get("format_version") not in range(1, FORMAT_VERSION + 1):
            raise InputError("This decision file is from a newer Cutline. Upgrade Cutline to open it.")
        try:
            return cls._parse(_from_version_1(stored) if stored["format_version"] == 1 else stored)
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise InputError(f"This decision file is damaged ({error}). Save it again.") from None

    @classmethod
    def _parse(cls, stored: dict[str, Any]) -> Decision:
        target, each, counts = stored["target"], stored["class_thresholds"], stored["counts"]
        if target is not None:
            target = Target(**{**target, "costs": target["costs"] and Costs(**target["costs"])})
        if stored["mode"] not in ("flag", "automate") or (each is not None and target is None):
            raise ValueError("its mode or target is unknown")
        if (
            stored["segments"]
            and stored["segments"]["column"] is None
            and stored["columns"].get("labels") != "several"
        ):
            raise ValueError("its segments have no column")
        if stored["scale"] not in ("probability", "margin", "other"):
            raise ValueError("its scale is unknown")
        # An assured target is checked by itself. Labels that Cutline picked give no counts.
        has_counts = each is None and not (counts is None and target and target.kind.assurance)
        return cls(
            stored["mode"],
            None if stored["positive"] is None else str(stored["positive"]),
            _finite(stored["threshold"]) if each is None and stored["segments"] is None else None,
            None if each is None else {label: _finite(cut) for label, cut in each.items()},
            target,
            bool(stored["assured"]),
            {key: _finite(counts[key]) for key in ("hits", "misses", "base", *counts)}
            if has_counts
            else None,
            tuple(map(str, stored["classes"])),
            stored["scale"],
            dict(stored["columns"]),
            tuple(map(_finite, stored["scores"])),
            Target(positive_share=stored["positive_share"]).positive_share,
            None if stored["segments"] is None else _rule(**stored["segments"]),
            *(_finite_or_none(stored[key]) for key in ("accepted", "independent_cases")),
        )


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    added = dict.fromkeys(("segments", "accepted", "independent_cases"))
    return stored | added | {"scores": (), "positive_share": (stored["target"] or {}).get("positive_share")}


def _rule(column: Any, thresholds: Any, shared: Any) -> Rule:
    cuts = {label: _finite_or_none(cut) for label, cut in thresholds.items()}
    return Rule(None if column is None else str(column), cuts, _finite_or_none(shared))


def _finite_or_none(value: Any) -> float | None:
    return None if value is None else _finite(value)


def _finite(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError("a number is not finite")
    number: float = value
    return number
