"""A file's bytes, wherever they come from."""

from __future__ import annotations

import gzip
import io
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from cutline.loading import limits
from cutline.metrics.errors import InputError, quoted

_CHUNK = 1 << 20
_SMALL = 64 * _CHUNK


class Source:
    """A named file on disk or in memory. Gzip is undone.

    Work that streams gives a `scratch` folder. What must be unpacked goes there, and no size is too large.
    """

    def __init__(self, name: str, content: Path | bytes, scratch: Path | None = None) -> None:
        self.name, self.scratch = name, scratch
        self.path = content if isinstance(content, Path) else None
        self._content, self._stamp = content, _stamp(self.path)
        if self.read(0, 2) == b"\x1f\x8b":
            self.name, self._content = name.removesuffix(".gz"), self._unpacked()
        if not self.size:
            raise InputError(f"{quoted(name)} is empty. Export it again.")
        if scratch is None:
            limits.require_within(self.size, limits.MAX_BYTES, "bytes")

    @classmethod
    def at(cls, place: str | Path, scratch: Path | None = None) -> Source:
        """A path, or "-" for standard input. Never a URL."""
        if place == "-":
            return cls("standard input", sys.stdin.buffer.read(limits.MAX_BYTES + 1))
        path = Path(place).expanduser()
        try:
            if path.is_file():
                return cls(path.name, path.absolute(), scratch)
            with path.open("rb") as pipe:
                return cls(path.name, pipe.read(limits.MAX_BYTES + 1))
        except OSError as error:
            raise InputError(f"Cannot open {quoted(place, 300)}: {error.strerror}.") from None

    def __reduce__(self) -> tuple[type[Source], tuple[str, bytes]]:
        """A pickle holds the bytes, since it may outlive the file."""
        return Source, (self.name, self.read())

    @property
    def content(self) -> Path | bytes:
        """Columns are read when they are first needed, so they must all come from one version of the file."""
        if self._content is self.path and _stamp(self.path) != self._stamp:
            raise InputError(f"{quoted(self.name)} has changed or gone since it was opened. Open it again.")
        return self._content

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    def open(self) -> BinaryIO:
        return self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content)

    def read(self, start: int = 0, size: int = -1) -> bytes:
        with self.open() as file:
            file.seek(max(start, 0))
            return file.read(size)

    def rewritten(self, chunks: Iterable[bytes]) -> Source:
        if self.scratch is None:
            return Source(self.name, b"".join(chunks))
        with tempfile.NamedTemporaryFile(dir=self.scratch, delete=False) as file:
            file.writelines(chunks)
        return Source(self.name, Path(file.name), self.scratch)

    def _unpacked(self) -> Path | bytes:
        try:
            with self.open() as packed, gzip.open(packed) as file:
                if len(small := file.read(_SMALL)) < _SMALL:
                    return small
                if self.scratch is not None:
                    with tempfile.NamedTemporaryFile(dir=self.scratch, delete=False) as unpacked:
                        unpacked.write(small)
                        shutil.copyfileobj(file, unpacked, _CHUNK)
                    return Path(unpacked.name)
                # Measure before holding it: seeking unpacks and forgets.
                size = file.seek(limits.MAX_BYTES + 1)
                limits.require_within(size, limits.MAX_BYTES, "bytes once unpacked")
                file.seek(0)
                return file.read(size)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise InputError(f"{quoted(self.name)} is a damaged gzip file. Make or fetch it again.") from None


def _stamp(path: Path | None) -> tuple[int, int] | None:
    found = path.stat() if path and path.exists() else None
    return found and (found.st_size, found.st_mtime_ns)


def require_not_among(output: str | Path, inputs: Iterable[str | Path]) -> None:
    target, paths = Path(output).expanduser(), (Path(name).expanduser() for name in inputs)
    if target.is_file() and any(path.exists() and path.samefile(target) for path in paths):
        raise InputError(f"{quoted(output, 300)} is an input, and would be overwritten. Pick another name.")
