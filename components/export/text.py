"""An answer as plain text or Markdown: for the terminal, a pull request, or to paste."""

import re
import textwrap
import unicodedata

from cutline.components.export.outline import Block, Heading, headlines, outline_of
from cutline.components.export.shared import SharedAnswer
from cutline.components.words.tables import Listing

# Beyond Markdown's own marks: what GitHub would turn into a link, a mention, a formula or an emoji.
_ACTIVE = re.compile(
    r"[\\`*\[\]|#~&$!@]|(?<![^\W_])_|_(?![^\W_])|<(?![=\s\d])|:(?=\S)|(?<=www)\."
    r"|^>|^[-+=](?![\d.])|^\d+[.)](?= )"
)


def summary_text(shared: SharedAnswer) -> str:
    parts = [shared.heading, shared.note.strip(), "\n".join(headlines(shared)), str(shared.origin)]
    return "\n\n".join(filter(None, parts)) + "\n"


def plain_text(shared: SharedAnswer) -> str:
    def written(block: Block) -> str:
        if isinstance(block, Listing):
            return _aligned(block)
        lines = [f"{block.text}:"] if isinstance(block, Heading) else block
        return "\n".join(textwrap.fill(line, 110, break_on_hyphens=False) for line in lines)

    own: list[Block] = [[line] for line in (shared.title.strip(), shared.note.strip()) if line]
    return printable("\n\n".join(map(written, [*own, *outline_of(shared)]))) + "\n"


def markdown(shared: SharedAnswer) -> str:
    def written(block: Block) -> str:
        if isinstance(block, Heading):
            return f"### {_literal(block.text)}"
        if isinstance(block, list):
            return "  \n".join(map(_literal, block))
        rule = ["---" if kind == "text" else "--:" for kind in block.kinds]
        head, *rows = (list(map(_literal, row)) for row in (list(block.frame.columns), *block.texts()))
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows))

    parts = [f"## {_literal(shared.heading)}", _literal(shared.note), *map(written, outline_of(shared))]
    return printable("\n\n".join(filter(None, parts))) + "\n"


def _literal(text: str) -> str:
    """Entities, and a word joiner after @ and #, since GitHub links those even when they are escaped."""

    def escaped(found: re.Match[str]) -> str:
        mark = found[0][-1]
        return f"{found[0][:-1]}&#{ord(mark)};" + "\u2060" * (mark in "@#:.")

    return _ACTIVE.sub(escaped, " ".join(text.split()))


def printable(text: str) -> str:
    """A terminal would act on control characters in a label."""
    return "".join("�" if unicodedata.category(char) == "Cc" and char != "\n" else char for char in text)


def _width(text: str) -> int:
    return len(text) + (
        0 if text.isascii() else sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    )


def _aligned(listing: Listing) -> str:
    rows = [list(listing.frame.columns), *listing.texts()]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, kind: str) -> str:
        room = " " * (width - _width(cell))
        return cell + room if kind == "text" else room + cell

    return "\n".join("  ".join(map(padded, row, widths, listing.kinds)).rstrip() for row in rows)
