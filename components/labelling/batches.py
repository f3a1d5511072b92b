"""A batch for people with a spreadsheet: going out, and coming back."""

import io
from pathlib import Path

import pandas as pd

from cutline.components.export.sheets import _cell, csv_bytes
from cutline.components.labelling.job import Job
from cutline.components.words.labelling import batch_question, choices
from cutline.loading.labelling.answers import ANSWER, KEY, QUESTION, is_batch, key_of, open_batch, read_batch
from cutline.loading.tables.layout import distinct_names
from cutline.loading.tables.source import Source
from cutline.metrics.arrays import Ints
from cutline.metrics.errors import InputError, counted, quoted, require
from cutline.metrics.labelling.outcomes import SKIPPED

USUAL_SIZE = 100
_LONGEST_CELL = 32_767


def batch_bytes(job: Job, rows: Ints, form: str) -> bytes:
    """`form` is csv or xlsx. The score is in neither."""
    cases, cells = job.cases, job.cases.cells(rows)
    own = {
        KEY: [key_of(cases, job.loop.pool.seed, row) for row in rows.tolist()],
        QUESTION: [
            batch_question(cases.mode, cases.positive, cases.asked_about(row)) for row in rows.tolist()
        ],
        ANSWER: [""] * len(rows),
    }
    names = distinct_names([*own, *cells])
    frame = pd.DataFrame(dict(zip(names, [*own.values(), *cells.values()], strict=True)), dtype=object)
    return csv_bytes(frame) if form == "csv" else _workbook(frame, choices(cases.mode))


def _workbook(frame: pd.DataFrame, answers: tuple[str, ...]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Cases")
    sheet.freeze_panes = "D2"
    for at, name in enumerate(frame.columns, 1):
        longest = max(map(len, [name, *frame[name]]))
        sheet.column_dimensions[get_column_letter(at)].width = min(longest + 3, 70 if at > 3 else 40)
    # A list to pick from, which still lets a true class be typed.
    offer = DataValidation("list", f'"{",".join(answers)}"', allow_blank=True, showErrorMessage=False)
    offer.add(f"C2:C{len(frame) + 1}")
    sheet.data_validations.append(offer)
    wrapped = Alignment(vertical="top", wrap_text=True)
    for at, row in enumerate([list(frame.columns), *frame.to_numpy().tolist()]):
        cells = [_cell(sheet, text[:_LONGEST_CELL], "text", bold=not at) for text in row]
        for cell in filter(None, cells):
            cell.alignment = wrapped
        sheet.append(cells)
    book.save(out := io.BytesIO())
    return out.getvalue()


def take_back(job: Job, source: Source) -> list[str]:
    """Record a filled-in batch, and say what was in it. Taking one twice changes nothing."""
    filled = read_batch(open_batch(source), job.cases, job.loop.pool.seed)
    require(
        bool(filled.outcomes),
        f"{quoted(source.name)} has no answers. Fill in the column {quoted(ANSWER)}, and save the file.",
    )
    before = job.loop.answers
    # One person's skip does not undo another's answer.
    new = {
        row: outcome
        for row, outcome in filled.outcomes.items()
        if row not in before or outcome not in (before[row], SKIPPED)
    }
    changed, known = sum(row in before for row in new), len(filled.outcomes) - len(new)
    job.record(new, {row: filled.texts[row] for row in new})
    parts = [f"Took {counted(len(new), 'answer')} from {quoted(source.name)}."]
    parts += [f"{counted(changed, 'of them corrects', 'of them correct')} an earlier one."] * bool(changed)
    parts += [f"{counted(known, 'case was', 'cases were')} answered already."] * bool(known)
    parts += [f"{counted(filled.blank, 'case was', 'cases were')} left empty, and can come again."] * bool(
        filled.blank
    )
    return [*filled.notices, " ".join(parts)]


def require_no_answers_in(path: Path, job: Job) -> None:
    """Before a file is overwritten: it may be a batch that someone has filled in."""
    try:
        table = open_batch(Source.at(path)) if path.is_file() else None
    except InputError:
        return
    if table is None or not is_batch(table):
        return
    try:
        written = read_batch(table, job.cases, job.loop.pool.seed).outcomes
    except InputError:
        written = None
    require(
        written is not None and written.items() <= job.loop.answers.items(),
        f"{quoted(path, 300)} may hold answers that have not been taken in, and would be overwritten. "
        "Give it with --answers, or pick another name.",
    )
