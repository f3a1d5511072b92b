"""What Cutline refuses to read, so that no file can exhaust the machine."""

from cutline.metrics.errors import InputError

MAX_UPLOAD_MB = 1024
MAX_KEPT_BYTES = 2 * 1024**3
"""For all the uploads that one dashboard keeps."""
MAX_BYTES = 2 * 1024**3
"""For a file on disk, and for any file once unpacked."""
MAX_WORKBOOK_CELLS = 50_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 500_000_000
"""Rows times the columns in use; with several labels a case, rows times labels."""
MAX_CLASSES = 5_000
MAX_GROUPS = 1_000
MAX_SEGMENTS = 10_000

TOO_BIG = "Reduce it with cutline summarize, or use a part of it."


def require_within(amount: int, limit: int, what: str, remedy: str = TOO_BIG) -> None:
    if amount > limit:
        raise InputError(f"The file has more than {limit:,} {what}, which is Cutline's limit. {remedy}")
