"""A file's bytes, wherever they come from."""

from __future__ import annotations

import gzip
import io
import sys
import zlib
from pathlib import Path
from typing import BinaryIO

from cutline.loading import limits
from cutline.metrics.errors import InputError, quoted

_SMALL = 64 * 1024**2


class Source:
    """A named file on disk or in memory. Gzip is undone."""

    def __init__(self, name: str, content: Path | bytes) -> None:
        self.name, self.content = name, content
        self._reader: io.BytesIO | None = None
        if self.start(2) == b"\x1f\x8b":
            self.name, self.content = name.removesuffix(".gz"), self._unpacked()
        if not self.size:
            raise InputError(f"{quoted(name)} is empty. Export it again.")
        limits.require_within(self.size, limits.MAX_BYTES, "bytes")

    @classmethod
    def at(cls, place: str | Path) -> Source:
        """A path, or "-" for standard input. Never a URL."""
        if place == "-":
            return cls("standard input", sys.stdin.buffer.read(limits.MAX_BYTES + 1))
        path = Path(place).expanduser()
        try:
            if path.is_file():
                return cls(path.name, path.absolute())
            with path.open("rb") as pipe:
                return cls(path.name, pipe.read(limits.MAX_BYTES + 1))
        except OSError as error:
            raise InputError(f"Cannot open {quoted(place, 300)}: {error.strerror}.") from None

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    def open(self) -> BinaryIO:
        return self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)

    def for_reader(self) -> Path | io.BytesIO:
        """A path where there is one, since pandas reads only paths on several cores."""
        if isinstance(self.content, Path):
            return self.content
        self._reader = io.BytesIO(self.content)
        return self._reader

    @property
    def progress(self) -> float:
        """How far the latest reader of a file in memory has got, from 0 to 1."""
        return 0.0 if self._reader is None or self._reader.closed else self._reader.tell() / self.size

    def start(self, size: int = -1) -> bytes:
        with self.open() as file:
            return file.read(size)

    def end(self, size: int) -> bytes:
        with self.open() as file:
            file.seek(max(self.size - size, 0))
            return file.read()

    def _unpacked(self) -> bytes:
        try:
            with self.open() as packed, gzip.open(packed) as file:
                if len(small := file.read(_SMALL)) < _SMALL:
                    return small
                # Measure before holding it: seeking unpacks and forgets.
                size = file.seek(limits.MAX_BYTES + 1)
                limits.require_within(size, limits.MAX_BYTES, "bytes once unpacked")
                file.seek(0)
                return file.read(size)
        except (OSError, EOFError, zlib.error):
            raise InputError(f"{quoted(self.name)} is a damaged gzip file. Make or fetch it again.") from None
