"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path

from cutline.metrics.errors import InputError, quoted


def write_whole(path: str | Path, content: bytes) -> None:
    """Write beside the target, then rename, so that a failure leaves any earlier file as it was."""
    target = Path(path).expanduser()
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(content)  # a pipe or a device cannot be renamed over
            return
        target = target.resolve()
        draft = target.with_name(f".{secrets.token_hex(8)}.part")
        try:
            draft.write_bytes(content)
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {quoted(path, 300)}: {error.strerror}.") from None
