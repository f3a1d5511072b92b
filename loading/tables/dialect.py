"""A text file's encoding and separator."""

import codecs
import re
from dataclasses import dataclass

from cutline.loading.tables.source import Source
from cutline.metrics.errors import InputError, quoted

# A free guess takes a short Western text for Hebrew or Central European.
_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1252",
    "cp1251",
    "cp932",
    "gb18030",
    "cp949",
)
_SEPARATORS = ",;\t| "
_NAMED = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "pipe": "|"}
_BLOCK = 1 << 16


def encoding_of(source: Source, chosen: str | None) -> str:
    if chosen:
        try:
            "".encode(chosen)
            return codecs.lookup(chosen).name
        except (LookupError, ValueError):
            raise InputError(f"There is no encoding {quoted(chosen)}. Try utf-8, cp1252 or utf-16.") from None
    telling = _telling_text(source)
    if telling is None:
        return "utf-8"
    import chardet  # 0.08 s with its models, which a plain file need not pay

    found = chardet.detect(telling, include_encodings=_ENCODINGS, no_match_encoding=None)["encoding"]
    if found is None:
        raise InputError(
            f"{quoted(source.name)} is not text in a usual encoding, nor Excel or Parquet. "
            "Save it as CSV in UTF-8, or give its encoding."
        )
    return codecs.lookup(found).name.removesuffix("-sig")


def _telling_text(source: Source) -> bytes | None:
    """Each text of the first block beyond ASCII, once: digits and repeats drown what a few accents say."""
    with source.open() as file:
        if b"\0" in (start := file.read(512)):
            return start + file.read(_BLOCK)
        file.seek(0)
        blocks = iter(lambda: file.read(_BLOCK), b"")
        if all(block.isascii() for block in blocks):
            return None
        file.seek(max(file.tell() - _BLOCK, 0))
        block = file.read(_BLOCK) + file.readline(_BLOCK)
    cells = dict.fromkeys(re.split(rb"[,;\t\r\n]+", block))
    return b" ".join(cell for cell in cells if re.search(rb"[A-Za-z\x80-\xff]", cell))


def in_utf8(source: Source, encoding: str) -> Source:
    if encoding == "utf-8":
        return source
    try:
        with source.open() as file:
            texts = codecs.iterdecode(iter(lambda: file.read(_BLOCK), b""), encoding)
            return source.rewritten(text.encode() for text in texts)
    except UnicodeError:
        raise not_in_encoding(source.name, encoding) from None


def not_in_encoding(name: str, encoding: str) -> InputError:
    return InputError(f"{quoted(name)} is not all {encoding}. Give its encoding, or save it as UTF-8.")


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None


def dialect_of(text: str, chosen: str | None) -> Dialect:
    if chosen:
        separator = _NAMED.get(chosen.lower(), chosen)
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise InputError(f"The separator must be one character, or one of {', '.join(_NAMED)}.")
        return Dialect(separator)
    if declared := re.match(r'"?sep=([!#-~\t ])"?[,;\t]*[\r\n]', text):
        return Dialect(declared[1])
    lines = text[:20_000].replace("\0", "").splitlines(keepends=True)[:80]
    lines = lines[:-1] if len(lines) > 2 and len(text) > 20_000 else lines  # the last may be cut short
    sample = "".join(lines)
    present = [separator for separator in _SEPARATORS if separator in sample]
    # A space is the separator only where no other could be: labels and titles are full of them.
    marks = [mark for mark in present if mark != " " and sum(mark in line for line in lines) * 3 > len(lines)]
    # The lines at the end speak for the table, where those above it are notes.
    marks = [mark for mark in marks if any(mark in line for line in lines[len(lines) // 2 :])] or marks
    marks = marks or [mark for mark in present if any(mark in line for line in lines[1:] or lines)] or [","]
    # One that stands equally often in every line, the header too, wins over one that parts lists.
    unquoted = re.sub(r'"[^"]*"', "", sample).partition('"')[0].splitlines()[:-1]  # a cell may span lines
    marks = (
        [mark for mark in marks if len({line.count(mark) for line in lines if line.strip()}) == 1]
        or [mark for mark in marks if {line.count(mark) for line in unquoted} == {lines[0].count(mark) or -1}]
        or marks
    )
    if len(marks) == 1 and not re.search(rf"(?m)(^|{re.escape(marks[0])}) *'|\\\"", sample):
        return Dialect(marks[0])
    import clevercsv  # 0.1 s to import, and a file with one possible dialect has no use for it

    found = clevercsv.Sniffer().sniff(sample, delimiters=marks)
    if found is None or not found.delimiter:
        return Dialect(marks[0])
    return Dialect(
        found.delimiter,
        "'" if found.quotechar == "'" else '"',
        "\\" if '\\"' in sample and found.escapechar else None,
    )
