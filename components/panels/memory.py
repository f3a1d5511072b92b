"""Gives an upload's memory back once it is replaced or its tab closes, which Streamlit alone does not."""

import asyncio
import contextlib
import ctypes
import gc
import sys
import time
from collections.abc import Container
from dataclasses import replace
from typing import Any

import pyarrow as pa
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

GRACE_SECONDS = 20
"""Long enough for a tab to reconnect after a blip in the network."""
_CHECK_SECONDS = 2

_watched: dict[str, tuple[float, Any]] = {}
"""For each session with an upload: when it was last connected, and its state."""
_dropped = False


def adopt_uploads() -> None:
    """Drop Streamlit's own hold on this session's files, and watch for its tab to close."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)
        _watched[context.session_id] = time.monotonic(), context.session_state


def forget_past_widgets() -> None:
    """Call at the end of a run."""
    context = get_script_run_ctx()
    if context and context.session_id in _watched:
        with contextlib.suppress(AttributeError):
            _drop_callbacks(context.session_state, context.shared.widget_ids_this_run)


def _drop_callbacks(state: Any, keep: Container[str] = ()) -> None:
    """Streamlit keeps the callback of every widget that it has ever shown, and so the data behind it.

    It has no public way to drop them. A browser test fails if this one stops working.
    """
    global _dropped
    widgets = state._state._new_widget_state.widget_metadata
    for key, widget in list(widgets.items()):
        if key not in keep and (widget.callback or widget.callbacks):
            widgets[key], _dropped = replace(widget, callback=None, callbacks=None), True


async def release_closed_sessions() -> None:
    global _dropped
    while True:
        await asyncio.sleep(_CHECK_SECONDS)
        _close_abandoned(runtime.get_instance(), time.monotonic())
        if _dropped:
            _dropped = False
            _return_to_system()


def _close_abandoned(server: runtime.Runtime, now: float) -> None:
    global _dropped
    for session, (seen, state) in list(_watched.items()):
        if server.is_active_session(session):
            _watched[session] = now, state
        elif now - seen > GRACE_SECONDS:
            del _watched[session]
            server.close_session(session)
            # Streamlit's main loop holds on to the last session that it served, even once closed.
            with contextlib.suppress(AttributeError):
                _drop_callbacks(state)
                state._state.clear()
            _dropped = True


def _return_to_system() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # only glibc holds on to freed memory, and has this
            ctypes.CDLL(None).malloc_trim(0)
