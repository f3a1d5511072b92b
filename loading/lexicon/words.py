"""The words of `words.toml`, and how a text is folded to be looked up among them."""

import re
import tomllib
import unicodedata
from importlib import resources

TABLES = tomllib.loads(resources.files(__package__).joinpath("words.toml").read_text("utf-8"))
_ACCENT = re.compile(r"(?<=[A-Za-zΑ-ω])[\u0300-\u036f]+")
_PLAIN_LETTERS = str.maketrans("ıłđø", "ildo")


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def loose(text: str) -> str:
    """For matching texts whatever their case, spaces and punctuation."""
    return "".join(char for char in unicodedata.normalize("NFKC", text).casefold() if char.isalnum())


def listed_under(table: str, key: str) -> frozenset[str]:
    return frozenset(TABLES[table][key].split())
