"""Admits only small, prompt requests that the page itself made."""

import asyncio

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 2**20
_SECONDS_TO_SEND = 10
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class _Refusal(Exception):
    def __init__(self, status: int, cause: str) -> None:
        self.response = JSONResponse({"error": cause}, status)


class Guard:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        suffixes = (f":{port}", "") if port == 80 else (f":{port}",)
        self._hosts = {name + suffix for name in ("127.0.0.1", "localhost") for suffix in suffixes}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            self._check_sender(Headers(scope=scope), scope["path"])
            unread: list[Message] = [{"type": "http.request", "body": await _body(receive)}]
        except _Refusal as refusal:
            await refusal.response(scope, receive, send_with_headers)
            return

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, receive_again, send_with_headers)

    def _check_sender(self, headers: Headers, path: str) -> None:
        # Another Host is how a site reaches this port by pointing its own name at 127.0.0.1.
        host = headers.get("host", "").lower()
        if host not in self._hosts:
            raise _Refusal(403, "this server answers only to 127.0.0.1 and localhost")
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        is_link = path == "/" and headers.get("sec-fetch-mode") == "navigate"
        if headers.get("origin") not in (None, f"http://{host}") or (is_foreign and not is_link):
            raise _Refusal(403, "this server answers only to its own page")


async def _body(receive: Receive) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS_TO_SEND):
            while True:
                message = await receive()
                body += message.get("body", b"")
                if len(body) > MOST_BYTES:
                    raise _Refusal(413, "this is over the page's 1 MiB. Use the command line.")
                if message["type"] != "http.request":
                    raise _Refusal(400, "the request was cut short")
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        raise _Refusal(408, "the request took too long to arrive") from None
