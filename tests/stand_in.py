"""Injects faults between taiyaku and a real server, to which it relays under Elasticsearch's headers."""

import json
import os
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3

from taiyaku.indexer.engines.cluster.access import authorisation

ELASTIC = {
    "name": "stand-in",
    "cluster_name": "test",
    "version": {"number": "9.1.0"},
    "tagline": "You Know, for Search",
}


class StandIn(ThreadingHTTPServer):
    """`fault(path, status, answer)` may return another status and answer, or "hang up"."""

    def __init__(self, upstream=None, certificate=None):
        super().__init__(("127.0.0.1", 0), Relay)
        self.upstream, self.fault, self.requests = upstream, None, []
        self.upstream_headers = authorisation([upstream]) if upstream else {}
        self.pool = urllib3.PoolManager(maxsize=8, ca_certs=os.environ.get("TAIYAKU_CA_FILE"))
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        if certificate:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            certificate.configure_cert(context)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass


class Relay(BaseHTTPRequestHandler):
    def relay(self):
        server, body = self.server, self.rfile.read(int(self.headers.get("content-length", 0)))
        server.requests.append((self.path, self.headers, body))
        status, answer = 200, ELASTIC
        if self.path != "/" and server.upstream:
            kind = "application/x-ndjson" if "ndjson" in self.headers.get("content-type", "") else "application/json"
            reply = server.pool.request(
                self.command,
                server.upstream + self.path,
                body=body or None,
                headers={"content-type": kind, **server.upstream_headers},
            )
            status, answer = reply.status, json.loads(reply.data)
        outcome = (server.fault and server.fault(self.path, status, answer)) or (status, answer)
        if outcome == "hang up":
            return
        content = json.dumps(outcome[1]).encode()
        self.send_response(outcome[0])
        self.send_header("X-Elastic-Product", "Elasticsearch")
        compatible = "compatible-with" in self.headers.get("accept", "")
        self.send_header(
            "Content-Type", "application/vnd.elasticsearch+json;compatible-with=8" if compatible else "application/json"
        )
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass
