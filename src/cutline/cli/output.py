"""Where a command's words and results go."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from cutline.components.export.brief import Brief
from cutline.components.export.files import write_whole
from cutline.components.export.formats import exported, format_of
from cutline.components.export.records import Record, dumps
from cutline.components.export.text import printable
from cutline.metrics.errors import InputError, quoted


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def chosen_format(args: argparse.Namespace) -> str:
    """Checked before any work is done."""
    require_other_file(args)
    form: str = args.format or (format_of(args.output) if args.output else "text")
    if form == "xlsx" and not args.output and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown in a terminal. Pass -o PATH.")
    return form


def require_other_file(args: argparse.Namespace) -> None:
    inputs = [Path(name) for name in (*args.files, getattr(args, "decision", None)) if name]
    if (
        args.output
        and Path(args.output).is_file()
        and any(p.exists() and p.samefile(args.output) for p in inputs)
    ):
        raise InputError(
            f"{quoted(args.output, 300)} is an input, and would be overwritten. Pick another name."
        )


def deliver(args: argparse.Namespace, content: bytes) -> None:
    if args.output:
        write_whole(args.output, content)
        tell(f"Wrote {args.output}.")
    else:
        sys.stdout.buffer.write(content)
        sys.stdout.flush()


def show(
    args: argparse.Namespace, form: str, brief: Brief, text: Callable[[], str], record: Callable[[], Record]
) -> None:
    if form == "text":
        deliver(args, text().encode("utf-8" if args.output else sys.stdout.encoding, "replace"))
    else:
        deliver(args, dumps(record()).encode() if form == "json" else exported(brief, form))
