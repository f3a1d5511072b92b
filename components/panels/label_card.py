"""The card that shows one case and takes a key for its answer."""

import contextlib
import secrets
from dataclasses import dataclass, field
from importlib import resources
from typing import Any

import streamlit as st

from cutline.components.labelling.progress import OUTCOMES
from cutline.components.labelling.queue import Queue
from cutline.components.panels.label_desk import SAMPLE, Desk
from cutline.components.panels.session import FileState
from cutline.components.words import labelling as words
from cutline.components.words.formats import named
from cutline.metrics.errors import InputError
from cutline.metrics.labelling.loop import USUAL_BUDGET
from cutline.metrics.labelling.outcomes import UNASKED

_KEY = "label-card"
_MOVES = OUTCOMES | {"undo": UNASKED}
_UNDOS_AT_HAND = 5


@dataclass
class Labeller:
    """What one visitor has going with one pool. It holds no data."""

    budget: int = USUAL_BUDGET
    queue: Queue | None = None
    saved: int = 0
    """The clock of the latest move that is in the progress file."""
    has_backup: bool = False
    """Whether the tab's copy of the sample's labels has been taken, or has been overruled."""
    said: list[tuple[bool, str]] = field(default_factory=list)
    """Messages about the latest upload or change, each with whether it is a refusal."""
    uploads: int = 0
    id: str = field(default_factory=secrets.token_hex)


def labeller_at(desk: Desk) -> Labeller:
    found: Labeller = st.session_state.setdefault(
        f"labeller-{desk.cases.fingerprint}-{desk.path}", Labeller()
    )
    return found


@st.cache_resource(show_spinner=False)
def _component() -> Any:
    folder = resources.files("cutline.components.labelling")
    parts = {kind: folder.joinpath(f"card.{kind}").read_text("utf-8") for kind in ("html", "css", "js")}
    return st.components.v2.component(
        "cutline_card", html=parts["html"], css=parts["css"], js=parts["js"], isolate_styles=False
    )


def _pool_id(desk: Desk) -> str:
    return f"{desk.cases.fingerprint}-{desk.path is None}"


def hear(desk: Desk, labeller: Labeller) -> None:
    """Save what the browser has sent. A move that is sent twice counts once."""
    heard = st.session_state.get(_KEY) or {}
    if desk.path is None and heard.get("backup") and not labeller.has_backup:
        labeller.has_backup = True
        with contextlib.suppress(InputError):  # from the sample as it was read another way
            desk.resume_from(str(heard["backup"]).encode(), "the sample")
    if (job := desk.job) is None:
        return
    labeller.queue = labeller.queue or Queue(behind=list(job.loop.answers))
    sent = heard.get("moves") or {}
    moves = [move for move in sent.get("moves", ()) if move["at"] > labeller.saved]
    if moves and sent["id"] == _pool_id(desk):
        labeller.queue.take(job, [(int(move["row"]), _MOVES[move["answer"]]) for move in moves])
        labeller.saved, labeller.said = moves[-1]["at"], []
    labeller.queue.refill(job)


def show_card(file: FileState, desk: Desk, labeller: Labeller) -> None:
    """Before the start it shows nothing, and only offers the sample's labels back."""
    data: dict[str, Any] = {}
    job, queue, cases = desk.job, labeller.queue, desk.cases
    if desk.path is None:
        labeller.has_backup |= job is not None
        data["backup"] = job.progress.to_bytes().decode() if job else "" if labeller.has_backup else None
    if job and queue:
        behind = queue.behind[-_UNDOS_AT_HAND:]
        cells = desk.cells([*queue.ahead, *behind])

        def case(row: int) -> dict[str, Any]:
            question = words.question(cases.mode, cases.positive, cases.asked_about(row))
            hint = f"The sample’s true label: {named(true_label(file, row))}" if file.key == SAMPLE else ""
            return {"row": row, "question": question, "hint": hint, "cells": cells[row]}

        data |= {
            "id": _pool_id(desk),
            "session": labeller.id,
            "saved": labeller.saved,
            "ahead": list(map(case, queue.ahead)),
            "behind": list(map(case, behind)),
            "choices": [word.capitalize() for word in words.choices(cases.mode)],
            "end": "There is nothing more to label.",
        }
    _component()(key=_KEY, data=data, on_moves_change=lambda: None, on_backup_change=lambda: None)


def true_label(file: FileState, row: int) -> str:
    predictions = file.study.reading.predictions
    return predictions.classes[int(predictions.truth[row])]
