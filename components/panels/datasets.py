"""Files that have been read. Samples and a preloaded file are shared by all visitors."""

import threading
import zlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from cutline.loading.arranging import Arranged, arranged, open_files
from cutline.loading.decisions import read_for
from cutline.loading.models import as_far_as_it_fits, as_models, others_like
from cutline.loading.options import Options
from cutline.loading.reading import Reading, read, roles_of
from cutline.loading.tables.formats import open_table
from cutline.loading.tables.source import Source
from cutline.loading.tables.stored import Stored
from cutline.loading.tables.table import Table
from cutline.metrics.compare import Model
from cutline.metrics.decision import Decision
from cutline.metrics.errors import InputError
from cutline.metrics.recent import Recent
from cutline.sample_data import FOLDER, SAMPLES


@dataclass(eq=False)
class Study:
    """One reading of a dataset, with the other models that it can be compared with."""

    reading: Reading
    others: Sequence[tuple[Table, Options]]
    meaning: Hashable
    """Equal for two studies if a threshold means the same in both."""
    recent: Recent = field(default_factory=Recent)

    @cached_property
    def models(self) -> list[Model]:
        return as_models([self.reading, *others_like(self.reading, self.others)])


class Dataset:
    def __init__(self, sources: Sequence[Source], defaults: Options | None = None) -> None:
        self.sources, self.defaults = sources, defaults or Options()
        self.name = " + ".join(source.name for source in sources)
        self.size = sum(source.size for source in sources)
        self._lock = threading.RLock()  # a rerun may start while the last one is still reading
        self.forget()

    def forget(self) -> None:
        """Keep only the bytes."""
        self._files, self._tables, self._studies = Recent(1), Recent(3), Recent(3)
        self.desks = Recent(1)  # for labelling
        self._latest: Sequence[Stored] = ()

    @cached_property
    def fingerprint(self) -> str:
        return "-".join(f"{source.size}:{zlib.crc32(source.read()):x}" for source in self.sources)

    @property
    def is_read(self) -> bool:
        return bool(self._latest)

    @property
    def progress(self) -> float:
        return sum(table.progress for table in self._latest) / len(self.sources)

    def files(self, options: Options) -> Sequence[Stored]:
        with self._lock:
            self._latest = self._files(
                (options.sheet, options.encoding, options.separator),
                lambda: [open_table(source, options) for source in self.sources],
            )
            return self._latest

    def tables(self, options: Options, decision: Decision | None = None) -> Arranged:
        known = decision.classes if decision else ()
        if decision:
            options = options.over(Options.given({"labels": decision.columns.get("labels")}))
        with self._lock:
            return self._tables(
                (options, known), lambda: arranged(open_files(self.files(options), options), options, known)
            )

    def study(self, options: Options, which: int = 0, decision: Decision | None = None) -> Study:
        """`which` picks among several files, or parts of a file, that each hold a model."""
        with self._lock:
            key = options, which, repr(decision)
            return self._studies(
                key, lambda: _study(self.tables(options, decision), options, which, decision)
            )


def _study(found: Arranged, options: Options, which: int, decision: Decision | None) -> Study:
    which %= len(found.tables)
    table = found.tables[which]
    own = as_far_as_it_fits(options, table) if len(found.tables) > 1 else options
    reading = read_for(decision, table, own, found.doubts) if decision else read(table, own, (), found.doubts)
    others = [(one, as_far_as_it_fits(options, one)) for one in found.tables if one is not table]
    others += [(table, rival) for rival in _rivals_of(reading, own)]
    settled, analysis = reading.options, reading.analysis
    _ = analysis.start, reading.backwards_remedy  # sorts, while progress is still on show
    return Study(
        reading,
        others,
        (which, settled.scores, settled.score_of, analysis.mode, analysis.positive, analysis.noun),
    )


def _rivals_of(reading: Reading, said: Options) -> list[Options]:
    """Choosing one model's columns must not hide the table's other models."""
    if said.prediction is None and said.scores is None:
        return list(reading.roles.rivals)
    try:
        free = roles_of(reading.table, replace(said, prediction=None, scores=None, score_of=None))
    except InputError:
        return []
    own = reading.options.scores or reading.options.prediction
    every = (free.options, *free.rivals) if free.rivals else ()
    return [one for one in every if (one.scores or one.prediction) != own]


preloaded: Dataset | None = None


@cache
def sample(key: str) -> Dataset:
    about = SAMPLES[key]
    return Dataset([Source.at(FOLDER / name) for name in about.files], Options.given(about.options))
