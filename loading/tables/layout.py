"""Where the table lies among a sheet's or a text file's rows: under any title, above any totals."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from cutline.loading import limits
from cutline.loading.lexicon.cells import is_average, is_missing, is_number, is_total, tidy
from cutline.loading.lexicon.names import header_likeness, name_of
from cutline.metrics.errors import InputError, counted, quoted

Row = Sequence[str]
_SEARCHED = 120
_RULE = re.compile(r"[-=+:|_ ]*[-=]{3}[-=+:|_ ]*")
_UNIT = re.compile(r"[\[(].*[\])]|%|-|0-1|")


@dataclass(frozen=True)
class Layout:
    columns: tuple[str, ...]
    header: Row | None
    header_at: int | None
    first: int
    """The position of the first row of data."""
    footer: int
    """How many rows at the end are not data."""
    notices: list[str]


def find_layout(top: Sequence[Row], bottom: Sequence[Row]) -> Layout:
    """From a table's first rows and its last."""
    rows = {index: row for index, row in enumerate(top[:_SEARCHED]) if _filled(row) and not _is_rule(row)}
    if not rows:
        raise InputError("The file holds no table: its first rows are all empty.")
    limits.require_within(max(map(len, rows.values())), limits.MAX_COLUMNS, "columns", "Keep those you need.")
    usual = max(
        Counter(map(_filled, rows.values())).items(), key=lambda seen: (seen[0] > 1, seen[1], seen[0])
    )[0]
    wide = {index: row for index, row in rows.items() if _filled(row) >= max(min(usual, 2), usual * 0.6)}
    late = list(wide.values())[len(wide) // 2 :][:20]
    numeric = [
        column
        for column in range(max(map(len, late)))
        if sum(is_number(_cell(row, column)) for row in late) * 2 > len(late)
    ]
    at = _header_position(wide, numeric)
    header = None if at is None else top[at]
    first = _first_of_data(wide, numeric) if at is None else at + 1
    while first < len(top) and _is_rule(top[first]):
        first += 1
    notices = []
    if above := [row for index, row in rows.items() if index < (first if at is None else at)]:
        notices.append(
            f"Left out {counted(len(above), 'line')} above the table, from {quoted(_first(above[0]))}."
        )
    if header is None:
        notices.append("The file has no header, so its columns are numbered.")
    elif first < len(top) and _is_units(top[first]):
        notices.append("Left out a row of units under the header.")
        first += 1
    body = [row for index, row in rows.items() if index >= first]
    if not body:
        raise InputError("The file has a header but no rows under it. Export it again.")
    footer = _footer(bottom, body, numeric, notices)
    return Layout(_column_names(header, body), header, at, first, footer, notices)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _first(row: Row) -> str:
    return next(cell.strip() for cell in row if cell.strip())


def _cell(row: Row, column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def _is_rule(row: Row) -> bool:
    return _RULE.fullmatch("".join(row)) is not None


def _is_data(row: Row, numeric: list[int]) -> bool:
    return all(is_number(_cell(row, column)) or is_missing(_cell(row, column)) for column in numeric)


def _is_detail(row: Row, wide: dict[int, Row]) -> bool:
    """A line such as "epochs: 10" or "seed,42", whose first cell is unlike those of the table's rows."""
    others = [_cell(other, 0) for other in list(wide.values())[len(wide) // 2 :]]
    if re.match(r"#|[^:=]+(=|: |:$)", key := _cell(row, 0)):
        return not any(set("#:=") & set(other) for other in others)
    return len(others) > 10 and len(set(others)) * 4 < len(others) and key not in others and _filled(row) == 2


def _first_of_data(wide: dict[int, Row], numeric: list[int]) -> int:
    """With no header to mark it. A run's details can stand above, in lines as wide as the table."""
    width = Counter(map(len, wide.values())).most_common(1)[0][0]
    early = list(wide.items())[: len(wide) // 2]
    above = [at for at, row in early if len(row) != width or not _is_data(row, numeric)]
    later = [at for at in wide if at > max(above, default=-1)]
    return next((at for at in later if not above or not _is_detail(wide[at], wide)), later[0])


def _header_position(wide: dict[int, Row], numeric: list[int]) -> int | None:
    def is_data(row: Row) -> bool:
        return _is_data(row, numeric)

    def is_value(row: Row, column: int) -> bool:
        return any(_cell(other, column) == _cell(row, column) for other in wide.values() if other != row)

    def likeness(index: int) -> int:
        row = wide[index]
        liked = ((column, header_likeness(cell.strip())) for column, cell in enumerate(row[:50]))
        return sum(
            points
            for column, points in liked
            if points and _cell(row, column).lower() != "true" and not is_value(row, column)
        ) + sum(map(header_likeness, row[50:]))

    places = list(wide)
    if own := [index for index in places if any(cell.startswith("cutline_") for cell in wide[index])]:
        return own[0]  # in a labelling batch every cell is text, and any could look like a heading
    runs = (a for a, b in pairwise(places) if is_data(wide[a]) and is_data(wide[b]))
    data = next(runs, places[-1]) if numeric else places[:30][-1]
    candidates = [index for index in places if index <= data]
    if numeric and sum(map(bool, map(likeness, candidates))) < 2 and _are_details(candidates[:-1], wide):
        return None
    best = max(candidates, key=lambda index: (likeness(index), _filled(wide[index]), index))
    best = next(index for index in candidates if wide[index] == wide[best])
    named = "true" in map(str.lower, wide[best]) or likeness(best) > 1
    if likeness(best) and (named or not numeric or not is_data(wide[best])):
        return best
    first = wide[places[0]]
    if not numeric:
        seen = {cell.strip() for row in wide.values() if row is not first for cell in row}
        return places[0] if seen.isdisjoint(cell.strip() for cell in first if cell.strip()) else None
    names = [i for i in candidates if not any(is_number(_cell(wide[i], column)) for column in numeric)]
    if names:
        return names[-1] if not is_data(wide[names[-1]]) else None
    # pandas numbers the columns of a frame that has no names; other tools name them after classes.
    numbered = [cell for cell in first if cell]
    counts_up = numbered == [str(column) for column in range(len(numbered))] and not first[0]
    return places[0] if counts_up or not is_data(first) else None


def _are_details(above: list[int], wide: dict[int, Row]) -> bool:
    """Whether the lines above the data end in a detail of the run, where a header would stand."""
    last = wide[above[-1]] if above else ()
    is_pair = len(above) > 1 and any(map(is_number, last))
    return bool(last) and _is_detail(last, wide) and (is_pair or bool(set(":=") & set(last[0])))


def _is_units(row: Row) -> bool:
    cells = [cell.strip() for cell in row]
    units = all(_UNIT.fullmatch(cell) and not re.search(r"\d[.,]\d|['\"]", cell) for cell in cells)
    return units and any(re.search(r"%|[\[(][^\]\d)]", cell) for cell in cells)


def _footer(bottom: Sequence[Row], body: list[Row], numeric: list[int], notices: list[str]) -> int:
    width = Counter(map(len, body)).most_common(1)[0][0]
    for count, row in enumerate(reversed(bottom)):
        if not _filled(row) or _is_rule(row):
            continue
        word = _first(row)
        column = [cell.strip() for cell in row].index(word)
        # A class can be called "total" or "average"; it would occur again, or fill its row.
        recurs = any(word in other for other in (*body, *bottom) if other != row) or list(row).count(word) > 1
        out_of_place = column in numeric or _filled(row) < _filled(body[0])
        apart = count + 1 < len(bottom) and not _filled(bottom[-count - 2])
        prose = re.search(r"[^\W\d][: ]|^[#`(]", word) and not is_missing(word)
        note = (
            _filled(row) < min(width, 3)
            and prose
            and (apart or column in numeric or ":" in word or len(row) < width)
        )
        if recurs or not (is_total(word) or note or (out_of_place and is_average(word))):
            return count
        notices.append(f"Left out the row {quoted(word)} under the table.")
    return len(bottom)


def _column_names(header: Row | None, body: list[Row]) -> tuple[str, ...]:
    width, widest = Counter(map(len, body)).most_common(1)[0][0], max(map(len, body))
    names = list(header or [])
    if header and (last := _spilling(header, body)) is not None:
        names = names[:last] + [names[last]] * (widest - last)
    elif header and width == len(header) + 1 and _has_row_names(header, body):
        names.insert(0, "")  # R writes no name over its row names
    elif header is None or not any(_filled(row[len(header) :]) for row in body):
        names += [""] * (widest - len(names))
    return distinct_names(names)


def _spilling(header: Row, body: list[Row]) -> int | None:
    """The last heading's place, if it stands over the scores of all classes as Weka's "distribution" does."""
    last = max((at for at, cell in enumerate(header) if cell.strip()), default=0)
    if name_of(header[last]).words != ("distribution",):
        return None
    return last if all(is_number(cell) for row in body for cell in row[last:]) else None


def _has_row_names(header: Row, body: list[Row]) -> bool:
    """An id beside a decimal comma with no quotes also makes a cell too many, but leaves no second id."""
    ids = (0, 1) if name_of(header[0]).has("id") else (0,)
    distinct = all(len({_cell(row, column) for row in body}) == len(body) > 2 for column in ids)
    return distinct and any(row[-1].strip() for row in body)


def distinct_names(header: Sequence[object]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = base = tidy(str(cell)) or f"column {position}"
        repeat = 1
        while name in names:
            repeat += 1
            name = f"{base} ({repeat})"
        names[name] = None
    return tuple(names)
