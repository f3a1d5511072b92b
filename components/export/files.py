"""Writing a file whole or not at all."""

import gzip
import os
import secrets
import shutil
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from cutline.metrics.errors import InputError, quoted


def write_whole(path: str | Path, content: bytes | Iterable[bytes]) -> None:
    """Write beside the target, then rename, so that a failure leaves any earlier file as it was.

    A name that ends in .gz is packed.
    """
    target = Path(path).expanduser()

    def write(place: Path) -> None:
        with place.open("wb") as file:
            packs = target.suffix.lower() == ".gz"
            with gzip.GzipFile("", "wb", 3, file, 0) if packs else nullcontext(file) as out:
                out.writelines([content] if isinstance(content, bytes) else content)

    try:
        if target.exists() and not target.is_file():
            write(target)  # a pipe or a device cannot be renamed over
            return
        final = target.resolve()
        draft = final.with_name(f".{secrets.token_hex(8)}.part")
        try:
            write(draft)
            if target.exists():
                shutil.copymode(final, draft)
            os.replace(draft, final)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {quoted(path, 300)}: {error.strerror}.") from None
