"""The review page's server. It answers on loopback, and only to its own page."""

import logging
import socket
from contextlib import suppress
from functools import lru_cache
from threading import Lock, Thread
from types import TracebackType
from typing import Self

import msgspec
from flask import Flask, Response, abort, request
from werkzeug.serving import make_server

from taiyaku.indexer.errors import InputError, TaiyakuError, WorkspaceBusy, WorkspaceError
from taiyaku.indexer.readers.dates import iso
from taiyaku.indexer.text.corpus import BODY, TITLE, Corpus
from taiyaku.miner.reviewing.filters import NEWNESS, STATUSES, Filters, categories_in
from taiyaku.miner.reviewing.store import Change, ReviewStore
from taiyaku.miner.runner.report import render_page
from taiyaku.miner.workspace.decisions import Decision
from taiyaku.miner.workspace.folder import DEFAULT, Location, Workspace
from taiyaku.miner.workspace.options import given, one_of

HOST = "127.0.0.1"
MAX_REQUEST = 1 << 20  # Bytes.
MAX_ROWS = 20_000  # In one answer.
HEADERS = {"Cache-Control": "no-store", "X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff"}


class Review:
    """A running review page, at `url`. Use it in a `with` block, or call `close`."""

    def __init__(self, store: ReviewStore, port: int) -> None:
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        try:
            listener = socket.create_server((HOST, port))
        except OSError as error:
            raise InputError(f"port {port} cannot be used ({error.strerror}); choose another --port") from None
        with listener:
            self._server = make_server(HOST, port, _application(store), threaded=True, fd=listener.fileno())
            self.url = f"http://{HOST}:{listener.getsockname()[1]}/"
        self._thread = Thread(target=self._server.serve_forever, args=(0.1,), daemon=True)
        self._thread.start()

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


def review(*, workspace: Location = DEFAULT, port: int = 0) -> Review:
    """Starts the page in the background, by default on any free port."""
    given(port=port)
    store = ReviewStore(workspace)
    if not (names := store.names()):
        raise WorkspaceError(
            f"{store.folder} has nothing to review yet. Start with `taiyaku run` or `taiyaku keywords`"
        )
    with suppress(WorkspaceBusy):  # The page picks up the other command's results as they arrive.
        store.refresh(names)
    return Review(store, port)


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def _application(store: ReviewStore) -> Flask:
    application = Flask(__name__, static_folder=None)
    turn = Lock()
    # Checking the host's name stops another site from reaching this port under a name of its own.
    application.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=MAX_REQUEST)

    @application.before_request
    def refuse_other_sites() -> None:
        is_own = request.headers.get("Origin", own := f"http://{request.host}") == own
        if request.method != "GET" and not (is_own and request.is_json):
            abort(403)

    @application.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @application.errorhandler(TaiyakuError)
    @application.errorhandler(msgspec.DecodeError)
    def explain(error: Exception) -> Response:
        return _json({"error": str(error)}, 400)

    @application.get("/")
    def page() -> str:
        return render_page(Workspace.open(store.folder), "review")

    @application.get("/tabs")
    def tabs() -> Response:
        with turn:
            return _json({name: len(store.rows(name)) for name in store.names()})

    @application.get("/options")
    def options() -> Response:
        with turn:
            rows = store.rows(request.args["table"])
        kinds = {row.get("kind") or "" for row in rows} - {""}
        return _json(
            {"kind": sorted(kinds), "category": sorted(categories_in(row.get("categories", "") for row in rows))}
        )

    @application.get("/rows")
    def rows() -> Response:
        filters = msgspec.convert(request.args.to_dict(), Filters, strict=False)
        one_of("newness", filters.newness, NEWNESS)
        one_of("status", filters.status, STATUSES)
        first, last = (max(request.args.get(name, 0, int), 0) for name in ("first", "last"))
        with turn:
            everything = store.rows(request.args["table"])
            found = filters.apply(everything)
            return _json({"size": len(everything), "total": len(found), "rows": found[first:last][:MAX_ROWS]})

    @application.post("/decide")
    def decide() -> Response:
        change = msgspec.json.decode(request.get_data(), type=Change)
        with turn:
            made, undo = store.decide([change])
            table = store.table(change.table)
            return _json({"row": table.marked(made[-1], table.evidence(made[-1])), "undo": undo})

    @application.post("/undo")
    def undo() -> Response:
        with turn:
            store.record(msgspec.json.decode(request.get_data(), type=list[Decision]))
        return _json({})

    @application.get("/document")
    def document() -> Response:
        workspace = Workspace.open(store.folder)
        for source in workspace.manifest.sources:
            if source.language == request.args["language"]:
                corpus = _corpus(workspace.sources / source.key)
                if (number := corpus.numbers.get(request.args["id"])) is not None:
                    details = [iso(corpus.catalogue.days[number]), *corpus.catalogue.categories[number]]
                    texts = {"title": corpus.passage(number, TITLE), "text": corpus.passage(number, BODY)}
                    return _json(texts | {"details": details})
        return _json({"title": "", "text": "This document is not in the workspace.", "details": []})

    return application


_corpus = lru_cache(maxsize=8)(Corpus.load)
