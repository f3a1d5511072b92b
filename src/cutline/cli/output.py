"""Where a command's words and results go."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from cutline.components.export.files import write_whole
from cutline.components.export.formats import exported, format_of
from cutline.components.export.records import FORMAT_VERSION, dumps
from cutline.components.export.shared import SharedAnswer
from cutline.components.export.text import printable
from cutline.components.sections.decisions import on_drift
from cutline.loading.tables.source import require_not_among
from cutline.metrics.answer import Answer
from cutline.metrics.drift import Drift
from cutline.metrics.errors import InputError


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def chosen_format(args: argparse.Namespace) -> str:
    """Checked before any work is done."""
    require_other_file(args)
    form: str = args.format or (format_of(args.output) if args.output else "text")
    if form == "xlsx" and not args.output and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown in a terminal. Pass -o PATH.")
    return form


def require_other_file(args: argparse.Namespace, files: Sequence[str] = ()) -> None:
    """`files` are further inputs, such as those that a pattern matches."""
    names = (*args.files, *files, *(getattr(args, name, None) for name in ("decision", "baseline")))
    require_not_among(args.output or "", filter(None, names))


def deliver(args: argparse.Namespace, content: bytes | Iterable[bytes]) -> None:
    if args.output:
        write_whole(args.output, content)
        tell(f"Wrote {args.output}.")
    else:
        sys.stdout.buffer.writelines([content] if isinstance(content, bytes) else content)
        sys.stdout.flush()


def show(args: argparse.Namespace, form: str, answer: Answer) -> int:
    """1 if any part of the answer fails, else 0."""
    shared = SharedAnswer(
        answer,
        args.title,
        args.note,
        with_report=args.command == "report",
        with_rows=form == "text" and not args.output,
    )
    content = exported(shared, form)
    if form == "text" and not args.output:
        content = content.decode().encode(sys.stdout.encoding, "replace")
    deliver(args, content)
    return int(any(section.fails for section in shared.sections))


def show_drift(args: argparse.Namespace, form: str, found: Drift) -> int:
    """A move is no proof of a broken decision, so it does not fail the command."""
    if form not in ("text", "md", "json"):
        raise InputError("A file with no true classes has no report. Ask for its check as text, md or json.")
    record = {"format_version": FORMAT_VERSION, "rows": found.cases, "decision_check": asdict(found)}
    deliver(args, (dumps(record) if form == "json" else f"{on_drift(found)}\n").encode())
    return 0
