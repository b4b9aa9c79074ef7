"""A receiver of webhooks, on loopback."""

import contextlib
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextlib.contextmanager
def receiving_webhooks():
    """Answers with the statuses in `.answers`, then with 200, after `.delay()` and with `.headers`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.received.put(
                (self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])))
            )
            server.delay()
            self.send_response(server.answers.pop(0) if server.answers else 200)
            self.send_header("Location", "/elsewhere")
            for header in server.headers.items():
                self.send_header(*header)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.received, server.headers, server.delay = [], queue.Queue(), {}, lambda: None
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()
