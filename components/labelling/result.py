"""The result as it is handed on. No form of it holds a row of the file."""

import textwrap
from dataclasses import asdict, fields
from importlib import resources

from cutline.components.charts.labelling import inverted_so_far
from cutline.components.export.records import FORMAT_VERSION, Record, dumps
from cutline.components.export.text import _literal, printable
from cutline.components.labelling.job import Job
from cutline.components.words import labelling as words
from cutline.components.words.formats import count, named
from cutline.loading.labelling.stand_in import UNNAMED
from cutline.metrics.labelling.band import band
from cutline.metrics.labelling.standing import Standing

FORMS = ("text", "json", "md", "html")


def exported(job: Job, standing: Standing, form: str, title: str = "", note: str = "") -> bytes:
    if form == "json":
        return dumps(record_of(job, standing)).encode()
    heading = title.strip() or f"A threshold for {job.cases.table.name}"
    if form == "html":
        return _page(job, standing, heading, note).encode("utf-8", "replace")
    parts = list(filter(None, [note.strip(), str(words.on_standing(standing)), *_basis(job, standing)]))
    if form == "md":
        parts = [f"## {_literal(heading)}", *map(_literal, parts)]
    else:
        parts = [textwrap.fill(part, 110, break_on_hyphens=False) for part in (title.strip(), *parts) if part]
    return (printable("\n\n".join(parts)) + "\n").encode("utf-8", "replace")


def record_of(job: Job, standing: Standing) -> Record:
    decision = job.decision(standing)
    return {
        "format_version": FORMAT_VERSION,
        **{one.name: getattr(standing, one.name) for one in fields(Standing)},
        "target": asdict(standing.target),
        "safe": standing.safe and asdict(standing.safe),
        "positive": job.cases.positive,
        "confidence": standing.confidence,
        "random_sample": False,
        "decision": decision and decision.to_dict(),
    }


def _basis(job: Job, standing: Standing) -> list[str]:
    cases = job.cases
    looks_for = "" if cases.positive in (None, UNNAMED) else f", looking for {named(cases.positive or '')}"
    read_as = f"{cases.read_as}; {cases.mode} mode{looks_for}"
    origin = f"From {cases.table.name}: {count(standing.rows)} rows; {read_as}."
    return [f"{words.on_labels(standing)} {words.NOT_A_SAMPLE * bool(standing.labels)}".strip(), origin]


def _page(job: Job, standing: Standing, heading: str, note: str) -> str:
    from cutline.components.export.page import _policy
    from cutline.components.tuner import assets
    from cutline.components.tuner.markup import render

    script = assets.script("page.js")
    style = resources.files("cutline.components.export").joinpath("page.css").read_text("utf-8")
    figure = inverted_so_far(band(job.loop.pool, job.loop.outcomes), standing)
    return render(
        "labelling/page.html",
        heading=heading,
        note=note.strip(),
        finding=words.on_standing(standing),
        how_to_read=words.HOW_TO_READ,
        basis=_basis(job, standing),
        style=assets.asset("base.css") + style,
        script=script,
        data=assets.packed(assets.as_json({"others": [figure]}).encode()),
        plotly=assets.packed_plotly(),
        policy=_policy([script.encode(), assets.plotly_source()]),
    )
