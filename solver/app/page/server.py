"""Serves the page on 127.0.0.1."""

import errno
import socket
from collections.abc import Callable, Sequence
from types import FrameType

import uvicorn

from chainproof.puzzles.causes import Cause
from chainproof.puzzles.errors import SetupError
from chainproof.puzzles.level import Level
from chainproof.solver.core.budget import Budget
from .routes import Solves, build_app

_ADDRESS = "127.0.0.1"


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, budget: Budget) -> None:
        super().__init__(config)
        self._budget = budget

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._budget.cancel()  # Or shutting down would wait for the solves.
        super().handle_exit(sig, frame)


def serve_page(
    opening: Sequence[Level], port: int, budget: Budget, on_ready: Callable[[str], None]
) -> None:
    """Serve until a signal ends it. Port 0 is any free one; `on_ready` is told the address."""
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        config = uvicorn.Config(
            build_app(port, Solves(budget), opening),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=3,
        )
        on_ready(f"http://{_ADDRESS}:{port}/")
        _Server(config, budget).run([listener])


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_ADDRESS, port))
    except OSError as error:
        code = "port-in-use" if error.errno == errno.EADDRINUSE else "port-barred"
        raise SetupError(Cause(code, port=port, detail=error.strerror)) from None
    # Connections inherit this. Without it each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
