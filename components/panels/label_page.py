"""What stands in place of the results for a file with no labels: an invitation, and then the loop."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.components.charts.labelling import inverted_so_far
from cutline.components.export.records import decision_file
from cutline.components.labelling import batches, result
from cutline.components.labelling.job import Job
from cutline.components.labelling.progress import ENDING
from cutline.components.panels.controls import number, pick, type_in
from cutline.components.panels.label_card import Labeller, hear, labeller_at, show_card, true_label
from cutline.components.panels.label_desk import SAMPLE, Desk, could_be_chosen, desk_of
from cutline.components.panels.questions_panel import explain
from cutline.components.panels.session import FileState, Session
from cutline.components.panels.widgets import advise, chart, file_button, say
from cutline.components.words import labelling as words
from cutline.components.words.advice import Advice
from cutline.loading.labelling.answers import ANSWER, Meaning
from cutline.loading.tables.source import Source
from cutline.metrics.errors import InputError, counted, quoted, require
from cutline.metrics.labelling.band import band
from cutline.metrics.labelling.loop import GOALS, Loop
from cutline.metrics.labelling.outcomes import SKIPPED
from cutline.metrics.labelling.standing import Standing
from cutline.metrics.targets import Target

_MODES = {"flag": "Flag one class", "automate": "Trust sure predictions"}
_STAND_IN_STEP = 30


def show(session: Session) -> None:
    file = session.file
    with st.container(key="labelling"):
        try:
            labeller = labeller_at(desk := desk_of(file))
            session.has_read()
            hear(desk, labeller)
            if desk.job:
                _underway(file)
            else:
                with st.container(width=900):
                    _invitation(file, desk, labeller)
        except InputError as error:
            explain(file, error)


@st.fragment
def _underway(file: FileState) -> None:
    """A key reruns this, and not the whole page."""
    try:
        labeller = labeller_at(desk := desk_of(file))
        hear(desk, labeller)
        if desk.job is None:
            st.rerun()
        _loop(file, desk, desk.job, labeller)
    except InputError as error:
        explain(file, error)


def offer(file: FileState) -> None:
    """Under the questions about a file, whose real answer may be that it has no labels."""
    if could_be_chosen(file):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("This file has no labels", on_click=file.pick, kwargs={"truth": ()})
            say("Then label a few cases, and Cutline finds a safe threshold.")


def _acting(file: FileState, act: Callable[[Desk, Labeller], Any]) -> None:
    """For callbacks, which hold no data. The queue starts afresh, since other cases may be needed now."""
    try:
        labeller = labeller_at(desk := desk_of(file))
    except InputError:
        return  # the page says why
    try:
        labeller.said = [(False, text) for text in act(desk, labeller) or ()]
        labeller.queue = None
    except InputError as error:
        labeller.said = [(True, str(error))]


def _messages(labeller: Labeller) -> None:
    for is_refusal, text in labeller.said:
        advise(Advice("bad" if is_refusal else "plain", "", text))


def _target(file: FileState, desk: Desk) -> Target:
    question = file.question
    if job := desk.job:
        return job.loop.target
    return Target(question.goal, question.value, question.confidence) if question.goal in GOALS else Target()


def _aim(file: FileState, value: float | None = None, budget: float | None = None) -> None:
    labeller = labeller_at(desk := desk_of(file))
    job, target = desk.job, _target(file, desk)
    target = target if value is None else replace(target, value=value)
    labels: Any = (job.loop.budget if job else labeller.budget) if budget is None else budget
    labels = int(labels) if labels % 1 == 0 else labels
    if job:
        job.aim(target, labels)
    else:
        Loop(desk.pool, desk.cases.mode, target, labels)  # refuses what cannot be asked
        file.aim(target.goal, target.value)
    labeller.budget, labeller.queue = labels, None


def _target_boxes(file: FileState, label: str, target: Target, budget: int, width: int) -> None:
    with st.container(width=width):
        number(label, target.value, lambda value: _aim(file, value), "%")
    with st.container(width=120):
        number("Labels at most", budget, lambda labels: _aim(file, budget=labels), "cases")


def _invitation(file: FileState, desk: Desk, labeller: Labeller) -> None:
    cases, target = desk.cases, _target(file, desk)
    say(f"{counted(len(cases.scores), 'score')}, and no labels yet. You need only a few.", "finding")
    say(
        "Cutline picks the cases that matter, and you say what each one really is. Out comes a threshold "
        "that will hold on new cases. You can stop at any time, and every answer is saved."
    )
    with st.container(horizontal=True):
        if cases.stored_columns["prediction"] and len(cases.classes) == 2 and not cases.is_classless:
            with st.container(width=230):
                pick("The job", _MODES, cases.mode, lambda mode: file.pick(mode=mode))
        elif cases.mode == "flag" and cases.is_one_score:
            with st.container(width=230):
                named = file.options.positive or ""
                hint = "such as spam"
                type_in(
                    "A high score means", named, lambda one: file.pick(positive=one or None), placeholder=hint
                )
        with st.container(width=290):
            pick("Target", words.GOAL_PROMPTS[cases.mode], target.goal, file.aim)
        _target_boxes(file, "Per cent", target, labeller.budget, 90)
    advise(words.on_effort(Loop(desk.pool, cases.mode, target, labeller.budget).standing()))
    st.button(
        "Start labelling",
        type="primary",
        on_click=_acting,
        args=[file, lambda desk, labeller: desk.start(_target(file, desk), labeller.budget)],
    )
    _messages(labeller)
    example = None if cases.is_classless else "…"
    asks = f"You will be asked: {words.question(cases.mode, cases.positive, example)}"
    say(" ".join([asks, _where_kept(desk, "will be"), *cases.notices]), "small")
    show_card(file, desk, labeller)
    if file.key != SAMPLE:
        with st.expander("Go on from a progress file"):
            _resume(file, labeller)


def _where_kept(desk: Desk, verb: str) -> str:
    if desk.path is None:
        return "In this sample, the true labels can stand in for you. Nothing is written to disk."
    return f"Your labels {verb} kept in {desk.path}, which holds no other cell of the file."


def _loop(file: FileState, desk: Desk, job: Job, labeller: Labeller) -> None:
    standing = job.standing()
    with st.container(key="label-standing"):
        advise(words.on_standing(standing))
    st.progress(min(standing.labels / standing.budget, 1.0), words.on_labels(standing))
    asking, showing = st.columns(2, gap="medium")
    with asking:
        show_card(file, desk, labeller)
        if file.key == SAMPLE and not standing.finished:
            _stand_in(file)
        _results(job, standing)
    with showing:
        figure = inverted_so_far(band(job.loop.pool, job.loop.outcomes), standing)
        chart(figure, "What the labels show so far", "label-chart")
        say(f"{words.HOW_TO_READ} {words.NOT_A_SAMPLE}", "small")
    with st.container():  # always there, so that what follows keeps its place and stays open
        _messages(labeller)
    with showing, st.container(horizontal=True):
        prompt = words.GOAL_PROMPTS[standing.mode][standing.target.goal]
        _target_boxes(file, f"{prompt} (%)", standing.target, standing.budget, 270)
    with st.expander("Label in a spreadsheet, or as a team"):
        _spreadsheet(file, job, standing, labeller)
    with st.expander("Your progress file"):
        say(_where_kept(desk, "are"))
        with st.container(horizontal=True):
            file_button("Save a copy", f"{desk.cases.table.name}{ENDING}", lambda: job.progress.to_bytes())
            hint = "The labels so far are set aside under another name, in the same folder."
            st.button(
                "Start again", on_click=_acting, args=[file, _start_again], help=hint if desk.path else None
            )
        _resume(file, labeller)


def _start_again(desk: Desk, _: Labeller) -> None:
    desk.start_again()


def _results(job: Job, standing: Standing) -> None:
    if (decision := job.decision(standing)) is None:
        return
    with st.container(horizontal=True):
        main = standing.finished
        file_button("Save the decision", "cutline-decision.json", lambda: decision_file(decision), main=main)
        file_button(
            "Save a page to share", "cutline-threshold.html", lambda: result.exported(job, standing, "html")
        )


def _stand_in(file: FileState) -> None:
    def answer(most: int) -> None:
        def act(desk: Desk, _: Labeller) -> None:
            job, meaning, left = desk.job, Meaning(desk.cases), most
            while job and left > 0 and (rows := job.next_batch(min(left, job.loop.usual_batch)).tolist()):
                job.record({row: meaning.of_class(row, true_label(file, row)) or SKIPPED for row in rows})
                left -= len(rows)

        _acting(file, act)

    with st.container(horizontal=True):
        st.button(f"Let the true labels answer {_STAND_IN_STEP}", on_click=answer, args=[_STAND_IN_STEP])
        st.button("Let them finish", on_click=answer, args=[10**6])


def _spreadsheet(file: FileState, job: Job, standing: Standing, labeller: Labeller) -> None:
    if not standing.finished:
        aiming = f" {words.AIMING}" * job.loop.is_scouting
        say(
            f"Save a batch, have someone fill in the column {quoted(ANSWER)}, and bring it back here.{aiming}"
        )
        with st.container(horizontal=True):
            for label, form in (("Next batch as a workbook", "xlsx"), ("Next batch as CSV", "csv")):

                def batch(form: str = form) -> bytes:
                    return batches.batch_bytes(job, job.next_batch(batches.USUAL_SIZE), form)

                file_button(label, f"batch-from-{standing.labels + 1}.{form}", batch)

    def take(desk: Desk, name: str, content: bytes) -> list[str]:
        require(desk.job is not None, "Start labelling first.")
        return batches.take_back(desk.job, Source(name, content)) if desk.job else []

    _uploader(file, labeller, "A filled-in batch", take)


def _resume(file: FileState, labeller: Labeller) -> None:
    def take(desk: Desk, name: str, content: bytes) -> list[str]:
        desk.resume_from(content, name)
        return [f"Going on from {quoted(name)}."]

    _uploader(file, labeller, "A progress file from elsewhere", take)


def _uploader(
    file: FileState, labeller: Labeller, label: str, take: Callable[[Desk, str, bytes], Any]
) -> None:
    key = f"{label}-{labeller.id}-{labeller.uploads}"

    def arrived() -> None:
        labeller.uploads += 1
        if (upload := st.session_state[key]) is not None:
            _acting(file, lambda desk, _: take(desk, upload.name, upload.getvalue()))

    st.file_uploader(label, key=key, on_change=arrived)
