"""Requests to a cluster through its official client. Each ends in a whole answer, a retry or an error."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec
from elastic_transport import TlsError, TransportError
from elasticsearch import ApiError, Elasticsearch, UnsupportedProductError

from taiyaku.indexer.engines.cluster.access import authorisation, ca_certificates, redacted
from taiyaku.indexer.errors import EngineError

Json = Any
Send = Callable[[str, str, dict[str, str], dict[str, str], Json], Json]

PAUSES = (0.25, 0.5, 1, 2, 4, 8, 16)  # Seconds before each retry: long enough for a replica to take over.
TIMEOUT = 120
PASSING = {408, 429, 502, 503, 504}
ADVICE = {
    401: "Set TAIYAKU_API_KEY, or TAIYAKU_USERNAME and TAIYAKU_PASSWORD",
    403: "The account needs the cluster privilege `monitor`, and `all` on indices that start with the prefix",
}
ELASTIC_CLAUSES = "Elasticsearch derives its limit on clauses from each node's heap and search threads; raise the heap"
OPENSEARCH_CLAUSES = "Raise indices.query.bool.max_clause_count to its default of 1,024 or more"

for _library in ("elastic_transport", "opensearch"):  # They log every failure that is retried here.
    logging.getLogger(_library).addHandler(logging.NullHandler())


class Refusal(Exception):
    """One failed attempt. A status of 0 means that no answer came."""

    def __init__(self, status: int, cause: object) -> None:
        super().__init__(cause)
        self.status = status

    @property
    def may_pass(self) -> bool:
        return self.status == 0 or self.status in PASSING


class Connection:
    def __init__(self, urls: list[str], ca_file: str | None = None) -> None:
        self._name = ", ".join(urls)
        self._headers = authorisation(urls)
        self._options: dict[str, Any] = {"max_retries": len(urls) - 1}  # One try a node; the waiting is done here.
        if (certificates := ca_certificates(ca_file)) and urls[0].startswith("https"):
            self._options["ca_certs"] = certificates
        self._elastic = Elasticsearch(urls, headers=self._headers, request_timeout=TIMEOUT, **self._options)
        self._send: Send = self._send_unchecked
        self._is_opensearch = False
        root = self.request("GET", "/", patience=3)
        version = root.get("version") if isinstance(root, dict) else None
        if not isinstance(version, dict) or "cluster_name" not in root:
            raise EngineError(f"{self._name} is not Elasticsearch or OpenSearch")
        self.is_serverless = version.get("build_flavor") == "serverless"
        self._is_opensearch = version.get("distribution") == "opensearch"
        if self._is_opensearch:
            self._send = self._opensearch(urls)
        elif int(version["number"].split(".")[0]) < 8:
            raise EngineError(f"{self._name} runs Elasticsearch {version['number']}; taiyaku needs 8 or 9")
        else:
            self._send = self._send_elastic

    def request(
        self, method: str, path: str, body: Json = None, *, patience: int | None = None, **parameters: str
    ) -> Json:
        """A body of bytes is newline-delimited JSON. Every request that taiyaku makes is safe to repeat."""
        headers = {"accept": "application/json"}
        if body is not None:
            headers["content-type"] = "application/x-ndjson" if isinstance(body, bytes) else "application/json"
        for is_last in _attempts(patience):
            try:
                answer = self._send(method, path, parameters, headers, body)
                if partial := incomplete(answer):
                    raise partial
                break
            except Refusal as refusal:
                if is_last or not refusal.may_pass:
                    raise self._error(refusal) from None
        return answer

    def batch(self, path: str, items: Sequence[Sequence[Json]], kept: str) -> list[Json]:
        """Sends the items of a _bulk or _msearch, again and again those that fail inside its 200.

        `kept` names the parts of the answer to return. A _bulk item that is refused for its content is returned so.
        """
        answers: list[Json] = [None] * len(items)
        waiting = list(range(len(items)))
        encode = msgspec.json.Encoder().encode_lines
        for is_last in _attempts():
            lines = encode([line for item in waiting for line in items[item]])
            response = self.request("POST", path, lines, filter_path=kept)
            results = response.get("responses") or [
                result for item in response.get("items", ()) for result in item.values()
            ]
            if len(results) != len(waiting):
                raise EngineError(f"{self._name} answered {len(results)} of {len(waiting)} requests")
            failed = []
            for item, result in zip(waiting, results, strict=True):
                answers[item] = result
                refusal = (
                    Refusal(result.get("status", 500), _reason(result)) if "error" in result else incomplete(result)
                )
                if refusal and refusal.status == 400 and "items" in response:
                    continue
                if refusal and (is_last or not (refusal.may_pass or refusal.status == 500)):
                    raise self._error(refusal)
                if refusal:
                    failed.append(item)
            if not (waiting := failed):
                break
        return answers

    def explain(self, answer: Json) -> str:
        return redacted(_reason(answer), self._headers)

    def _error(self, refusal: Refusal) -> EngineError:
        cause = redacted(refusal, self._headers)
        advice = ADVICE.get(refusal.status, "Run the command again to continue" if refusal.may_pass else "")
        if "too_many" in cause or "maxClauseCount" in cause:
            advice = OPENSEARCH_CLAUSES if self._is_opensearch else ELASTIC_CLAUSES
        what = f"answered {refusal.status}" if refusal.status > 0 else "cannot be reached"
        return EngineError(f"{self._name} {what}: {cause}. {advice}".strip())

    def _send_unchecked(
        self, method: str, path: str, parameters: dict[str, str], headers: dict[str, str], body: Json
    ) -> Json:
        """Asks who is there, below the client's check that it is Elasticsearch."""
        try:
            response = self._elastic.transport.perform_request(method, path, headers=self._headers | headers)
        except TransportError as error:
            raise _unreachable(error, isinstance(error, TlsError)) from None
        if response.meta.status == 405 and path == "/":  # A minimal build has no front page, so a node is asked.
            about = self._send_unchecked(method, "/_nodes/_local/version", parameters, headers, body)
            return about | {"version": {"number": next(iter(about["nodes"].values()))["version"]}}
        if response.meta.status != 200:
            raise Refusal(response.meta.status, _reason(response.body))
        return response.body

    def _send_elastic(
        self, method: str, path: str, parameters: dict[str, str], headers: dict[str, str], body: Json
    ) -> Json:
        try:
            return self._elastic.perform_request(method, path, params=parameters, headers=headers, body=body).body
        except UnsupportedProductError:
            raise EngineError(
                f"{self._name} does not send the X-Elastic-Product header; is a proxy dropping it?"
            ) from None
        except ApiError as error:
            raise Refusal(error.status_code, _reason(error.body)) from None
        except TransportError as error:
            raise _unreachable(error, isinstance(error, TlsError)) from None

    def _opensearch(self, urls: list[str]) -> Send:
        try:
            import opensearchpy
        except ImportError:
            raise EngineError(
                f"{self._name} is OpenSearch, which needs taiyaku's `opensearch` extra: pip install opensearch-py"
            ) from None
        client = opensearchpy.OpenSearch(urls, headers=self._headers, timeout=TIMEOUT, pool_maxsize=10, **self._options)

        def send(method: str, path: str, parameters: dict[str, str], headers: dict[str, str], body: Json) -> Json:
            try:
                return client.transport.perform_request(
                    method, path, params=dict(parameters), body=body, headers=headers
                )
            except (opensearchpy.ConnectionError, opensearchpy.SerializationError) as error:
                raise _unreachable(error, isinstance(error, opensearchpy.SSLError)) from None
            except opensearchpy.TransportError as error:
                raise Refusal(int(error.status_code), _reason(error.info or error.error)) from None

        return send


def incomplete(answer: Json) -> Refusal | None:
    """A search can succeed without the hits of some shards."""
    if not isinstance(answer, dict) or "timed_out" not in answer:
        return None
    shards = answer.get("_shards", {})
    if answer["timed_out"]:
        return Refusal(504, "the search timed out")
    if shards.get("failed") or shards.get("successful", 0) < shards.get("total", 0):
        return Refusal(
            503, f"only {shards['successful']} of {shards['total']} shards answered {shards.get('failures', '')}"
        )
    return None


def _attempts(patience: int | None = None) -> Iterator[bool]:
    """Yields whether this attempt is the last, and waits before the next."""
    for pause in PAUSES[:patience]:
        yield False
        time.sleep(pause)
    yield True


def _unreachable(error: Exception, is_tls: bool) -> Refusal:
    if is_tls and "CERTIFICATE_VERIFY_FAILED" in repr(error) + str(error):
        return Refusal(-1, "its TLS certificate cannot be verified. Name its CA with --ca-file or TAIYAKU_CA_FILE")
    return Refusal(0, error)


def _reason(body: Json) -> str:
    error = body.get("error", body) if isinstance(body, dict) else body
    if not isinstance(error, dict):
        return str(error)
    causes = [*error.get("root_cause", ())[:1], error.get("caused_by", {}), error]
    return "; ".join(dict.fromkeys(f"{cause['type']}: {cause.get('reason')}" for cause in causes if "type" in cause))
