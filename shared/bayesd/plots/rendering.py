"""Turns Vega-Lite into SVG and PNG, in a process of its own.

vl-convert holds Python's global lock for as long as it draws, which would stall every other request.
"""

import functools
import json
import sys
import threading
import time
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, Literal

from bayesd.cost import expect
from bayesd.errors import LimitError
from bayesd.toolchain.processes import Child, start_child, stop_child

PlotFormat = Literal["svg", "png", "json"]
MEDIA_TYPES: dict[PlotFormat, str] = {"svg": "image/svg+xml", "png": "image/png", "json": "application/json"}
MAX_SECONDS = 60
PNG_SCALE = 2

_CHARACTERS_A_SECOND = 1_000_000
_USUAL_WIDTH = 1000


def render(spec: dict[str, Any], plot_format: PlotFormat, width: int | None = None) -> bytes:
    """Blocks until the plot is drawn. `width` is what it was laid out for."""
    text = json.dumps(spec, allow_nan=False, separators=(",", ":"))
    if plot_format == "json":
        return text.encode()
    area = max(1, (width or 0) / _USUAL_WIDTH) ** 2 if plot_format == "png" else 1
    expect(area * len(text) / _CHARACTERS_A_SECOND)
    return _drawn(text, plot_format)


class _Renderer:
    """Starts with the first plot, and again after a failure. It ends with this process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[Child, Connection] | None = None

    def draw(self, text: str, plot_format: PlotFormat) -> bytes:
        with self._lock:
            if self._running and self._running[0].poll() is not None:
                self._stop()
            self._running = self._running or _start()
            try:
                answer = _ask(*self._running, text, plot_format)
            except BaseException:
                self._stop()
                raise
        if isinstance(answer, str):
            raise RuntimeError(f"Vega could not draw the plot: {answer}")
        return answer

    def _stop(self) -> None:
        if self._running:
            child, connection = self._running
            connection.close()
            stop_child(child)
        self._running = None


_drawn = functools.lru_cache(maxsize=32)(_Renderer().draw)


def _start() -> tuple[Child, Connection]:
    ours, theirs = Pipe()
    with theirs:
        command = [sys.executable, "-P", "-m", __name__, str(theirs.fileno())]
        return start_child(command, pass_fds=[theirs.fileno()]), ours


def _ask(child: Child, connection: Connection, text: str, plot_format: PlotFormat) -> bytes | str:
    connection.send((text, plot_format))
    deadline = time.monotonic() + MAX_SECONDS
    # The child's watcher holds the connection too, so a crash does not close it.
    while not connection.poll(min(0.2, MAX_SECONDS)):
        if child.poll() is not None:
            return f"its process ended with status {child.returncode}"
        if time.monotonic() > deadline:
            raise LimitError(
                "plot_too_slow",
                f"Drawing the plot took more than {MAX_SECONDS} seconds.",
                hint="Ask for fewer panels or lines, or for format=json and draw it yourself.",
            )
    answer: bytes | str = connection.recv()
    return answer


def _serve(connection: Connection) -> None:
    import vl_convert

    while True:
        try:
            text, plot_format = connection.recv()
        except EOFError:
            return
        try:
            svg = vl_convert.vegalite_to_svg(text, allowed_base_urls=[])
            connection.send(svg.encode() if plot_format == "svg" else vl_convert.svg_to_png(svg, PNG_SCALE))
        except ValueError as error:
            connection.send(str(error))


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
