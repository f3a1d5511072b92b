"""Gives an upload's memory back soon after its tab closes, which Streamlit alone does not."""

import asyncio
import contextlib
import ctypes
import gc
import sys
import time

import pyarrow as pa
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

GRACE_SECONDS = 20
"""Long enough for a tab to reconnect after a blip in the network."""
_CHECK_SECONDS = 2

_last_seen: dict[str, float] = {}
_dropped = False


def watch_this_session() -> None:
    """Called with each upload, which may also have replaced an earlier one."""
    global _dropped
    if context := get_script_run_ctx():
        _last_seen[context.session_id] = time.monotonic()
    _dropped = True


async def release_closed_sessions() -> None:
    global _dropped
    while True:
        await asyncio.sleep(_CHECK_SECONDS)
        if _dropped:
            _dropped = False
            _return_to_system()
        server, now = runtime.get_instance(), time.monotonic()
        for session, seen in list(_last_seen.items()):
            if server.is_active_session(session):
                _last_seen[session] = now
            elif now - seen > GRACE_SECONDS:
                server.close_session(session)
                del _last_seen[session]
                _dropped = True


def _return_to_system() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # only glibc holds on to freed memory, and has this
            ctypes.CDLL(None).malloc_trim(0)


def forget_uploads() -> None:
    """Streamlit keeps the files of an uploader that is gone until the session ends."""
    global _dropped
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)
    _dropped = True
