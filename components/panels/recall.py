"""Finding a visitor's work again after a reload, a long break in the connection, or a restart.

A sample's settings are in the address. An upload's are in its tab's own storage, with its key to the shelf.
"""

import contextlib
import json
from typing import Any
from urllib.parse import parse_qs

import streamlit as st

from cutline.components.panels import shelf
from cutline.components.panels.links import Link, follow, link_of, query_of
from cutline.components.panels.session import PRELOADED, FileState, Session, usual_key
from cutline.components.panels.widgets import widget
from cutline.metrics.answer import Answer
from cutline.metrics.decision import Decision
from cutline.metrics.errors import InputError
from cutline.sample_data import SAMPLES

_MARK = "upload"


def current_session() -> Session:
    if "session" not in st.session_state:
        link = {name: st.query_params.get_all(name) for name in st.query_params}
        found = _exchange("first", {"session": ""}) if _MARK in link else _following(link)
        if found is None:
            st.stop()  # until the tab has answered
        st.session_state.session = found
    session: Session = st.session_state.session
    return session


def _exchange(place: str, data: dict[str, Any]) -> Session | None:
    """The tab keeps what its own session sends. To any other session it answers with what it has kept."""
    with st.container(key=f"remember-{place}"):
        kept = widget(f"keep-{place}", data | {"keeps": True}, on_kept_change=lambda: None).kept
    return _recalled(str(kept["query"]), str(kept["store"])) if kept else None


def _following(link: Link) -> Session:
    """An address can name a sample, never a path or an upload."""
    key = next(iter(link.get("sample", ())), "")
    follow(link, file := FileState(key if key in SAMPLES else usual_key()))
    try:
        if link.keys() - {"sample", _MARK}:
            _ = file.answer().report
    except InputError:
        return Session(FileState(file.key))
    return Session(file)


def _recalled(query: str, stored: str) -> Session:
    link = parse_qs(query.removeprefix("?"), keep_blank_values=True)
    session = _following(link)
    session.is_recalled = True
    with contextlib.suppress(InputError, AttributeError, LookupError, TypeError, ValueError):
        found = json.loads(stored)
        session.files |= {one["key"]: _upload_from(one) for one in found["uploads"]}
        session.file = session.files.get(found["open"], session.file)
        session.last_read = str(found["last_read"])
    if link.get(_MARK) == ["open"] and not session.uploads:
        session.problem = "This address was for an upload, which only its own tab can open. Upload it here."
    return session


def _upload_from(stored: dict[str, Any]) -> FileState:
    file = FileState(str(stored["key"]), str(stored["name"]), str(stored["fingerprint"]) or "unknown")
    file.title, file.note = str(stored["title"]), str(stored["note"])
    follow(stored["link"], file)
    file.decision = stored["decision"] and Decision.from_dict(stored["decision"])
    if file.decision and stored["at_its_thresholds"]:
        file.open(file.decision)
    return file


def _to_store(file: FileState) -> dict[str, Any]:
    texts = {name: getattr(file, name) for name in ("key", "name", "fingerprint", "title", "note")}
    decision = {
        "decision": file.decision and file.decision.to_dict(),
        "at_its_thresholds": file.question.has_saved_thresholds,
    }
    return texts | decision | {"link": link_of(file)}


def sample_link(session: Session, answer: Answer | None) -> dict[str, list[str]]:
    """Nothing about an upload goes into the address, since no one else could open it."""
    file = session.file
    if file.fingerprint:
        return {}
    return ({} if file.key == PRELOADED else {"sample": [file.key]}) | link_of(
        file, answer.threshold if answer else None
    )


def remember(session: Session, answer: Answer | None, place: str = "page") -> None:
    """`st.query_params` would add an entry to the browser's history at every move."""
    link = sample_link(session, answer)
    link |= {_MARK: ["open" if session.file.fingerprint else "kept"]} if session.uploads else {}
    uploads = list(map(_to_store, session.uploads))
    stored = {"uploads": uploads, "open": session.file.key, "last_read": session.last_read}
    if recalled := _exchange(place, session.stamp | {"query": query_of(link), "store": json.dumps(stored)}):
        st.session_state.session = recalled
        st.rerun()


@st.fragment(run_every=shelf.HEARTBEAT_SECONDS)
def heartbeat(session: Session) -> None:
    """Also makes Streamlit rerun the page as soon as it reconnects, before the visitor's next move."""
    for upload in session.uploads:
        shelf.uploads.get(upload.key)
