"""Keeps other sites away from the dashboard, and the dashboard away from other sites."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"
_REFUSAL = "Cutline does not answer to this name. Start it with --allow-host NAME to use it."


def _host_in(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


class Guard:
    """Refuses a foreign Host, as in DNS rebinding, and any request from another site's page."""

    def __init__(self, app: ASGIApp, names: Collection[str], any_address: bool = False) -> None:
        self.app, self.any_address = app, any_address
        self.names = {name.lower() for name in names}

    def _is_ours(self, host: str) -> bool:
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            return host == "localhost" or host in self.names
        return address.is_loopback or self.any_address or host in self.names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        same_site = origin is None or origin.partition("://")[2] == host or _host_in(origin) in self.names
        if not self._is_ours(_host_in(f"//{host}")) or not same_site:
            if scope["type"] == "websocket":
                await send({"type": "websocket.close", "code": 1008})
            else:
                await PlainTextResponse(_REFUSAL, 403 if not same_site else 400)(scope, receive, send)
            return
        if scope["type"] == "websocket":
            # Given an origin that it does not know, Streamlit asks the internet for this machine's address.
            scope = {**scope, "headers": [pair for pair in scope["headers"] if pair[0] != b"origin"]}

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _POLICY
            await send(message)

        await self.app(scope, receive, send_with_policy)
