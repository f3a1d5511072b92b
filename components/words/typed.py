"""Numbers as people type them, with a decimal point or a decimal comma."""

import re
import unicodedata

from cutline.metrics.errors import InputError, quoted

_NUMBER = re.compile(r"(\d+|\d{1,3}(?:([.,])\d{3})(?:\2\d{3})*)?(?:(?!\2)[.,](\d*))?(e[-+]?\d{1,2})?")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def typed_number(text: str, unit: str = "") -> float:
    """`unit` is "%" for a share typed in percent, "cases" for a count, and else nothing."""
    marks = (char for char in unicodedata.normalize("NFKC", text).lower() if char not in " '’%")
    plain = "".join(char for char in marks if unicodedata.category(char) != "Sc")
    if _EITHER.fullmatch(plain):
        whole, part = re.split("[.,]", plain)
        if not unit:
            raise InputError(f"{quoted(text)} could be {whole}{part} or {whole}.{part}0. Type one of those.")
        plain = whole + part if unit == "cases" else plain
    found = _NUMBER.fullmatch(plain)
    if not found or not (found[1] or found[3]) or (found[2] and plain[0] == "0"):
        raise InputError(f"{quoted(text)} is not a number of zero or more.")
    digits = f"{re.sub('[.,]', '', found[1] or '0')}.{found[3] or 0}"
    return float(f"{digits}e{int((found[4] or 'e0')[1:]) - 2 * (unit == '%')}")
