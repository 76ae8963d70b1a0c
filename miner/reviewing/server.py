"""The review page's server. It answers only to its own page, under an address that nobody can guess."""

import logging
import secrets
import socket
from contextlib import suppress
from threading import Thread
from types import TracebackType
from typing import Self

from flask import Flask, Response, abort, redirect, request
from werkzeug import Response as BaseResponse
from werkzeug.serving import make_server

from taiyaku.indexer.errors import InputError, WorkspaceBusy, WorkspaceError
from taiyaku.miner.reviewing.routes import routes
from taiyaku.miner.reviewing.store import ReviewStore
from taiyaku.miner.workspace.folder import DEFAULT, Location
from taiyaku.miner.workspace.options import given

HOST = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
MAX_REQUEST = 1 << 20  # Bytes.
HEADERS = {
    "Cache-Control": "no-store",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class Review:
    """A running review page, at `url`. Use it in a `with` block, or call `close`."""

    def __init__(self, store: ReviewStore, port: int, host: str) -> None:
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        try:
            listener = socket.create_server((host, port))
        except OSError as error:
            raise InputError(f"{host}:{port} cannot be used ({error.strerror}); choose another --port") from None
        token = secrets.token_urlsafe(18)
        self._tickets: set[str] = set()
        with listener:
            application = _application(store, token, self._tickets, host)
            self._server = make_server(host, port, application, threaded=True, fd=listener.fileno())
            self._root = f"http://{HOST if host == EVERYWHERE else host}:{listener.getsockname()[1]}"
        self.url = f"{self._root}/{token}/"
        self._thread = Thread(target=self._server.serve_forever, args=(0.1,), daemon=True)
        self._thread.start()

    def one_time_url(self) -> str:
        """To start a browser with: other accounts can read its command line, but this leads to `url` only once."""
        self._tickets.add(ticket := secrets.token_urlsafe(18))
        return f"{self._root}/open/{ticket}"

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(0.5)  # Windows would not deliver Ctrl-C to an endless wait.

    def close(self) -> None:
        self._server.shutdown()
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()


def review(*, workspace: Location = DEFAULT, port: int = 0, host: str = HOST, name: str | None = None) -> Review:
    """Starts the page in the background, by default on any free port. Decisions are logged under `name`."""
    given(port=port)
    store = ReviewStore(workspace, name)
    if not (names := store.names()):
        raise WorkspaceError(
            f"{store.folder} has nothing to review yet. Start with `taiyaku run` or `taiyaku keywords`"
        )
    with suppress(WorkspaceBusy):  # The page picks up the other command's results as they arrive.
        store.refresh(names)
    return Review(store, port, host)


def _application(store: ReviewStore, token: str, tickets: set[str], host: str) -> Flask:
    application = Flask(__name__, static_folder=None)
    application.register_blueprint(routes(store), url_prefix=f"/{token}")
    # Checking the host's name stops another site from reaching this port under a name of its own.
    application.config.update(TRUSTED_HOSTS=[HOST, "localhost", host], MAX_CONTENT_LENGTH=MAX_REQUEST)

    @application.before_request
    def refuse_other_sites() -> None:
        is_own = request.headers.get("Origin", own := f"http://{request.host}") == own
        if request.method != "GET" and not (is_own and request.is_json):
            abort(403)

    @application.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @application.get("/open/<ticket>")
    def enter(ticket: str) -> BaseResponse:
        try:
            tickets.remove(ticket)
        except KeyError:
            abort(404)
        return redirect(f"/{token}/")

    @application.errorhandler(404)
    def explain(_: Exception) -> tuple[str, int]:
        return "Open the address that `taiyaku review` printed. It is new each time.", 404

    return application
