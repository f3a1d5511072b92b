"""A text file's encoding and separator."""

import codecs
import re
from dataclasses import dataclass

from charset_normalizer import from_bytes

from cutline.loading.source import Source
from cutline.metrics.errors import InputError, quoted

# In order of preference. A free guess takes short Western texts for Central European ones.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251", "cp932", "gbk", "cp949"]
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
    matches = from_bytes(_telling_part(source), cp_isolation=_ENCODINGS, threshold=1.0, enable_fallback=False)
    ranked = [
        (name != "utf_8" or match.chaos > 0.5, round(match.chaos, 1), _ENCODINGS.index(name), name)
        for match in matches
        for name in match.could_be_from_charset
    ]
    if not ranked:
        raise InputError(
            f"{quoted(source.name)} is not text in a usual encoding, nor Excel or Parquet. "
            "Save it as CSV in UTF-8, or give its encoding."
        )
    return codecs.lookup(min(ranked)[-1]).name


def _telling_part(source: Source) -> bytes:
    """The first block that is not plain ASCII, since those say nothing about the encoding."""
    with source.open() as file:
        while block := file.read(_BLOCK):
            if not block.isascii():
                while block[-1] > 127 and len(block) < 2 * _BLOCK and (more := file.read(2)):
                    block += more  # end on a whole character
                return block
    return source.start(512)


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
    lines = text[:20_000].splitlines(keepends=True)[:80]
    sample = "".join(lines[:-1] if len(lines) > 2 and len(text) > 20_000 else lines)
    present = [separator for separator in _SEPARATORS if separator in sample]
    if len(present) < 2 and "'" not in sample and "\\" not in sample:
        return Dialect(*present or ",")
    import clevercsv  # 0.15 s to import, and a file with one possible separator has no use for it

    # A space is the separator only where no other could be: labels and titles are full of them.
    marks = [mark for mark in present if mark != " " and sum(mark in line for line in lines) * 3 > len(lines)]
    found = clevercsv.Sniffer().sniff(sample, delimiters=marks or present)
    if found is None or not found.delimiter:
        return Dialect((marks or present or [","])[0])
    return Dialect(
        found.delimiter,
        "'" if found.quotechar == "'" else '"',
        "\\" if '\\"' in sample and found.escapechar else None,
    )
