"""What the review page asks of its server.

The page loads a table's mined rows once, without their long columns, and from then on only what decisions change.
"""

from functools import lru_cache
from threading import Lock

import msgspec
from flask import Blueprint, Response, request

from taiyaku.indexer.errors import TaiyakuError
from taiyaku.indexer.text.documents import Language
from taiyaku.miner.decisions.drafting import Request
from taiyaku.miner.decisions.reviewed_table import Overlay
from taiyaku.miner.reviewing.evidence import Evidence
from taiyaku.miner.reviewing.history import describe, past_actions
from taiyaku.miner.reviewing.store import ReviewStore, Saved
from taiyaku.miner.runner.report import LONG_COLUMNS, render_page
from taiyaku.miner.workspace.folder import Workspace

MAX_HISTORY = 50
MAX_LINES = 20  # Of one action, in an answer.


class _Decide(msgspec.Struct):
    tab: str
    requests: list[Request]


class _Undo(msgspec.Struct):
    tab: str
    number: int | None = None  # By default, the tab's own last action.


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def _outcome(saved: Saved) -> Response:
    changes = [change for action in saved.actions for change in action.changes]
    conflicts = list(saved.conflicts.values())
    entries = list(dict.fromkeys(change.entry for change in changes))
    return _json({"changes": describe(changes)[:MAX_LINES], "conflicts": conflicts, "entries": entries[:MAX_LINES]})


def routes(store: ReviewStore) -> Blueprint:
    blueprint = Blueprint("review", __name__)
    turn = Lock()
    sent: dict[tuple[str, str], tuple[str, Overlay]] = {}  # What each tab last had of each table.

    @lru_cache(maxsize=1)
    def evidence_at(version: str) -> Evidence:
        return Evidence(Workspace.open(store.folder))

    def evidence() -> Evidence:
        return evidence_at(store.version("terms.tsv"))

    def language() -> Language:
        return "ja" if request.args["language"] == "ja" else "en"

    @blueprint.errorhandler(TaiyakuError)
    @blueprint.errorhandler(msgspec.DecodeError)
    def explain(error: Exception) -> Response:
        return _json({"error": str(error)}, 400)

    @blueprint.get("/")
    def page() -> str:
        return render_page(Workspace.open(store.folder), "review")

    @blueprint.get("/tabs")
    def tabs() -> Response:
        with turn:
            return _json({name: len(store.rows(name)) for name in store.names()})

    @blueprint.get("/table")
    def table() -> Response:
        with turn:
            version, mined = store.version(request.args["table"]), store.table(request.args["table"]).mined
        header = [column for column in (mined[0] if mined else ()) if column not in LONG_COLUMNS]
        lines = ["\t".join(header), *("\t".join([row[column] for column in header]) for row in mined), ""]
        return _json({"version": version, "text": "\n".join(lines)})

    @blueprint.get("/details")
    def details() -> Response:
        with turn:
            mined = store.table(request.args["table"]).mined
        return _json([mined[place] if 0 <= place < len(mined) else {} for place in request.args.getlist("place", int)])

    @blueprint.get("/changes")
    def changes() -> Response:
        name, tab = request.args["table"], request.args["tab"]
        with turn:
            overlay, version = store.overlay(name), store.version(name)
            state = f"{version} {store.ledger(name).revision}"
            had, before = sent.get((tab, name), (None, {}))
            is_whole = had != request.args.get("state")
            sent[tab, name] = state, overlay
        changed = [(slot, row) for slot, row in overlay.items() if is_whole or before.get(slot, {}) != row]
        gone = [slot for slot in before if slot not in overlay]
        return _json({"version": version, "state": state, "isWhole": is_whole, "changed": changed, "gone": gone})

    @blueprint.post("/decide")
    def decide() -> Response:
        asked = msgspec.json.decode(request.get_data(), type=_Decide)
        with turn:
            return _outcome(store.decide(asked.requests, asked.tab))

    @blueprint.post("/undo")
    def undo() -> Response:
        asked = msgspec.json.decode(request.get_data(), type=_Undo)
        with turn:
            number = asked.number or store.last_of(asked.tab)
            return _outcome(Saved([], [], 0, {}) if number is None else store.undo(number, asked.tab))

    @blueprint.get("/history")
    def history() -> Response:
        with turn:
            return _json(past_actions(store.log, MAX_HISTORY, request.args.get("entry")))

    @blueprint.get("/document")
    def document() -> Response:
        with turn:
            return _json(evidence().document(language(), request.args["id"]))

    @blueprint.get("/concordance")
    def concordance() -> Response:
        skip = max(request.args.get("skip", 0, int), 0)
        with turn:
            total, lines = evidence().concordance(language(), request.args.getlist("term"), skip)
        return _json({"total": total, "lines": [line._asdict() for line in lines]})

    return blueprint
