"""Loads the saved objects in docker/kibana.ndjson into Kibana."""

import json
from importlib.resources import files

import certifi
import urllib3

from taiyaku.indexer.engines.cluster.access import authorisation, ca_certificates, checked_url, redacted
from taiyaku.indexer.errors import EngineError

RETRIES = 16
BACKOFF = 0.25  # Seconds, doubled up to 10: two minutes in all.


def saved_objects(prefix: str, documents_prefix: str) -> str:
    """The file is written for the prefix "taiyaku", under which it can also be imported by hand."""
    text = files("taiyaku").joinpath("docker/kibana.ndjson").read_text(encoding="utf-8")
    text = text.replace('"taiyaku-documents-*"', '"\0"').replace("taiyaku", prefix)
    return text.replace("\0", f"{documents_prefix}-documents-*")


def load(address: str, prefix: str, documents_prefix: str, ca_file: str | None) -> str:
    """Returns the dashboard's address."""
    url = checked_url(address)
    headers = authorisation([url])
    objects = saved_objects(prefix, documents_prefix)
    # Kibana takes a minute or two to start: first it does not listen, then it answers 503.
    patience = urllib3.Retry(
        RETRIES,
        redirect=False,
        other=0,
        allowed_methods=None,
        status_forcelist=(502, 503, 504),
        raise_on_status=False,
        backoff_factor=BACKOFF,
        backoff_max=10,
        respect_retry_after_header=False,
    )
    try:
        with urllib3.PoolManager(
            ca_certs=ca_certificates(ca_file) or certifi.where(), timeout=120, retries=patience
        ) as pool:
            response = pool.request(
                "POST",
                f"{url}/api/saved_objects/_import?overwrite=true",
                fields={"file": ("taiyaku.ndjson", objects.encode(), "application/ndjson")},
                headers=headers | {"kbn-xsrf": "true"},
                redirect=False,
            )
    except urllib3.exceptions.HTTPError as error:
        raise EngineError(f"Kibana at {url} cannot be reached: {redacted(error, headers)}") from None
    if response.status == 403:
        raise EngineError(f"Kibana at {url} answered 403. Importing needs the privilege Saved Objects Management: All")
    if response.status != 200 or "json" not in response.headers.get("content-type", ""):
        raise EngineError(
            f"Kibana at {url} answered {response.status}: {redacted(response.data.decode(errors='replace'), headers)}"
        )
    verdict = json.loads(response.data)
    expected = len(objects.splitlines())
    # A 200 only says that the file was read.
    if not verdict.get("success") or verdict.get("successCount") != expected:
        errors = "; ".join(f"{error.get('id')}: {error.get('error')}" for error in verdict.get("errors", ()))
        raise EngineError(
            f"Kibana imported {verdict.get('successCount', 0)} of {expected} objects. {redacted(errors, headers)}"
        )
    renamed = {result["id"]: result.get("destinationId") for result in verdict.get("successResults", ())}
    return f"{url}/app/dashboards#/view/{renamed.get(f'{prefix}-dashboard') or f'{prefix}-dashboard'}"
