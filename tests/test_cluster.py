"""The commands on a real server, and with faults injected on the way to it."""

import shutil
import time

import pytest
import trustme
from helpers import EN, JA, KEYWORDS, TRUE_PAIRS, pairs_in, records, snapshot, table, taiyaku, write_jsonl
from stand_in import StandIn

from taiyaku import miner
from taiyaku.indexer.engines.cluster import connection
from taiyaku.indexer.engines.cluster.indices import Indices, marks


def hits(admin, index, query=None):
    body = {"size": 1000, "query": query or {"match_all": {}}}
    return [hit["_source"] for hit in admin.request("POST", f"/{index}/_search", body)["hits"]["hits"]]


def test_run_search_and_drop(mined, tmp_path, server, prefix, admin):
    work, url = tmp_path / "work", server
    assert prefix in taiyaku("run", JA, EN, "-w", work, "--engine", url, "--prefix", prefix, "--shards", 3).stdout
    assert pairs_in(work, "documents.tsv") == TRUE_PAIRS
    assert pairs_in(work, "terms.tsv") == pairs_in(mined, "terms.tsv")
    assert {(row["ja"], row["en"]) for row in hits(admin, f"{prefix}-pairs")} == TRUE_PAIRS
    assert len(hits(admin, f"{prefix}-categories")) == len(table(work, "categories.tsv"))
    assert "policy rate" in {row["en"] for row in hits(admin, f"{prefix}-terms", {"match_phrase": {"ja": "金利"}})}
    assert len(hits(admin, f"{prefix}-documents-*", {"term": {"category_paths": "経済"}})) == 15

    options = {"category": ["経済", "Business"], "since": "2024-04-10"}
    assert [hit.id for hit in miner.search("電池", workspace=work, **options)] == [
        hit.id for hit in miner.search("電池", workspace=mined, **options)
    ]
    assert url in taiyaku("status", "-w", work).stdout
    assert len(miner.drop(workspace=work)) == 6 and not marks(admin, prefix)
    assert miner.search("電池", workspace=work)


def test_results_are_replaced_whole_and_removed_documents_go(tmp_path, stand_in, prefix, admin):
    work, ja = tmp_path / "work", write_jsonl(tmp_path / "ja.jsonl", records(JA))
    before = miner.run(ja, EN, workspace=work, engine=stand_in.url, prefix=prefix).pairs.counts["document pairs"]
    seen = set()
    stand_in.fault = lambda *_: seen.add(len(hits(admin, f"{prefix}-pairs")))
    write_jsonl(ja, [record | {"id": "長" * 20_000 + record["id"]} for record in records(JA)[:20]])
    after = miner.run(workspace=work).pairs.counts["document pairs"]
    assert seen == {before, after} and 10 < after < before
    assert len(hits(admin, f"{prefix}-documents-ja")) == 20 and len(marks(admin, prefix)) == 6


def test_keyword_glossaries_are_published_and_withdrawn(aligned, tmp_path, server, prefix, admin):
    miner.keywords(KEYWORDS, workspace=(work := tmp_path / "work"), engine=server, prefix=prefix)
    miner.pivot(workspace=work)
    for name, file in (
        ("keywords-ja", "keywords.ja-en.tsv"),
        ("keywords-zh", "keywords.zh-en.tsv"),
        ("pivot", "pivot.tsv"),
    ):
        assert len(hits(admin, f"{prefix}-{name}")) == len(table(aligned, file))
    miner.remove_lists(KEYWORDS, workspace=work)
    assert not marks(admin, prefix)


def test_a_second_person_mines_without_changing_anything(tmp_path, server, prefix, admin):
    for path, language in ((JA, "ja"), (EN, "en")):
        miner.index(path, language, workspace=tmp_path / "first", engine=server, prefix=prefix)
    first = marks(admin, prefix)
    miner.run(workspace=tmp_path / "second", engine=server, prefix=prefix)
    assert pairs_in(tmp_path / "second", "documents.tsv") == TRUE_PAIRS
    with pytest.raises(miner.InputError, match="belongs to another workspace"):
        miner.run(JA, EN, workspace=tmp_path / "third", engine=server, prefix=prefix)
    assert len(miner.drop(workspace=tmp_path / "second")) == 4 and marks(admin, prefix) == first


def test_a_copy_of_a_workspace_gets_its_own_indices(tmp_path, server, prefix, admin):
    miner.index(JA, "ja", workspace=tmp_path / "first", engine=server, prefix=prefix)
    assert miner.drop(workspace=shutil.copytree(tmp_path / "first", tmp_path / "copy")) == []
    assert miner.drop(workspace=shutil.move(tmp_path / "first", tmp_path / "moved")) == [f"{prefix}-documents-ja"]


@pytest.mark.parametrize("name", ["documents-en", "terms"])
def test_other_peoples_indices_are_untouched(tmp_path, server, prefix, admin, name):
    admin.request("PUT", f"/{prefix}-{name}/_doc/1", {"theirs": 1}, refresh="true")
    with pytest.raises(miner.EngineError, match="not this workspace's"):
        miner.run(JA, EN, workspace=tmp_path / "work", engine=server, prefix=prefix)
    miner.drop(workspace=tmp_path / "work")
    assert hits(admin, f"{prefix}-*") == [{"theirs": 1}]


def test_documents_deleted_behind_its_back_are_restored(tmp_path, server, prefix, admin):
    miner.index(EN, "en", workspace=tmp_path / "work", engine=server, prefix=prefix)
    Indices(admin, prefix, "someone", None, None).remove(f"{prefix}-documents-en", {"match": {"text": "bank"}})
    assert not hits(admin, f"{prefix}-documents-en", {"match": {"text": "bank"}})
    assert "bank" in miner.search("bank", workspace=tmp_path / "work")[0].title


def test_a_query_past_the_clause_limit(tmp_path, server, prefix):
    text = " ".join(f"w{number}" for number in range(1500))
    miner.index(
        write_jsonl(tmp_path / "en.jsonl", [{"text": text}]),
        "en",
        workspace=tmp_path / "work",
        engine=server,
        prefix=prefix,
    )
    assert len(miner.search(text, workspace=tmp_path / "work")) == 1


REJECTED = {"status": 429, "error": {"type": "rejected_execution_exception", "reason": "queue full"}}


def first_answer(changes):
    return lambda answer: (
        200,
        {"responses": [answer["responses"][0] | changes | {"hits": {"hits": []}}, *answer["responses"][1:]]},
    )


FAULTS = {
    "bulk item": ("_bulk", lambda answer: (200, {"items": [{"index": REJECTED}, *answer["items"][1:]]}), "queue full"),
    "bulk 429": ("_bulk", lambda answer: (429, REJECTED), "429"),
    "search item": ("_msearch", first_answer(REJECTED), "queue full"),
    "lost shard": ("_msearch", first_answer({"_shards": {"total": 3, "successful": 2, "failed": 0}}), "2 of 3 shards"),
    "search time-out": ("_msearch", first_answer({"timed_out": True}), "timed out"),
    "slow server": ("_msearch", lambda answer: time.sleep(1.2), "cannot be reached"),
    "server gone": ("_msearch", lambda answer: "hang up", "cannot be reached"),
    "alias unconfirmed": ("_aliases", lambda answer: "hang up", "cannot be reached"),
}


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.parametrize("times", [2, 1000])
def test_a_fault_is_retried_or_named_and_the_next_run_continues(
    tmp_path, stand_in, prefix, admin, monkeypatch, name, times
):
    endpoint, spoil, message = FAULTS[name]
    left = [True] * times
    monkeypatch.setattr(connection, "TIMEOUT", 1 if name == "slow server" else 60)
    stand_in.fault = lambda path, _, answer: spoil(answer) if endpoint in path and left and left.pop() else None
    options = {"workspace": tmp_path / "work", "engine": stand_in.url, "prefix": prefix}
    if times > 2:
        with pytest.raises(miner.EngineError, match=message):
            miner.run(JA, EN, **options)
        left.clear()
    miner.run(JA, EN, **options)
    assert not left and {(row["ja"], row["en"]) for row in hits(admin, f"{prefix}-pairs")} == TRUE_PAIRS


def test_refused_documents_are_named_and_no_setting_is_sent_unasked(tmp_path, stand_in, prefix):
    refusal = {"index": {"status": 400, "error": {"type": "document_parsing_exception", "reason": "no"}}}
    stand_in.fault = lambda path, _, answer: "_bulk" in path and (200, {"items": [refusal, *answer["items"][1:]]})
    with pytest.raises(miner.EngineError, match=f"refused 1 of 40 .*document_parsing.*: {records(EN)[0]['id']}"):
        miner.index(EN, "en", workspace=tmp_path / "work", engine=stand_in.url, prefix=prefix)
    assert not any(b"shards" in body or b"replicas" in body for _, _, body in stand_in.requests)


def test_a_removed_source_leaves_the_server(tmp_path, server, prefix, admin):
    options = {"workspace": tmp_path / "work", "engine": server, "prefix": prefix}
    for source in (EN, write_jsonl(tmp_path / "more.jsonl", [{"id": "x", "text": "One more bank."}])):
        miner.index(source, "en", **options)
    miner.remove(EN, **options)
    assert [row["id"] for row in hits(admin, f"{prefix}-documents-en")] == ["x"]


def test_a_lower_clause_limit_is_explained(tmp_path, stand_in, prefix):
    spoil = first_answer(
        {"status": 400, "error": {"type": "too_many_clauses", "reason": "maxClauseCount is set to 10"}}
    )
    stand_in.fault = lambda path, _, answer: "_msearch" in path and spoil(answer)
    with pytest.raises(miner.EngineError, match="raise the heap"):
        miner.run(JA, EN, workspace=tmp_path / "work", engine=stand_in.url, prefix=prefix)


@pytest.mark.parametrize("product", ["elasticsearch", "opensearch"])
def test_tls_is_verified_and_secrets_stay_secret(tmp_path, server, prefix, monkeypatch, product):
    authority, work = trustme.CA(), tmp_path / "work"
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with StandIn(server, authority.issue_cert("127.0.0.1")) as secure, monkeypatch.context() as environment:
        root = {"cluster_name": "test", "version": {"number": "9.0.0", "distribution": product}}
        secure.fault = lambda path, *_: path == "/" and (200, root)
        environment.setenv("TAIYAKU_API_KEY", "c2VjcmV0")
        with pytest.raises(miner.EngineError, match="--ca-file"):
            miner.index(JA, "ja", workspace=work, engine=secure.url)
        miner.run(JA, EN, workspace=work, engine=secure.url, prefix=prefix, ca_file=tmp_path / "ca.pem")
        assert {headers["authorization"] for _, headers, _ in secure.requests} == {"ApiKey c2VjcmV0"}
        assert not any(b"c2VjcmV0" in content for content in snapshot(work).values())
        secure.fault = lambda *_: (401, {"error": "ApiKey c2VjcmV0 is unknown"})
        refused = taiyaku("terms", "-w", work)
        assert "TAIYAKU_API_KEY" in refused.stderr and "c2VjcmV0" not in refused.stderr


def test_credentials_in_a_url_are_refused_unrepeated(tmp_path):
    refused = taiyaku("run", JA, EN, "-w", tmp_path / "work", "--engine", "http://me:hunter2@127.0.0.1:1")
    assert "TAIYAKU_PASSWORD" in refused.stderr and "hunter2" not in refused.stderr and not (tmp_path / "work").exists()


def test_a_server_of_another_kind_is_named(tmp_path):
    with StandIn() as other:
        other.fault = lambda *_: (200, {"hello": 1})
        with pytest.raises(miner.EngineError, match="is not Elasticsearch or OpenSearch"):
            miner.index(JA, "ja", workspace=tmp_path / "work", engine=other.url)
