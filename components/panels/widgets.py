"""Ways to show text, tables and charts. Users' text never goes through Markdown."""

import base64
import html
import math
import re
import secrets
import zlib
from collections.abc import Callable, Mapping, Sequence
from importlib import resources
from typing import Any

import streamlit as st

from cutline.components.charts.style import WRONG, Figure, faint, with_height
from cutline.components.export.sheets import csv_bytes
from cutline.components.sections.section import Section
from cutline.components.tuner import assets
from cutline.components.tuner.markup import render
from cutline.components.words.advice import Advice
from cutline.components.words.formats import DASH
from cutline.components.words.tables import FORMATS, Listing


@st.cache_resource(show_spinner=False)
def _components() -> tuple[Any, Any, str]:
    # plotly.js has a component of its own: a message that never changes is sent only once.
    install = f'export default () => {{ installPlotly("{assets.packed_plotly()}"); }};'
    loader = f"{assets.script('library.js')}\n{install}\n"
    styles = [
        assets.asset("base.css"),
        assets.asset("dashboard.css"),
        resources.files(__package__).joinpath("frame.css").read_text("utf-8"),
    ]
    return (
        st.components.v2.component("cutline_plotly", js=loader),
        st.components.v2.component(
            "cutline",
            html='<div class="cl-holder"></div>',
            js=assets.script("dashboard.js"),
            isolate_styles=False,
        ),
        f"<style>{''.join(styles)}</style>",
    )


def prepare_page() -> None:
    loader, _, styles = _components()
    st.html(styles)
    with st.container(key="loader"):
        loader(key="plotly")
    with st.container(key="masthead"):
        widget("masthead-buttons", {"masthead": assets.asset("masthead.html")})


def widget(key: str, data: Mapping[str, Any], **callbacks: Callable[[], None]) -> Any:
    return _components()[1](key=key, data=dict(data), **callbacks)


def chart(figure: Figure, title: str, key: str, on_cell: Callable[[int, int], None] | None = None) -> None:
    def clicked() -> None:
        if on_cell and (cell := st.session_state[key].cell):
            on_cell(*cell)

    data = {
        "html": render("tuner/chart.html", title=title),
        "figure": assets.as_json(with_height(figure)),
        "clickable": bool(on_cell),
    }
    widget(key, data, on_cell_change=clicked)


def say(text: str, kind: str = "text") -> None:
    """`kind` is text, finding or small."""
    st.html(f'<p class="cl-say cl-say-{kind}">{html.escape(text)}</p>')


def advise(advice: Advice) -> None:
    role = ' role="alert"' * (advice.tone == "bad")
    words = f"<b>{html.escape(advice.headline)}</b> {html.escape(advice.detail)}"
    st.html(f'<div class="cl-advice" data-tone="{advice.tone}"{role}><p>{words}</p></div>')


def refuse(error: Exception | str) -> None:
    advise(Advice("bad", "", str(error)))


def glossary(entries: Mapping[str, str], values: Mapping[str, str] | None = None) -> None:
    items = ""
    for term, meaning in entries.items():
        value = f"<dd><b>{html.escape(values[term])}</b></dd>" if values else ""
        items += f"<div><dt>{html.escape(term)}</dt>{value}<dd>{html.escape(meaning)}</dd></div>"
    st.html(f'<dl class="cl-glossary">{items}</dl>')


def table(
    listing: Listing,
    rows: int = 12,
    *,
    whole: Listing | None = None,
    shades: Mapping[str, Sequence[float]] | None = None,
) -> None:
    """Sortable, with its CSV. Streamlit's own is hidden by frame.css, since it would let a formula through.

    `shades` has, for some columns, how weak each cell is from 0 to 1.
    """
    kinds = dict(zip(listing.frame.columns, listing.kinds, strict=True))
    frame = listing.frame[
        [name for name, kind in kinds.items() if kind != "text" or listing.frame[name].any()]
    ].copy()
    formats: dict[Any, Any] = {name: FORMATS[kinds[name]] for name in frame.columns}
    for name in frame.columns:
        if kinds[name] == "text" and name.endswith("range"):
            frame[name], formats[name] = _by_lower_end(frame[name].fillna(DASH).tolist())
    shown = frame.style.format(formats, na_rep=DASH)
    for name, depths in (shades or {}).items():
        fills = [f"background-color: {faint(WRONG, 0.14 + 0.3 * one)}" if one else "" for one in depths]
        shown.apply(lambda _, fills=fills: fills, subset=[name])
    # Headings can only stand at the left, so their numbers do too.
    config = {
        name: st.column_config.Column(alignment="left", width=240 if name == "Note" else None)
        for name in kinds
    }
    height: Any = "content" if len(frame) <= rows else 33 * rows + 50
    with st.container(gap="xxsmall"):
        st.dataframe(
            shown, hide_index=True, column_config=config, height=height, placeholder=DASH, alt=listing.title
        )
        saved = (whole or listing).frame
        csv_button(f"{listing.title} as CSV", listing.title.lower().replace(" ", "-"), lambda: saved)


def _by_lower_end(ranges: list[str]) -> tuple[list[int], Callable[[int], str]]:
    """Ranks to sort by, and how to show them. As text, a range from 9% would come after one from 80%."""

    def lower_end(text: str) -> float:
        found = re.match(r"-?\d+\.?\d*", text.replace(",", "").replace("−", "-"))
        return float(found[0]) if found else -math.inf

    ordered = sorted(set(ranges), key=lower_end)
    rank = {text: at for at, text in enumerate(ordered)}
    return [rank[text] for text in ranges], ordered.__getitem__


def csv_button(label: str, name: str, frame: Callable[[], Any]) -> None:
    """The file is built on the click."""
    st.download_button(
        label,
        lambda: csv_bytes(frame()),
        f"cutline-{name}.csv",
        "text/csv",
        key=f"csv-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def file_button(label: str, name: str, content: Callable[[], bytes], *, main: bool = False) -> None:
    """For a file that depends on what was just typed.

    A click on `st.download_button` that also ends the typing gets the old file, or none.
    """
    if st.button(label, type="primary" if main else "secondary"):
        encoded = base64.b64encode(content()).decode()
        widget(f"download-{label}", {"file": name, "content": encoded, "id": secrets.token_hex()})


def show_section(section: Section, on_cell: Callable[[int, int], None] | None = None) -> None:
    if section.finding.tone == "plain":
        say(str(section.finding), "finding")
    else:
        advise(section.finding)
    for note in filter(None, section.notes):
        say(note, "small")
    figures = list(section.figures().items())
    for start in range(0, len(figures), 2):
        pair = figures[start : start + 2]
        places = st.columns(2, gap="medium") if len(pair) == 2 else [st.container(width=820)]
        for at, (place, (title, figure)) in enumerate(zip(places, pair, strict=True), start):
            with place:
                chart(figure, title, f"chart-{zlib.crc32(section.title.encode())}-{at}", on_cell)
    for listing in (*section.tables, *section.rows):
        table(listing)
