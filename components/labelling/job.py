"""A loop that is kept in a file. Each change starts from the file, and is in it before anything is shown."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from cutline.components.export.files import write_whole
from cutline.components.labelling.progress import ENDING, WORDS, Progress
from cutline.loading.labelling.stand_in import UNNAMED
from cutline.loading.labelling.unlabelled import Unlabelled
from cutline.metrics.arrays import Ints
from cutline.metrics.decision import Decision
from cutline.metrics.errors import InputError, quoted, require
from cutline.metrics.labelling.loop import Loop
from cutline.metrics.labelling.pool import Pool
from cutline.metrics.labelling.standing import Standing
from cutline.metrics.targets import Target

_ONE_WRITER = threading.RLock()


def saved_at(path: Path | None) -> Progress | None:
    content = _content(path)
    return None if content is None else Progress.from_bytes(content, str(path))


def _content(path: Path | None) -> bytes | None:
    try:
        return path.read_bytes() if path else None
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"Cannot read {quoted(path, 300)}: {error.strerror}.") from None


def require_its_pool(saved: Progress, cases: Unlabelled, name: object) -> None:
    require(
        saved.positive in (cases.positive, UNNAMED, None) or cases.positive in (UNNAMED, None),
        f"The labels in {quoted(name, 300)} say whether a case is {quoted(saved.positive)}, not "
        f"{quoted(cases.positive)}. Keep that class, or use another progress file.",
    )
    if saved.fingerprint != cases.fingerprint or (saved.rows, saved.mode) != (len(cases.scores), cases.mode):
        raise InputError(
            f"The labels in {quoted(name, 300)} belong to other scores: the {saved.rows:,} rows of "
            f"{quoted(saved.file)} as they were then, in {saved.mode} mode. Give that file, read the same "
            "way and in the same order, or keep the new labels in another progress file."
        )


class Job:
    """With no `path`, labels stay in memory. A file that exists overrides the target, budget and seed."""

    def __init__(
        self, cases: Unlabelled, path: Path | None, target: Target, budget: int, seed: int = 0
    ) -> None:
        self.cases, self.path, self._on_disk = cases, path, _content(path)
        saved = None if self._on_disk is None else Progress.from_bytes(self._on_disk, str(path))
        self.loop = Loop(Pool(cases.scores, saved.seed if saved else seed), cases.mode, target, budget)
        self.texts: dict[int, str] = {}
        self._positive = cases.positive
        if saved:
            self._adopt(saved, path)

    def _adopt(self, saved: Progress, name: object) -> None:
        require_its_pool(saved, self.cases, name)
        pool = self.loop.pool if saved.seed == self.loop.pool.seed else Pool(self.cases.scores, saved.seed)
        self.loop = Loop(pool, self.cases.mode, saved.target, saved.budget)
        self.loop.plans, self.texts = dict(saved.plans), dict(saved.texts)
        self.loop.record(saved.answers)
        self._positive = saved.positive if self._positive == UNNAMED else self._positive

    @property
    def progress(self) -> Progress:
        cases, loop = self.cases, self.loop
        return Progress(
            file=cases.table.name,
            rows=len(cases.scores),
            fingerprint=cases.fingerprint,
            mode=cases.mode,
            positive=self._positive,
            columns=cases.stored_columns,
            seed=loop.pool.seed,
            target=loop.target,
            budget=loop.budget,
            plans=loop.plans,
            answers=loop.answers,
            texts=self.texts,
        )

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Takes in what another tab or command has saved, so that neither overwrites the other."""
        with _ONE_WRITER, _locked(self.path):
            if (found := _content(self.path)) not in (None, self._on_disk):
                self._adopt(Progress.from_bytes(found or b"", str(self.path)), self.path)
            yield
            if self.path and (content := self.progress.to_bytes()) != found:
                write_whole(self.path, content)
                _flush(self.path)
                found = content
            self._on_disk = found

    def aim(self, target: Target, budget: int) -> None:
        with self._changing():
            self.loop.aim(target, budget)

    def record(self, outcomes: Mapping[int, int], texts: Mapping[int, str] | None = None) -> None:
        with self._changing():
            self.loop.record(outcomes)
            self.texts = {row: text for row, text in self.texts.items() if row not in outcomes}
            self.texts |= {row: text for row, text in (texts or {}).items() if text != WORDS[outcomes[row]]}

    def next_batch(self, size: int | None = None) -> Ints:
        with self._changing():  # it may fix the plan
            return self.loop.next_batch(size or self.loop.usual_batch)

    def standing(self) -> Standing:
        with self._changing():
            return self.loop.standing()

    def decision(self, standing: Standing) -> Decision | None:
        return self.cases.decision(standing.safe.threshold, standing.target) if standing.safe else None

    def resume_from(self, content: bytes, name: str) -> None:
        """Go on from a progress file that was kept elsewhere. The present one is set aside."""
        saved = Progress.from_bytes(content, name)
        require_its_pool(saved, self.cases, name)
        Loop(self.loop.pool, self.cases.mode, saved.target, saved.budget)  # refuses a bad target or budget
        self.set_aside()
        with self._changing():
            self._adopt(saved, name)

    def set_aside(self) -> Path | None:
        """Rename the progress file, so that a new start loses no label."""
        with _ONE_WRITER, _locked(self.path):
            if self.path is None or not self.path.exists():
                return None
            stem = self.path.name.removesuffix(ENDING)
            names = (self.path.with_name(f"{stem}.earlier-{number}{ENDING}") for number in count(1))
            return self.path.rename(next(name for name in names if not name.exists()))


@contextmanager
def _locked(path: Path | None) -> Iterator[None]:
    """Against other processes. The lock is on the folder, since each save replaces the file."""
    with ExitStack() as held:
        try:
            if path is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
            if path is not None and sys.platform != "win32":
                import fcntl

                held.callback(os.close, folder := os.open(path.parent, os.O_RDONLY))
                with suppress(OSError):  # some network drives have no locks
                    fcntl.flock(folder, fcntl.LOCK_EX)
        except OSError as error:
            raise InputError(f"Cannot keep labels in {quoted(path, 300)}: {error.strerror}.") from None
        yield


def _flush(path: Path) -> None:
    """So that a power cut, and not only a crash, leaves the labels on the disk."""
    with suppress(OSError), path.open("rb+") as file:
        os.fsync(file.fileno())
