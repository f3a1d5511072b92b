"""Summarizing files that do not fit in memory, on embedded DuckDB."""

import glob
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import Any

import narwhals as nw
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from cutline.loading.lexicon.coded import as_text
from cutline.loading.lexicon.numbers import numbers_in
from cutline.loading.options import Options
from cutline.loading.roles.profile import Column, Profile
from cutline.loading.summary.query import Report, summarize
from cutline.loading.summary.remote import AS_NUMBER, Remote
from cutline.loading.tables.formats import open_table
from cutline.loading.tables.source import Source
from cutline.loading.tables.stored import PartTable, Stored, in_turn
from cutline.metrics.errors import InputError, quoted

_SECONDS_BETWEEN_REPORTS = 2


def files_matching(patterns: Sequence[str]) -> list[str]:
    """Only local files: DuckDB would fetch a URL."""
    files = []
    for pattern in patterns:
        inside = str(Path(pattern) / "**" / "*.parquet") if Path(pattern).is_dir() else pattern
        found = [pattern] if Path(pattern).is_file() else sorted(glob.glob(inside, recursive=True))
        if not found:
            raise InputError(f"No file matches {quoted(pattern, 300)}.")
        files += [str(Path(name).resolve()) for name in found]
    return list(dict.fromkeys(files))


def summarize_files(
    files: Sequence[str], options: Options, by: Sequence[str], memory: str, report: Report
) -> pd.DataFrame:
    try:
        import duckdb
    except ImportError:
        raise InputError("Summarizing needs DuckDB. Install it with: pip install duckdb") from None
    with tempfile.TemporaryDirectory() as spill, ThreadPoolExecutor(1) as pool:
        spool = _Spool(Path(spill), options)
        stored = [spool.as_parquet(name) for name in files]
        settings: dict[str, Any] = {
            "memory_limit": memory,
            "temp_directory": spill,
            "preserve_insertion_order": True,
        }
        try:
            with duckdb.connect(config=settings | {"autoinstall_known_extensions": False}) as connection:
                connection.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
                remote = Remote(
                    nw.from_native(connection.read_parquet(stored, union_by_name=True)), spool.faults
                )
                work = pool.submit(summarize, remote, options, by, report, spool.notices, spool.left_out)
                try:
                    while wait([work], _SECONDS_BETWEEN_REPORTS).not_done:
                        if (done := connection.query_progress()) > 0:
                            report(f"  {done:.0f}%")
                finally:
                    connection.interrupt()
                return work.result()
        except duckdb.Error as error:
            raise InputError(f"DuckDB could not read that: {' '.join(str(error).splitlines()[:3])}") from None


class _Spool:
    """Other formats go through Cutline's own reader into Parquet, to be read as `report` reads them."""

    def __init__(self, folder: Path, options: Options) -> None:
        self._folder, self._options = folder, options
        self._columns: dict[str, Column] = {}
        self.faults: dict[str, InputError] = {}
        self.notices: list[str] = []
        self.left_out = 0

    def as_parquet(self, name: str) -> str:
        source = Source.at(name, self._folder)
        if source.read(0, 4) == b"PAR1" and isinstance(source.content, Path):
            return str(source.content)
        table = open_table(source, self._options)
        self._columns = Profile(table).columns | self._columns  # the first file sets each column's type
        with tempfile.NamedTemporaryFile(dir=self._folder, suffix=".parquet", delete=False) as file:
            parts = in_turn(partial(self._typed, table), range(table.parts))
            first = next(parts)
            with pq.ParquetWriter(
                file,
                first.schema,
                use_dictionary=[one.name for one in first.schema if one.type == pa.string()],
            ) as writer:
                writer.write_table(first)
                for part in parts:
                    writer.write_table(part)
        self.notices += table.notices
        self.left_out += table.left_out
        return file.name

    def _typed(self, whole: Stored, at: int) -> Any:
        part = PartTable(whole, at)
        columns = [self._columns[title] for title in whole.columns]
        measures = [
            one.title for one in columns if one.is_numeric and one.has_fractions and not one.could_be_labels
        ]
        texts = [one.title for one in columns if one.title not in measures and not one.holds_prose]
        cells = whole.read(
            at, {title: "values" if title in measures else "found" for title in (*texts, *measures)}
        )
        typed = {title: as_text(cells[title]) for title in texts}
        for one in columns:
            if one.title in cells and (one.is_numeric or one.is_in_words):
                refuse = partial(self._note, part, one.title)
                numbers = numbers_in(cells[one.title], refuse, whole=one.title == self._options.count)
                typed[one.title if one.title in measures else AS_NUMBER + one.title] = pa.array(numbers)
        return pa.table({title: typed[title] for title in (*whole.columns, *typed) if title in typed})

    def _note(self, part: PartTable, title: str, bad: Any, cause: str) -> None:
        """A bad cell matters only if its column comes to be used."""
        if title not in self.faults:
            try:
                part.refuse(title, "score", bad, cause)
            except InputError as error:
                self.faults[title] = error
