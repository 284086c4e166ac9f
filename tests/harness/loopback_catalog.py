"""A REST catalog's metrics endpoint on loopback, which keeps what it is sent."""

import json
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, body=None):
        text = b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    def do_GET(self):
        self.answer(*self.server.get(self.path))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.posted.append((self.path, self.headers["Authorization"], body))
        self.answer(self.server.status)

    def log_message(self, *_):
        pass


@contextmanager
def loopback_catalog(status=204, get=lambda path: (200, {"defaults": {}, "overrides": {}})):
    """Its `posted` has the path, the authorization and the report of each request."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posted, server.status, server.get = [], status, get
        server.uri = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.shutdown()
