"""The top of the sidebar: an upload, a sample or the preloaded file; and reading it, with progress."""

from concurrent.futures import ThreadPoolExecutor, wait

import streamlit as st

from cutline.components.panels import datasets, memory
from cutline.components.panels.datasets import Dataset, Study
from cutline.components.panels.state import PRELOADED, Visit, shared_dataset
from cutline.components.panels.widgets import say
from cutline.loading.choices import Choices
from cutline.loading.source import Source
from cutline.sample_data import SAMPLES

_PATIENCE = 0.4


def choose_dataset(visit: Visit) -> Dataset:
    st.html('<h1 class="cl-brand">Cutline</h1>')
    key = f"upload-{st.session_state.setdefault('uploads', 0)}"
    files = st.file_uploader(
        "Upload predictions",
        accept_multiple_files=True,
        key=key,
        help="CSV, Excel, Parquet or JSON Lines, with the true class and a prediction or score. Add a second "
        "file if the truth is kept apart, or to compare models. Nothing is stored.",
    )
    titles = {PRELOADED: datasets.preloaded.sources[0].name} if datasets.preloaded else {}
    titles |= {name: sample.title for name, sample in SAMPLES.items()}

    def leave_upload() -> None:
        visit.source = st.session_state[f"{key}-{bool(files)}-sample"] or visit.source
        if files:
            st.session_state.uploads += 1  # a new key is the only way to empty the uploader
            memory.forget_uploads()

    position = None if files else list(titles).index(visit.source)
    st.selectbox(
        "or open a sample",
        titles,
        position,
        titles.__getitem__,
        f"{key}-{bool(files)}-sample",
        on_change=leave_upload,
        placeholder="Choose one",
    )
    if not files:
        visit.upload, visit.uploaded = None, set()
        if visit.source in SAMPLES:
            say(SAMPLES[visit.source].about, "small")
        return shared_dataset(visit.source)
    # A new upload is added to the list, but it should replace a file that could not be read.
    if visit.unreadable and (fresh := [file for file in files if file.file_id not in visit.unreadable]):
        files, visit.replaced = fresh, visit.replaced | visit.unreadable
    files = [file for file in files if file.file_id not in visit.replaced] or files
    visit.unreadable, visit.uploaded = set(), {file.file_id for file in files}
    identity = "+".join(file.file_id for file in files)
    if visit.upload is None or visit.upload.key != identity:
        visit.upload = None
        memory.watch_this_session()
        visit.which.setdefault(identity, -1)  # of several models, show the newest
        visit.upload = Dataset(identity, [Source(file.name, file.getvalue()) for file in files], Choices())
    return visit.upload


def study_with_progress(visit: Visit, dataset: Dataset) -> Study:
    slot, pool = st.empty(), ThreadPoolExecutor(1)
    work = pool.submit(dataset.study, visit.choices_for(dataset), visit.which.get(dataset.key, 0))
    pool.shutdown(wait=False)
    while wait([work], _PATIENCE).not_done:
        read = max(source.progress for source in dataset.sources)
        slot.progress(min(read * 0.8, 0.8), "Reading the file" if read < 1 else "Counting")
    slot.empty()
    return work.result()
