"""Serves the page on 127.0.0.1, and admits only bounded, prompt requests that the page made."""

import asyncio
import errno
import mimetypes
import socket
from collections.abc import Callable
from types import FrameType

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import InternalFault, LevelError
from chainproof.solver.core.budget import Budget
from .file_routes import MOST_FILE_BYTES, Opening, file_routes
from .playable import STATIC
from .solver_routes import Solves, solver_routes
from .wording import describe_error

_ADDRESS = "127.0.0.1"
# What opens must save, and a save sends the file and its edited levels, which are wordier.
_REQUEST_PER_FILE = 8
_SECONDS_TO_SEND = 10
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, budget: Budget) -> None:
        super().__init__(config)
        self._budget = budget

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._budget.cancel()  # Or shutting down would wait for the solves.
        super().handle_exit(sig, frame)


def serve_page(
    opening: Opening, port: int, budget: Budget, on_ready: Callable[[str], None]
) -> None:
    """Serve until a signal ends it. Port 0 is any free one; `on_ready` is told the address."""
    most_bytes = _REQUEST_PER_FILE * max(MOST_FILE_BYTES, opening.size)
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        config = uvicorn.Config(
            Guard(build_app(Solves(budget), opening), port, most_bytes),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=3,
        )
        on_ready(f"http://{_ADDRESS}:{port}/")
        _Server(config, budget).run([listener])


def build_app(solves: Solves, opening: Opening) -> FastAPI:
    """The page and its routes, which are private to it."""
    app = FastAPI(openapi_url=None)
    app.include_router(file_routes(opening), prefix="/api")
    app.include_router(solver_routes(solves), prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain.
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    for kind in (LevelError, InternalFault, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    return app


def _explain(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, InternalFault):
        return JSONResponse(describe_error(LevelError(error.cause)), 500)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        detail = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        error = LevelError(Cause("bad-request", detail=detail))
    assert isinstance(error, LevelError)
    return JSONResponse(describe_error(error), 422)


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_ADDRESS, port))
    except OSError as error:
        code = "port-in-use" if error.errno == errno.EADDRINUSE else "port-barred"
        raise LevelError(Cause(code, port=port, detail=error.strerror)) from None
    # Connections inherit this. Without it each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Refusal(Exception):
    def __init__(self, status: int, cause: Cause) -> None:
        self.response = JSONResponse(describe_error(LevelError(cause)), status)


class Guard:
    def __init__(self, app: ASGIApp, port: int, most_bytes: int) -> None:
        self._app, self._most_bytes = app, most_bytes
        suffixes = (f":{port}", "") if port == 80 else (f":{port}",)
        self._hosts = {name + suffix for name in ("127.0.0.1", "localhost") for suffix in suffixes}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            self._check_sender(Headers(scope=scope), scope["path"])
            body = await _body(receive, self._most_bytes)
            unread: list[Message] = [{"type": "http.request", "body": body}]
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
            raise _Refusal(403, Cause("foreign-host"))
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        is_link = path == "/" and headers.get("sec-fetch-mode") == "navigate"
        if headers.get("origin") not in (None, f"http://{host}") or (is_foreign and not is_link):
            raise _Refusal(403, Cause("foreign-page"))


async def _body(receive: Receive, most_bytes: int) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS_TO_SEND):
            while True:
                message = await receive()
                body += message.get("body", b"")
                if len(body) > most_bytes:
                    raise _Refusal(413, Cause("request-too-large", limit=most_bytes))
                if message["type"] != "http.request":
                    raise _Refusal(400, Cause("request-cut-short"))
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        raise _Refusal(408, Cause("request-too-slow")) from None
