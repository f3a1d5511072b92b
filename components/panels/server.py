"""Starting the dashboard's server, private unless told otherwise."""

import asyncio
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.types import ASGIApp

from cutline.components.panels import datasets, label_desk
from cutline.components.panels.dashboard import dashboard
from cutline.components.panels.guard import Guard
from cutline.components.panels.session import PRELOADED, FileState
from cutline.components.panels.shelf import keep_tidy
from cutline.components.tuner.assets import packed_plotly
from cutline.loading.limits import MAX_UPLOAD_MB
from cutline.loading.notes import UnsureError
from cutline.loading.options import Options
from cutline.loading.tables.source import Source
from cutline.metrics.errors import InputError

SETTINGS: dict[str, Any] = {
    "server.address": "127.0.0.1",
    "server.fileWatcherType": "none",
    "server.maxUploadSize": MAX_UPLOAD_MB,
    "server.showEmailPrompt": False,
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "logger.hideWelcomeMessage": True,
    "theme.baseFontSize": 15,
    "theme.light.primaryColor": "#8442a3",
    "theme.dark.primaryColor": "#bb82d4",
}
_EVERY_INTERFACE = ("0.0.0.0", "::")


def server_options(names: Sequence[str] = ()) -> dict[str, Any]:
    """Arguments for `st.App`."""
    return {"middleware": [Middleware(_guarded, names)], "lifespan": _lifespan}


def _guarded(app: ASGIApp, names: Sequence[str]) -> Guard:
    """Called once Streamlit has its settings. CUTLINE_ALLOWED_HOSTS adds names, separated by commas."""
    address = st.get_option("server.address") or ""
    st.secrets.load_if_toml_exists()  # puts them in the environment, which Streamlit does only later
    allowed = [*names, *os.environ.get("CUTLINE_ALLOWED_HOSTS", "").replace(",", " ").split()]
    shared = address in _EVERY_INTERFACE
    if shared:
        allowed += [socket.gethostname(), f"{socket.gethostname()}.local"]
    elif address not in ("127.0.0.1", "localhost", "::1", ""):
        allowed.append(address)
    return Guard(app, allowed, any_address=shared)


@asynccontextmanager
async def _lifespan(_: st.App) -> AsyncIterator[None]:
    address, port = st.get_option("server.address") or "localhost", st.get_option("server.port")
    host = "localhost" if address in _EVERY_INTERFACE else f"[{address}]" if ":" in address else address
    url = f"http://{host}:{port}/{st.get_option('server.baseUrlPath').strip('/')}"
    print(f"Cutline is at {url} (Ctrl+C stops it).", file=sys.stderr)
    if address in _EVERY_INTERFACE:
        print(
            f"Anyone who can reach this machine can open http://{socket.gethostname()}:{port}/.",
            file=sys.stderr,
        )
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    threading.Thread(target=_warm_up, daemon=True).start()
    tidying = asyncio.create_task(keep_tidy())
    yield
    tidying.cancel()


def _warm_up() -> None:
    """Pay for the slow imports while the browser is still opening."""
    packed_plotly()
    for module in ("scipy.stats", "clevercsv"):
        import_module(module)


def serve(
    sources: Sequence[Source],
    options: Options,
    host: str,
    port: int | None,
    names: Sequence[str],
    *,
    open_browser: bool,
) -> None:
    if port is not None and not 0 <= port < 2**16:
        raise InputError("The port must be a number from 0 to 65535.")
    if sources:
        datasets.preloaded = datasets.Dataset(sources, options)
        try:
            datasets.preloaded.study(options)
        except InputError as error:
            if label_desk.is_implied(FileState(PRELOADED)):
                print("The file has no labels. The dashboard will ask for a few.", file=sys.stderr)
            elif not isinstance(error, UnsureError):  # the pickers can settle a doubt
                raise
            else:
                print(*(doubt.text for doubt in error.doubts), sep="\n", file=sys.stderr)
    config = SETTINGS | {"server.address": host} | ({} if port is None else {"server.port": port})
    try:
        st.App(dashboard, **server_options(names)).run(
            config=config | ({} if open_browser else {"server.headless": True})
        )
    except SystemExit as stop:
        if stop.code:  # Streamlit has said why
            raise InputError("The dashboard could not start. Pick another --port.") from None
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}: {error.strerror}. Pick another --host or --port."
        ) from None
