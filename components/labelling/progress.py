"""The progress file: what it holds, and where it is kept."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cutline.loading.options import Options
from cutline.metrics.errors import InputError, quoted
from cutline.metrics.labelling.outcomes import HIT, MISS, SKIPPED
from cutline.metrics.labelling.plan import Plan
from cutline.metrics.targets import Target

FORMAT, FORMAT_VERSION = "cutline-labels", 1
ENDING = ".labels.json"
WORDS = {HIT: "yes", MISS: "no", SKIPPED: "skip"}
OUTCOMES = {word: outcome for outcome, word in WORDS.items()}


@dataclass(frozen=True)
class Progress:
    file: str
    rows: int
    fingerprint: str
    mode: str
    positive: str | None
    columns: Mapping[str, Any]
    """How the file was read, so that resuming needs no options."""
    seed: int
    target: Target
    budget: int
    plans: Mapping[Target, Plan]
    answers: Mapping[int, int]
    texts: Mapping[int, str]
    """What was written, where that may say more than the outcome."""

    def to_bytes(self) -> bytes:
        """With a line for each answer, for people and for version control. Rows count from 1."""
        head = {"format": FORMAT, "format_version": FORMAT_VERSION, **vars(self)}
        head["target"] = _stored(self.target)
        head["plans"] = [{"target": _stored(target), **asdict(plan)} for target, plan in self.plans.items()]
        del head["answers"], head["texts"]
        answers = (
            f'\n  {{"row": {row + 1}, "answer": "{WORDS[outcome]}"'
            + (f', "text": {json.dumps(self.texts[row])}}}' if row in self.texts else "}")
            for row, outcome in self.answers.items()
        )
        lines = [f" {json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items()]
        return f'{{\n{"".join(lines)} "answers": [{",".join(answers)}\n ]\n}}\n'.encode()

    @classmethod
    def from_bytes(cls, content: bytes, name: str) -> Progress:
        remedy = "It has not been changed. Put back a copy, or name another progress file"
        try:
            stored = json.loads(content)
        except (ValueError, RecursionError):
            stored = None
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise InputError(f"{quoted(name, 300)} is not a whole progress file of Cutline’s. {remedy}.")
        if stored.get("format_version") != FORMAT_VERSION:
            raise InputError(
                f"{quoted(name, 300)} is from a newer Cutline. Upgrade Cutline to go on with it."
            )
        try:
            return cls._parse(stored)
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise InputError(f"{quoted(name, 300)} is damaged ({error}). {remedy}.") from None

    @classmethod
    def _parse(cls, stored: dict[str, Any]) -> Progress:
        rows = _whole(stored["rows"], 1)
        answers = {_whole(one["row"], 1, rows) - 1: one for one in stored["answers"]}
        return cls(
            str(stored["file"]),
            rows,
            str(stored["fingerprint"]),
            str(stored["mode"]),
            None if stored["positive"] is None else str(stored["positive"]),
            Options.given(stored["columns"]).said(),
            _whole(stored["seed"], -math.inf),
            Target(**stored["target"]),
            _whole(stored["budget"], 1),
            {Target(**plan["target"]): _plan(plan, rows) for plan in stored["plans"]},
            {row: OUTCOMES[one["answer"]] for row, one in answers.items()},
            {row: str(one["text"]) for row, one in answers.items() if "text" in one},
        )


def _stored(target: Target) -> dict[str, Any]:
    return {"goal": target.goal, "value": target.value, "confidence": target.confidence}


def _whole(value: Any, low: float, high: float = math.inf) -> int:
    if type(value) is not int or not low <= value <= high:
        raise ValueError(f"{value!r:.20} is out of range")
    return value


def _plan(stored: dict[str, Any], rows: int) -> Plan:
    thresholds = tuple(map(float, stored["thresholds"]))
    starts = tuple((_whole(at, 0, len(thresholds) - 1), float(share)) for at, share in stored["starts"])
    shares = [share for _, share in starts]
    falls = all(map(math.isfinite, thresholds)) and list(thresholds) == sorted(thresholds, reverse=True)
    if not (falls and min(shares, default=1) > 0 and sum(shares) <= 1 + 1e-9):
        raise ValueError("its plan is not one that Cutline makes")
    return Plan(_whole(stored["horizon"], 1, rows), thresholds, starts)


def beside(scores: Path) -> Path:
    return scores.with_name(scores.name + ENDING)


def usual_place(scores: Path | None, fingerprint: str) -> Path:
    """Beside the scores; or, for an upload or a folder that cannot be written, in Cutline's own folder."""
    folder = Path(os.environ.get("CUTLINE_LABELS_DIR") or "~/.cutline/labels").expanduser()
    own = folder / f"{fingerprint}{ENDING}"
    if scores is None:
        return own
    is_near = beside(scores).exists() or (not own.exists() and os.access(scores.parent, os.W_OK))
    return beside(scores) if is_near else own
