"""What the text of a cell is: missing, a number, a list of numbers, or yes or no."""

import re
import unicodedata

MISSING = frozenset(
    {
        "",
        "na",
        "n/a",
        "n.a.",
        "nan",
        "-nan",
        "null",
        "none",
        "nil",
        "<na>",
        "nat",
        "?",
        "-",
        "–",
        "—",
        "\\n",
        ".",
    }
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
YES = frozenset(
    {"1", "true", "yes", "y", "t", "pos", "positive", "+", "ja", "oui", "si", "sí", "wahr", "vrai"}
)
NO = frozenset({"0", "-1", "false", "no", "n", "f", "neg", "negative", "-", "nein", "non", "falsch", "faux"})

PLAIN_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NUMBER = re.compile(r"[-+−]?(?:\d[\d.,' ]*|[.,]\d+)(?:[eE][-+]?\d+)? ?%?|[-+]?inf(?:inity)?", re.IGNORECASE)
VECTOR_WRAPPING = r"np\.float\d+|\b(?:array|tensor|DenseVector)\b|,\s*dtype=[\w.]+|[\[\](){}]"
_VECTOR = re.compile(rf"\s*{PLAIN_NUMBER}(?:[,;\s]+{PLAIN_NUMBER})*[,\s]*")


def tidy(text: str) -> str:
    """The same text whatever its spacing and Unicode composition."""
    return " ".join(unicodedata.normalize("NFC", text.replace("\0", "").replace("\ufeff", "")).split())


def is_missing(text: str) -> bool:
    return text.strip().casefold() in MISSING


def is_number(text: str) -> bool:
    return len(text) < 400 and _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip()) is not None


def is_vector(text: str) -> bool:
    """Numbers in brackets, or fractions side by side."""
    bare = re.sub(VECTOR_WRAPPING, " ", text)
    marked = bare != text or text.count(".") > 1
    return marked and not is_number(text) and _VECTOR.fullmatch(bare[:300].rstrip("eE+-.")) is not None
