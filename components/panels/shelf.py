"""Keeps uploads through a reload or a dropped connection, under a cap on their total size.

Nothing else holds an upload. Streamlit keeps every widget's callback, so callbacks hold a session, not data.
"""

import asyncio
import contextlib
import ctypes
import gc
import secrets
import sys
import threading
import time

import pyarrow as pa

from cutline.components.panels.datasets import Dataset
from cutline.loading import limits

HEARTBEAT_SECONDS = 60
IDLE_SECONDS = 10 * 60
"""With no sign of its tab for this long, an upload keeps only its bytes."""
KEEP_SECONDS = 70 * 60
_TIDY_SECONDS = 2


class Shelf:
    def __init__(self) -> None:
        self._kept: dict[str, tuple[Dataset, float]] = {}
        self._lock = threading.RLock()
        self._to_release = 0

    def put(self, dataset: Dataset) -> str:
        """The key cannot be guessed, and only the uploading tab learns it."""
        with self._lock:
            room = limits.MAX_KEPT_BYTES - dataset.size
            for key in sorted(self._kept, key=lambda key: -self._kept[key][1]):
                if (room := room - self._kept[key][0].size) < 0:
                    self.drop(key)
            key = secrets.token_urlsafe()
            self._kept[key] = dataset, time.monotonic()
            return key

    def get(self, key: str) -> Dataset | None:
        with self._lock:
            dataset, _ = self._kept.get(key, (None, 0))
            if dataset:
                self._kept[key] = dataset, time.monotonic()
            return dataset

    def drop(self, key: str) -> None:
        with self._lock:
            if self._kept.pop(key, None):
                self._to_release = 2  # the run that dropped it may still hold it at the first try

    def tidy(self) -> None:
        with self._lock:
            for key, (dataset, seen) in list(self._kept.items()):
                unseen = time.monotonic() - seen
                if unseen > KEEP_SECONDS:
                    self.drop(key)
                elif unseen > IDLE_SECONDS and dataset.is_read:
                    dataset.forget()
                    self._to_release = 1
            due, self._to_release = self._to_release, max(self._to_release - 1, 0)
        if due:
            _return_to_system()


uploads = Shelf()


async def keep_tidy() -> None:
    while True:
        await asyncio.sleep(_TIDY_SECONDS)
        uploads.tidy()


def _return_to_system() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # only glibc holds on to freed memory, and has this
            ctypes.CDLL(None).malloc_trim(0)
