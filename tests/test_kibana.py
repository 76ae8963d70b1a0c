"""Kibana's saved objects and the compose file. Neither Kibana nor Docker is run."""

import json
import os
import shutil
import subprocess
from email import message_from_bytes

import pytest
from helpers import ROOT, table
from stand_in import StandIn

from taiyaku import miner
from taiyaku.indexer.engines.cluster.access import authorisation
from taiyaku.indexer.engines.cluster.documents import FIELDS

OBJECTS = [json.loads(line) for line in (ROOT / "docker/kibana.ndjson").read_text(encoding="utf-8").splitlines()]


def test_saved_objects_refer_only_to_what_exists(mined, aligned):
    names = {(saved["type"], saved["id"]) for saved in OBJECTS}
    assert len(names) == len(OBJECTS)
    assert {(reference["type"], reference["id"]) for saved in OBJECTS for reference in saved["references"]} <= names
    columns = {saved["id"]: set(saved["attributes"]["columns"]) for saved in OBJECTS if saved["type"] == "search"}
    assert columns["taiyaku-documents-search"] <= set(FIELDS)
    for name, file in (("terms", "terms.tsv"), ("pairs", "documents.tsv"), ("categories", "categories.tsv")):
        assert columns[f"taiyaku-{name}-search"] <= set(table(mined, file)[0])
    for name, file in (
        ("keywords-ja", "keywords.ja-en.tsv"),
        ("keywords-zh", "keywords.zh-en.tsv"),
        ("pivot", "pivot.tsv"),
    ):
        assert columns[f"taiyaku-{name}-search"] <= set(table(aligned, file)[0])


def test_import_request():
    with StandIn() as kibana:
        kibana.fault = lambda *_: (200, {"success": True, "successCount": len(OBJECTS)})
        assert miner.kibana(f"{kibana.url}/s/team/", prefix="news").endswith(
            "/s/team/app/dashboards#/view/news-dashboard"
        )
    [(path, headers, body)] = kibana.requests
    assert (path, headers["kbn-xsrf"]) == ("/s/team/api/saved_objects/_import?overwrite=true", "true")
    [part] = message_from_bytes(f"content-type: {headers['content-type']}\r\n\r\n".encode() + body).get_payload()
    titles = {json.loads(line)["attributes"]["title"] for line in part.get_payload(decode=True).splitlines()}
    assert part.get_filename().endswith(".ndjson") and {"news-terms", "news-pairs", "news-documents-*"} <= titles


def test_a_kibana_that_is_still_starting_is_waited_for():
    answers = [
        (200, {"success": True, "successCount": len(OBJECTS)}),
        (503, "Kibana server is not ready yet"),
        "hang up",
    ]
    with StandIn() as kibana:
        kibana.fault = lambda *_: answers.pop()
        assert "news-dashboard" in miner.kibana(kibana.url, prefix="news") and not answers
        kibana.fault = lambda *_: (403, {})
        with pytest.raises(miner.EngineError, match="Saved Objects Management"):
            miner.kibana(kibana.url, prefix="news")


def test_a_200_is_not_taken_for_success():
    verdict = {
        "success": False,
        "successCount": 1,
        "errors": [{"id": "news-dashboard", "error": {"type": "missing_references"}}],
    }
    with StandIn() as kibana, pytest.raises(miner.EngineError, match=r"imported 1 of .*missing_references"):
        kibana.fault = lambda *_: (200, verdict)
        miner.kibana(kibana.url, prefix="news")


def test_credentials_are_not_offered_unencrypted(monkeypatch):
    monkeypatch.setenv("TAIYAKU_PASSWORD", "secret")
    with pytest.raises(miner.InputError, match="unencrypted"):
        authorisation(["http://search.example:9200"])  # Builds a header; nothing is sent.


def test_compose_file():
    compose = shutil.which("docker-compose")
    if compose is None:
        pytest.skip("docker-compose is not on PATH")
    command = [compose, "-f", ROOT / "docker/compose.yaml", "--profile", "tools", "config", "--format", "json"]
    assert subprocess.run(
        command, capture_output=True, env={"PATH": os.environ["PATH"]}
    ).returncode  # No default passwords.
    environment = os.environ | {"TAIYAKU_PASSWORD": "password", "KIBANA_SECRET": "k" * 32}
    services = json.loads(subprocess.check_output(command, env=environment))["services"]
    assert [port["host_ip"] for service in services.values() for port in service.get("ports", ())] == ["127.0.0.1"] * 3
    assert services["elasticsearch"]["environment"]["xpack.security.enabled"] == "true"
    assert services["elasticsearch"]["volumes"] and all(
        "healthcheck" in services[name] for name in ("elasticsearch", "kibana")
    )
