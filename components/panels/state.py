"""What one visitor has set, and how a link carries it."""

import contextlib
import math
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import streamlit as st

from cutline.components.panels import datasets
from cutline.components.panels.datasets import Dataset, Study
from cutline.loading.choices import Choices
from cutline.loading.decisions import read_for
from cutline.metrics.decimals import threshold_text
from cutline.metrics.decision import Decision
from cutline.metrics.errors import InputError
from cutline.metrics.targets import DEFAULT_CONFIDENCE, DEFAULT_MAX_ERROR, GOALS, Costs, Goal, Target
from cutline.metrics.tuning import Tuning, tune
from cutline.sample_data import SAMPLES

PRELOADED = "file"
_USUAL_VALUES: dict[Goal, float] = {
    "max_error": DEFAULT_MAX_ERROR,
    "min_recall": 0.9,
    "min_coverage": 0.8,
    "max_reviews": 100,
    "f_beta": 1,
}
_USUAL_COSTS = Costs(false_alarm=5, miss=20, review=1)


@dataclass
class Visit:
    source: str
    """The key of a sample, of the preloaded file or of an upload."""
    uploads: dict[str, Dataset] = field(default_factory=dict)
    upload_count: int = 0
    upload_problem: str = ""
    last_read: str = ""
    choices: dict[str, Choices] = field(default_factory=dict)
    which: dict[str, int] = field(default_factory=dict)
    thresholds: dict[Hashable, float] = field(default_factory=dict)
    """By question, so that going back to a file, mode or class finds its threshold again."""
    linked_threshold: float | None = None
    goal: Goal = "max_error"
    values: dict[Goal, float] = field(default_factory=_USUAL_VALUES.copy)
    confidence: float = DEFAULT_CONFIDENCE
    costs: Costs = _USUAL_COSTS
    volume: float | None = None
    group: str | None = None
    title: str = ""
    note: str = ""
    decision: Decision | None = None
    decision_problem: str = ""
    answered: str = ""
    """The widget's latest request."""

    @property
    def upload(self) -> Dataset | None:
        return self.uploads.get(self.source)

    @property
    def dataset(self) -> Dataset:
        shared = datasets.preloaded if self.source == PRELOADED else None
        return self.upload or shared or datasets.sample(self.source)

    def choices_for(self, dataset: Dataset) -> Choices:
        return self.choices.get(dataset.key, dataset.defaults)

    def threshold(self, study: Study) -> float | None:
        if self.linked_threshold is not None and study.analysis.mode != "labels":
            self.thresholds[study.question], self.linked_threshold = self.linked_threshold, None
        return self.thresholds.get(study.question)

    @property
    def target(self) -> Target:
        costs, volume = (
            (self.costs if self.goal == "cost" else None),
            (self.volume if self.goal == "max_reviews" else None),
        )
        return Target(self.goal, self.values.get(self.goal, 0), self.confidence, costs, volume=volume)

    def tuning(self, study: Study, target: Target | None = None) -> Tuning:
        target = target or self.target
        return study.recent(target, lambda: tune(study.analysis, target))

    def aim(self, target: Target) -> None:
        self.goal, self.confidence = target.goal, target.confidence
        self.values[target.goal] = target.value
        self.costs, self.volume = target.costs or self.costs, target.volume or self.volume

    def adopt(self, decision: Decision, study: Study) -> None:
        """Read the open file as the decision's own was read, and go to its threshold and target."""
        dataset = self.dataset
        truth = Choices(truth=study.reading.choices.truth)
        settled = read_for(decision, study.reading.table, truth).choices
        kept = {
            name: getattr(self.choices_for(dataset), name)
            for name in ("id", "sheet", "encoding", "separator")
        }
        choices = replace(settled, **kept)
        adopted = dataset.study(choices, self.which.get(dataset.key, 0))
        self.choices[dataset.key] = choices
        if decision.threshold is not None:
            self.thresholds[adopted.question] = decision.threshold
        if decision.target:
            self.aim(decision.target)

    def follow_target(self, study: Study) -> None:
        if best := self.tuning(study).recommended:
            self.thresholds[study.question] = best.threshold


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = _from_link()
    visit: Visit = st.session_state.visit
    return visit


def _number(name: str) -> float | None:
    with contextlib.suppress(KeyError, ValueError):
        if math.isfinite(value := float(st.query_params[name])):
            return value
    return None


def _from_link() -> Visit:
    """A link can name a sample, never a path. Whatever in it makes no sense is passed over."""
    link = st.query_params
    usual = PRELOADED if datasets.preloaded else next(iter(SAMPLES))
    visit = Visit(
        link["sample"] if link.get("sample") in SAMPLES else usual, linked_threshold=_number("threshold")
    )
    dataset = visit.dataset
    said = {"mode": link.get("mode"), "positive": link.get("class")}
    said |= {name: link.get_all(name) or None for name in ("truth", "prediction", "scores", "score_of")}  # type: ignore[misc]
    said |= {name: link.get(name) for name in ("weight", "count", "variants", "labels", "sheet")}
    with contextlib.suppress(InputError, IndexError):
        linked = {name: value for name, value in vars(Choices.given(said)).items() if value is not None}
        choices, which = replace(dataset.defaults, **linked), abs(int(_number("model") or 0))
        if linked or which:
            dataset.study(choices, which)
            visit.choices[dataset.key], visit.which[dataset.key] = choices, which
    with contextlib.suppress(InputError):
        goal = next((goal for goal in GOALS if goal == link.get("goal")), visit.goal)
        value, prices = _number("target"), [_number(f"cost_{name}") for name in vars(_USUAL_COSTS)]
        costs = Costs(*(price or 0 for price in prices)) if any(prices) else _USUAL_COSTS
        value = visit.values.get(goal, 0) if value is None else value
        visit.aim(
            Target(goal, value, _number("confidence") or DEFAULT_CONFIDENCE, costs, volume=_number("volume"))
        )
    return visit


def link_parameters(visit: Visit, study: Study | None) -> dict[str, str | list[str]]:
    """Nothing about an upload goes into the address, since no one else could open it."""
    if visit.upload or study is None:
        return {}
    dataset, target, threshold = visit.dataset, visit.target, visit.threshold(study)
    link: dict[str, str | list[str]] = {} if visit.source == PRELOADED else {"sample": visit.source}
    for name, value in vars(visit.choices_for(dataset)).items():
        if value is not None and value != getattr(dataset.defaults, name):
            link["class" if name == "positive" else name] = (
                (list(value) or [""]) if isinstance(value, tuple) else value
            )
    numbers = {"model": visit.which.get(dataset.key) or None, "threshold": threshold, "volume": target.volume}
    if study.analysis.mode != "labels":
        link["goal"] = target.goal
        numbers["target"] = target.value if target.goal in visit.values else None
        numbers["confidence"] = None if target.confidence == DEFAULT_CONFIDENCE else target.confidence
        numbers |= (
            {f"cost_{name}": price for name, price in vars(target.costs).items()} if target.costs else {}
        )
    return link | {name: threshold_text(value) for name, value in numbers.items() if value is not None}
