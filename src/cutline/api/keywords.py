"""Keywords that follow from a declaration elsewhere, spelled out in a function's signature and docstring."""

import functools
import inspect
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, ParamSpec, TypeVar

from cutline.loading.options import ABOUT, About
from cutline.metrics.goals import GOALS, LIMITS
from cutline.metrics.targets import DEFAULT_CONFIDENCE

P = ParamSpec("P")
R = TypeVar("R")


class Keyword(NamedTuple):
    kind: str
    help: str
    default: Any = None


def _kind(about: About) -> str:
    if about.takes == "switch":
        return "bool"
    if isinstance(about.takes, tuple) and not about.repeats:
        return "{" + ", ".join(map(repr, about.takes)) + "}"
    return "str or list of str" if about.repeats else "str"


READING = {about.flag: Keyword(_kind(about), about.help) for about in ABOUT.values()}
TARGET = {
    **{
        name: Keyword("float", f"Find a threshold that {GOALS[name].does.format('this')}.") for name in LIMITS
    },
    "best": Keyword("str", 'Find the best "f1", another F-beta such as "f2", or "youden".'),
    "costs": Keyword("Costs", "Prices. Given alone, they ask for the threshold that costs least."),
    "confidence": Keyword("float", "How sure a safe threshold is to meet the target.", DEFAULT_CONFIDENCE),
    "positive_share": Keyword("float", "The share of positives in production, if it is not the data's."),
    "volume": Keyword("float", "The number of cases in production, which `max_reviews` is out of."),
}


def spelled_out(keywords: Mapping[str, Keyword]) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Replace the function's `**name` by these keywords, in its signature and in its docstring."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        own = inspect.signature(function)
        *named, rest = own.parameters.values()
        added = {name: keyword for name, keyword in keywords.items() if name not in own.parameters}
        parameters = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=keyword.default)
            for name, keyword in added.items()
        ]
        signature = own.replace(parameters=[*named, *parameters])

        @functools.wraps(function)
        def checked(*args: P.args, **kwargs: P.kwargs) -> R:
            if unknown := sorted(kwargs.keys() - signature.parameters.keys()):
                raise TypeError(f"{function.__name__}() got an unexpected keyword argument {unknown[0]!r}")
            return function(*args, **kwargs)

        entries = "\n".join(_entry(name, keyword) for name, keyword in added.items())
        checked.__doc__ = inspect.cleandoc(function.__doc__ or "").replace(f"**{rest.name}\n", f"{entries}\n")
        checked.__signature__ = signature  # type: ignore[attr-defined]
        return checked

    return decorate


def _entry(name: str, keyword: Keyword) -> str:
    default = "optional" if keyword.default is None else f"default {keyword.default}"
    return f"{name} : {keyword.kind}, {default}\n{textwrap.indent(keyword.help, '    ')}"
