"""The API as an HTTP server."""

import gc
import socket
import sys
import threading
from collections.abc import Callable

import uvicorn

from bayesd.errors import SetupError
from bayesd.platform.services import Services
from bayesd_api.app import create_app


class ApiServer(uvicorn.Server):
    def __init__(self, services: Services, workers_ready: Callable[[], bool] = lambda: True) -> None:
        self._app = create_app(services, workers_ready)
        self.listening = threading.Event()
        super().__init__(
            uvicorn.Config(
                self._app,
                ws="none",
                lifespan="on",
                log_config=None,
                access_log=False,
                server_header=False,
                timeout_keep_alive=75,
                timeout_graceful_shutdown=2,
            )
        )

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        gc.freeze()  # a full collection over the imported modules would stall every request for 0.1 s
        sys.setswitchinterval(0.001)  # an analysis in a thread must hand the interpreter back soon
        self.listening.set()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.state.events.close()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that a clash shows before anything slow. Port 0 takes any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise SetupError(
            "cannot_listen",
            f"Could not listen on {host}:{port}: {(error.strerror or '').partition(' (')[0]}.",
            hint="Choose another with --host or --port.",
        ) from error


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
