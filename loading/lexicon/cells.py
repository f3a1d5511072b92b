"""What the text of a cell is: missing, a number, a list, a date, or the name of a total."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from cutline.loading.lexicon.words import listed_under

BLANK = listed_under("cells", "missing") | {""}
NOTHING, UNKNOWN = listed_under("cells", "nothing"), listed_under("cells", "unknown")
MISSING = BLANK | NOTHING | UNKNOWN
_TOTALS, _AVERAGES = listed_under("cells", "total"), listed_under("cells", "average")

PLAIN_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
VECTOR_WRAPPING = r"np\.float\d+|\b(?:array|tensor|DenseVector)\b|,\s*(?:dtype|device)=[\w.':]+|[\[\](){}]"
SPREADSHEET_ERROR = r"#[^\s\d#]{2,12}(?:/0)?[!?]|err:\d{3}"
DATE = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?([ T].*)?|\d{4}-\d\d|\d\d?([-/.])\d\d?\2\d{4}( .*)?")
_NUMBER = re.compile(r"\*?[-+−]?(?:\d[\d.,' ]*|[.,]\d+)(?:e[-+]?\d+)? ?%?|[-+]?inf(?:inity)?", re.IGNORECASE)
_VECTOR = re.compile(rf"\s*{PLAIN_NUMBER}(?:[,;\s]+{PLAIN_NUMBER})*[,\s]*")
_NO_VALUE = re.compile(rf"{SPREADSHEET_ERROR}|\d+:\?")


def cell_text(value: Any) -> str:
    """A typed cell as it would stand in a CSV."""
    if type(value) is str:
        return value
    if isinstance(value, np.ndarray | tuple | set | list):
        return str([item.item() if isinstance(item, np.generic) else item for item in value])
    if pd.isna(value):
        return ""
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def tidy(text: str) -> str:
    """The same text whatever its spacing and Unicode composition."""
    return " ".join(unicodedata.normalize("NFC", text.replace("\0", "").replace("\ufeff", "")).split())


def is_blank(text: str) -> bool:
    """Empty, or a mark that could never be a class."""
    folded = text.strip().lower()
    return folded in BLANK or _NO_VALUE.fullmatch(folded) is not None


def is_missing(text: str) -> bool:
    """Blank, or a word such as "NA" that may be a class among other words."""
    return text.strip().lower() in MISSING or is_blank(text)


def is_number(text: str) -> bool:
    return len(text) < 400 and _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip()) is not None


def is_vector(text: str) -> bool:
    """Numbers in brackets, or fractions side by side."""
    bare = re.sub(VECTOR_WRAPPING, " ", text)
    marked = bare != text or text.count(".") > 1
    return marked and not is_number(text) and _VECTOR.fullmatch(bare[:300].rstrip("eE+-.")) is not None


def is_total(text: str) -> bool:
    word = re.sub(r"^(grand|sub)[ -]?| (général|general|geral)$|^общий ", "", text.lower().strip(": "))
    return word in _TOTALS


def is_average(text: str) -> bool:
    return text.lower().strip(": ") in _AVERAGES
