"""The top of the sidebar: an upload, a sample or the preloaded file; and reading it, with progress."""

from concurrent.futures import ThreadPoolExecutor, wait

import streamlit as st

from cutline.components.panels import datasets, memory
from cutline.components.panels.datasets import Dataset, Study
from cutline.components.panels.state import PRELOADED, Visit
from cutline.components.panels.widgets import refuse, say
from cutline.loading.choices import Choices
from cutline.loading.source import Source
from cutline.metrics.errors import InputError
from cutline.sample_data import SAMPLES

_PATIENCE = 0.4


def choose_dataset(visit: Visit) -> Dataset:
    st.html('<h1 class="cl-brand">Cutline</h1>')
    st.file_uploader(
        "Upload predictions",
        accept_multiple_files=True,
        key=f"upload-{visit.upload_count}",
        on_change=lambda: _take_upload(visit),
        help="CSV, Excel, Parquet or JSON Lines, with the true class and a prediction or score. Upload "
        "several files together if the truth is kept apart, or to compare models. Nothing is stored.",
    )
    if visit.upload_problem:
        refuse(visit.upload_problem)
    titles = {key: " + ".join(one.name for one in upload.sources) for key, upload in visit.uploads.items()}
    titles |= {PRELOADED: datasets.preloaded.sources[0].name} if datasets.preloaded else {}
    titles |= {name: sample.title for name, sample in SAMPLES.items()}
    key = f"source-{visit.upload_count}-{len(titles)}"

    def switch() -> None:
        visit.source, visit.upload_problem = st.session_state[key], ""

    label = "or open a sample" if visit.source in SAMPLES else "File or sample"
    st.selectbox(label, titles, list(titles).index(visit.source), titles.__getitem__, key, on_change=switch)
    if visit.source in SAMPLES:
        say(SAMPLES[visit.source].about, "small")
    elif visit.upload:
        hint = (
            "To compare two models, or to join the truth to the predictions. "
            "Otherwise an upload replaces this one."
        )
        st.checkbox("Add the next upload to this", key=f"add-{visit.upload_count}", help=hint)
    return visit.dataset


def _take_upload(visit: Visit) -> None:
    """Move the files out of the uploader, whose list would otherwise grow with each upload."""
    files = st.session_state[f"upload-{visit.upload_count}"]
    if not files:
        return
    earlier = (
        visit.upload.sources if visit.upload and st.session_state.get(f"add-{visit.upload_count}") else ()
    )
    visit.upload_count, visit.upload_problem = visit.upload_count + 1, ""
    memory.adopt_uploads()
    try:
        sources = [*earlier, *(Source(file.name, file.getvalue()) for file in files)]
    except InputError as error:
        visit.upload_problem = str(error)
        return
    visit.source = f"upload {visit.upload_count}"
    # The last upload that could be read stays until this one has been, so that a bad file loses nothing.
    visit.uploads = {key: upload for key, upload in visit.uploads.items() if key == visit.last_read}
    visit.uploads[visit.source] = Dataset(visit.source, sources, Choices())
    visit.which[visit.source] = -1 if earlier else 0


def study_with_progress(visit: Visit, dataset: Dataset) -> Study:
    slot, pool = st.empty(), ThreadPoolExecutor(1)
    work = pool.submit(dataset.study, visit.choices_for(dataset), visit.which.get(dataset.key, 0))
    pool.shutdown(wait=False)
    while wait([work], _PATIENCE).not_done:
        read = max(source.progress for source in dataset.sources)
        slot.progress(min(read * 0.8, 0.8), "Reading the file" if read < 1 else "Counting")
    slot.empty()
    study = work.result()
    if visit.upload and visit.source != visit.last_read:
        visit.uploads, visit.last_read = {visit.source: dataset}, visit.source
    return study
