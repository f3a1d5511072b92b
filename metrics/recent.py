"""Keeps the last few results, so that a changed question works out only what it must."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Recent:
    def __init__(self, most: int = 40) -> None:
        self._most = most
        self._results: dict[Hashable, Any] = {}

    def __call__(self, key: Hashable, compute: Callable[[], T]) -> T:
        result: T = self._results.pop(key, self)  # in one step, since visitors share these
        result = compute() if result is self else result
        self._results[key] = result
        for oldest in list(self._results)[: -self._most]:
            self._results.pop(oldest, None)
        return result
