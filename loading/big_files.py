"""Summarizing files that do not fit in memory, on embedded DuckDB."""

import glob
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import pandas as pd

from cutline.loading.choices import Choices
from cutline.loading.summarize import summarize
from cutline.metrics.errors import InputError, quoted

_SECONDS_BETWEEN_REPORTS = 2


def _files(patterns: Sequence[str]) -> list[str]:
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
    patterns: Sequence[str], choices: Choices, by: Sequence[str], memory: str, report: Callable[[str], None]
) -> pd.DataFrame:
    try:
        import duckdb
    except ImportError:
        raise InputError("Summarizing needs DuckDB. Install it with: pip install duckdb") from None
    files = _files(patterns)
    with tempfile.TemporaryDirectory() as spill, ThreadPoolExecutor(1) as pool:
        settings: dict[str, Any] = {
            "memory_limit": memory,
            "temp_directory": spill,
            "preserve_insertion_order": True,
        }
        try:
            with duckdb.connect(config=settings | {"autoinstall_known_extensions": False}) as connection:
                connection.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
                work = pool.submit(summarize, _relation(connection, files, choices), choices, by, report)
                try:
                    while wait([work], _SECONDS_BETWEEN_REPORTS).not_done:
                        if (done := connection.query_progress()) > 0:
                            report(f"  {done:.0f}%")
                finally:
                    connection.interrupt()
                return work.result()[0]
        except duckdb.Error as error:
            raise InputError(f"DuckDB could not read that: {' '.join(str(error).splitlines()[:3])}") from None


def _relation(connection: Any, files: list[str], choices: Choices) -> Any:
    with open(files[0], "rb") as first:
        if first.read(4) == b"PAR1":
            return connection.read_parquet(files, union_by_name=True)
    if files[0].lower().removesuffix(".gz").endswith((".jsonl", ".ndjson")):
        return connection.read_json(files)
    # No booleans or dates, which would change how labels are spelt.
    options = {
        "sep": choices.separator,
        "encoding": choices.encoding,
        "auto_type_candidates": ["DOUBLE", "VARCHAR"],
    }
    return connection.read_csv(
        files, union_by_name=True, **{name: value for name, value in options.items() if value}
    )
