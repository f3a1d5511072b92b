"""A file's settings as the parameters of a link. Whatever in a link makes no sense is passed over."""

import contextlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any
from urllib.parse import urlencode

from cutline.components.panels.session import FileState
from cutline.loading.options import ABOUT, Options
from cutline.metrics.decimals import threshold_text
from cutline.metrics.errors import InputError
from cutline.metrics.goals import GOALS
from cutline.metrics.production import Costs
from cutline.metrics.question import Question

Link = Mapping[str, Sequence[str]]
_OPTIONS = {name: name for name in ABOUT} | {"positive": "class", "model": "model_column"}
_NUMBERS = ("threshold", "confidence", "positive_share", "volume")
_SWITCHES = ("each_class", "together")
_TEXTS = ("by", "each")
_USUAL = Question()


def link_of(file: FileState, shown: float | None = None) -> dict[str, list[str]]:
    """`shown` is the threshold that the target leads to, if it does."""
    question = file.question
    said: dict[str, Any] = {_OPTIONS[name]: value for name, value in file.options.said().items()}
    said |= {"model": file.which or None, "goal": question.goal}
    said["target"] = question.value if question.goal and GOALS[question.goal].unit else None
    for name in (*_NUMBERS, *_SWITCHES, *_TEXTS):
        said[name] = None if getattr(question, name) == getattr(_USUAL, name) else getattr(question, name)
    said["require"] = question.requirements or None
    if question.goal and question.threshold is None:
        said |= {"threshold": shown, "follow": 1}
    said |= {f"cost_{name}": price for name, price in vars(question.costs).items()} if question.costs else {}
    return {name: _texts(value) for name, value in said.items() if value is not None}


def _texts(value: Any) -> list[str]:
    if isinstance(value, tuple):
        return list(value) or [""]
    return [value if isinstance(value, str) else threshold_text(float(value))]


def query_of(link: Link) -> str:
    return urlencode(link, doseq=True)


def follow(link: Link, file: FileState) -> None:
    def number(name: str) -> float | None:
        with contextlib.suppress(LookupError, ValueError):
            if math.isfinite(value := float(link[name][0])):
                return value
        return None

    for name, key in _OPTIONS.items():
        with contextlib.suppress(InputError, LookupError):
            said = list(link[key]) if ABOUT[name].repeats else link[key][0]
            file.options = Options.given({name: said}).over(file.options)
    file.which = int(number("model") or 0)
    prices = [number(f"cost_{price.name}") or 0 for price in fields(Costs)]
    with contextlib.suppress(InputError):
        file.ask(costs=Costs(*prices) if any(prices) else None)
    with contextlib.suppress(InputError, LookupError):
        goal = "max_error" if "target" in link and "goal" not in link else link["goal"][0]
        aimed = file.question.aimed_at(goal, number("target"))
        has_moved = "follow" in link or number("threshold") is not None
        file.question = replace(aimed, is_suggestion=not has_moved)
    said_too: dict[str, Any] = {
        name: number(name) for name in _NUMBERS if name != "threshold" or "follow" not in link
    }
    said_too["requirements"] = tuple(link.get("require", ()))
    said_too |= {name: True for name in _SWITCHES if name in link}
    for name, value in (said_too | {name: link[name][0] for name in _TEXTS if link.get(name)}).items():
        with contextlib.suppress(InputError):
            file.ask(**{} if value is None else {name: value})
