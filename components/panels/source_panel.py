"""The top of the sidebar: an upload, a sample or the preloaded file; and reading it, with progress."""

from concurrent.futures import ThreadPoolExecutor, wait

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cutline.components.panels import datasets, shelf
from cutline.components.panels.controls import pick
from cutline.components.panels.datasets import Dataset
from cutline.components.panels.session import PRELOADED, Session
from cutline.components.panels.widgets import refuse, say
from cutline.loading.tables.source import Source
from cutline.metrics.answer import Answer
from cutline.metrics.errors import InputError
from cutline.sample_data import SAMPLES

_PATIENCE = 0.4


def choose_file(session: Session) -> None:
    st.html('<h1 class="cl-brand">Cutline</h1>')
    st.file_uploader(
        "Upload predictions",
        accept_multiple_files=True,
        key=f"upload-{session.upload_count}",
        on_change=lambda: _take_upload(session),
        help="CSV, Excel, Parquet or JSON, with the true class and a prediction or score. Upload several "
        "files together if the truth is kept apart, or to compare models. No upload is kept on disk.",
    )
    if session.problem:
        refuse(session.problem)
    titles = {upload.key: upload.name for upload in session.uploads}
    titles |= {PRELOADED: datasets.preloaded.name} if datasets.preloaded else {}
    titles |= {name: sample.title for name, sample in SAMPLES.items()}
    key = session.file.key
    pick("or open a sample" if key in SAMPLES else "File or sample", titles, key, session.switch_to)
    if key in SAMPLES:
        say(SAMPLES[key].about, "small")
    elif shelf.uploads.get(key):
        hint = (
            "To compare two models, or to join the truth to the predictions. "
            "Otherwise an upload replaces this one."
        )
        st.checkbox("Add the next upload to this", key=f"add-{session.upload_count}", help=hint)


def _take_upload(session: Session) -> None:
    """Move the files out of the uploader, whose list would otherwise grow with each upload."""
    if not (files := st.session_state[f"upload-{session.upload_count}"]):
        return
    earlier = st.session_state.get(f"add-{session.upload_count}") and shelf.uploads.get(session.file.key)
    session.upload_count, session.problem = session.upload_count + 1, ""
    if context := get_script_run_ctx():  # or Streamlit holds every file until the session ends
        context.uploaded_file_mgr.remove_session_files(context.session_id)
    try:
        sources = [Source(file.name, file.getvalue()) for file in files]
    except InputError as error:
        session.problem = str(error)
        return
    session.take(Dataset([*(earlier.sources if earlier else ()), *sources]), adds=bool(earlier))


def read_with_progress(session: Session) -> Answer:
    file, slot, pool = session.file, st.empty(), ThreadPoolExecutor(1)
    work = pool.submit(lambda: file.study)
    pool.shutdown(wait=False)
    while wait([work], _PATIENCE).not_done:
        read = file.dataset.progress
        slot.progress(read * 0.8, "Reading the file" if read < 1 else "Counting")
    slot.empty()
    work.result()
    session.has_read()
    return file.answer()
