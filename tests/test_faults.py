"""Each fault ends in the right result, or in a message that names the cause."""

import contextlib
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest
from helpers import (
    COMMAND,
    EN,
    JA,
    KEYWORDS,
    ROOT,
    TRUE_PAIRS,
    decided,
    pairs_in,
    records,
    snapshot,
    table,
    taiyaku,
    write_jsonl,
)

from taiyaku import miner
from taiyaku.miner.decisions.drafting import Request
from taiyaku.miner.reviewing.store import ReviewStore
from taiyaku.miner.workspace import signatures

resource = pytest.importorskip("resource", reason="these faults are made with POSIX calls")

RATE = ("政策金利", "policy rate")
# Worker processes, which the small example would not otherwise get.
WITH_WORKERS = "from taiyaku.indexer.text import analysis as a; a.SMALL_SOURCE['ja'] = a.FIRST_BATCH['ja'] = 50; "


def commands(folder):
    """Every command that writes, each with work to do in a copy of the mined example."""
    fewer = write_jsonl(folder / "ja.jsonl", records(JA)[1:])
    return {
        "run": ["run", fewer, EN, "--jobs", 2],
        "index": [
            "index",
            write_jsonl(folder / "more.jsonl", [{"text": "金利が下がった。"}] * 50),
            "-l",
            "ja",
            "--jobs",
            2,
        ],
        "pairs": ["pairs", "--days", 2],
        "categories": ["categories", "--method", "paper"],
        "terms": ["terms", "--min-score", 0.5],
        "classify": ["classify", "-l", "ja", "--apply", fewer],
        "keywords": ["keywords", KEYWORDS],
        "pivot": ["pivot"],
        "export": ["export", folder / "out.tbx", "--force"],
    }


def no_survivors(group):
    """A process that has closed its files may take a moment more to go."""
    for _ in range(100):
        states = []
        for path in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                states.append(path.read_text().rpartition(")")[2].split())
        if not any(int(state[2]) == group and state[0] != "Z" for state in states):
            return True
        time.sleep(0.1)
    return False


@pytest.mark.parametrize(
    "name", ["run", "index", "pairs", "categories", "terms", "classify", "keywords", "pivot", "export"]
)
def test_killed_at_random_moments(workspace, tmp_path, name):
    ReviewStore(workspace).decide([Request("terms.tsv", RATE, "accepted")])
    if name == "pivot":
        miner.keywords(KEYWORDS, workspace=workspace)
    command = [*COMMAND[:-1], WITH_WORKERS + COMMAND[-1], *map(str, commands(tmp_path)[name])]
    calm, start = shutil.copytree(workspace, tmp_path / "calm"), time.monotonic()
    subprocess.run([*command, "-w", calm], check=True, capture_output=True)
    seconds, generator, exported = time.monotonic() - start, random.Random(name), snapshot(tmp_path, "out.tbx")
    for kind in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        with subprocess.Popen(
            [*command, "-w", workspace], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, start_new_session=True
        ) as process:
            time.sleep(seconds * generator.uniform(0.25, 0.9))
            (os.killpg if kind == signal.SIGINT else os.kill)(process.pid, kind)
            try:
                process.communicate(timeout=30)  # Returns only once every worker has let go of the pipe.
            finally:
                process.kill()
        assert no_survivors(process.pid) and miner.status(workspace).format == 2
        assert list(decided(workspace)) == [RATE]
    subprocess.run([*command, "-w", workspace], check=True, capture_output=True)
    assert snapshot(workspace / "results") == snapshot(calm / "results") and snapshot(tmp_path, "out.tbx") == exported
    assert not list(workspace.rglob(".unfinished-*"))


def test_a_killed_review_has_kept_what_it_confirmed(workspace):
    import urllib3

    with subprocess.Popen(
        [*COMMAND, "review", "--no-browser", "-w", workspace], stdout=subprocess.PIPE, text=True
    ) as process:
        url = process.stdout.readline().split()[-1]
        answer = urllib3.request(
            "POST",
            f"{url}decide",
            json={"tab": "a", "requests": [{"table": "terms.tsv", "pair": RATE, "status": "rejected"}]},
        )
        process.kill()
    assert answer.status == 200 and decided(workspace) == {RATE: ("rejected", "", "")}


def limited(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


@pytest.mark.parametrize("room", [0, 3000, 30_000])
def test_a_full_disk(mined, tmp_path, room):
    """No file may grow past `room`, which fails a write just as a full disk does."""
    work = tmp_path / "work"
    miner.run(write_jsonl(tmp_path / "ja.jsonl", records(JA)[:9]), EN, workspace=work)
    ReviewStore(work).decide([Request("terms.tsv", RATE, note="kept")])
    glossary = table(work, "terms.tsv")
    failed = taiyaku("run", JA, EN, "-w", work, preexec_fn=limited(resource.RLIMIT_FSIZE, room))
    assert failed.returncode == 1 and f"taiyaku: error: {work}" in failed.stderr and "File too large" in failed.stderr
    assert table(work, "terms.tsv") == glossary and miner.status(work).format == 2
    miner.run(JA, EN, workspace=work)
    assert snapshot(work / "results", "*.tsv") == snapshot(mined / "results", "*.tsv")
    assert decided(work) == {RATE: ("", "", "kept")}


@pytest.mark.parametrize("seed", range(6))
def test_a_damaged_file_is_made_again(mined, workspace, seed):
    generator = random.Random(seed)
    for path in generator.sample(
        sorted(path for part in ("sources", "results") for path in (workspace / part).rglob("*.*")), 4
    ):
        content = path.read_bytes()
        path.unlink()
        if seed % 3:
            path.write_bytes(
                content[: len(content) // 2] + (b"\xff" * (len(content) - len(content) // 2) if seed % 3 == 1 else b"")
            )
    assert miner.search("金利", workspace=workspace)
    miner.run(workspace=workspace)
    assert snapshot(workspace / "results") == snapshot(mined / "results")


def test_damaged_decisions_stop_everything_and_stay_as_they_are(workspace):
    (workspace / "decisions.sqlite").write_bytes(b"not a database" * 100)
    before = snapshot(workspace)
    with pytest.raises(miner.WorkspaceError, match=r"decisions\.sqlite"):
        miner.run(JA, EN, workspace=workspace)
    assert snapshot(workspace) == before


def test_decisions_alone_start_a_new_workspace(workspace, tmp_path):
    ReviewStore(workspace).decide([Request("terms.tsv", RATE, "rejected")])
    (tmp_path / "new").mkdir()
    shutil.copy(workspace / "decisions.sqlite", tmp_path / "new")
    miner.run(JA, EN, workspace=tmp_path / "new")
    assert RATE not in pairs_in(tmp_path / "new", "terms.tsv")


@pytest.mark.parametrize("library", ["sudachipy", "scipy"])
def test_another_library_version_rebuilds_even_without_the_source(mined, tmp_path, monkeypatch, library):
    first = miner.run(source := Path(shutil.copy(JA, tmp_path)), EN, workspace=tmp_path / "work")
    source.unlink()
    installed, recipes = signatures.version, (signatures.analysis_recipe, signatures.mining_recipe)
    monkeypatch.setattr(signatures, "version", lambda name: "99" if name == library else installed(name))
    try:
        [recipe.cache_clear() for recipe in recipes]
        second = miner.run(workspace=tmp_path / "work")
    finally:
        [recipe.cache_clear() for recipe in recipes]
    assert not second.terms.skipped and (second.sources[0].key != first.sources[0].key) == (library == "sudachipy")
    assert snapshot(tmp_path / "work/results", "*.tsv") == snapshot(mined / "results", "*.tsv")


def test_run_leaves_no_trace_of_a_removed_document_in_any_result(tmp_path):
    (wanted := tmp_path / "wanted.txt").write_text("桜島", encoding="utf-8")
    miner.run(JA, EN, workspace=(work := tmp_path / "work"))
    assert miner.terms(wanted=wanted, workspace=work).rows()
    wanted.unlink()
    miner.run(
        write_jsonl(tmp_path / "ja.jsonl", [r for r in records(JA) if "桜島" not in r["text"]]), EN, workspace=work
    )
    assert not any("桜島".encode() in content for content in snapshot(work).values())


def test_a_workspace_of_format_1_opens_whole(tmp_path):
    work = shutil.copytree(ROOT / "tests/workspace-1", tmp_path / "work")
    assert [source.documents for source in miner.status(work).sources] == [4, 4]
    assert miner.search("政策金利", workspace=work)
    miner.run(workspace=work)
    assert len(pairs_in(work, "documents.tsv") & TRUE_PAIRS) == 4 and table(work, "pivot.tsv")
    miner.export(tmp_path / "a.txt", workspace=work, status="accepted")
    assert (tmp_path / "a.txt").read_text(encoding="utf-8") == "政策金利\tkey rate\thouse style\n"
    assert ("中央銀行", "central bank") not in pairs_in(work, "terms.tsv")


def test_a_workspace_of_format_2_opens_whole(tmp_path):
    work = shutil.copytree(ROOT / "tests/workspace-2", tmp_path / "work")
    assert sorted(source.documents for source in miner.status(work).sources) == [1, 3, 4]
    miner.run(workspace=work)
    assert len(pairs_in(work, "documents.tsv") & TRUE_PAIRS) == 4 and miner.search("政策金利", workspace=work)
    assert ("中央銀行", "central bank") not in pairs_in(work, "terms.tsv")
    miner.export(tmp_path / "a.txt", workspace=work, status="accepted")
    assert (tmp_path / "a.txt").read_text(encoding="utf-8") == "政策金利\tkey rate\thouse style\n"
    miner.undo(miner.history(workspace=work)[0].number, workspace=work)
    miner.run(workspace=work)
    assert ("中央銀行", "central bank") in pairs_in(work, "terms.tsv")


def test_swapped_sources(tmp_path):
    with pytest.raises(miner.InputError, match="the text is not Japanese"):
        miner.run(EN, JA, workspace=tmp_path / "work")


def test_dates_on_one_side_only(tmp_path):
    undated = write_jsonl(tmp_path / "en.jsonl", [record | {"date": ""} for record in records(EN)])
    miner.run(JA, undated, workspace=tmp_path / "work", days=3)
    assert len(pairs_in(tmp_path / "work", "documents.tsv") & TRUE_PAIRS) >= 31


def test_endless_sentences_are_mined_to_their_end(tmp_path):
    ja = "、".join(["犬", "猫", "鳥"] * 20_000) + "、政策金利と中央銀行"
    en = ", ".join(["dog", "cat", "bird"] * 20_000) + ", policy rate and central bank"
    sources = [write_jsonl(tmp_path / f"{n}.jsonl", [{"id": "x", "text": text}]) for n, text in enumerate((ja, en))]
    result = miner.run(*sources, workspace=tmp_path / "work")
    assert len(result.pairs.rows()) == 1 and len(miner.search("central bank", workspace=tmp_path / "work")) == 2


def test_tabs_and_line_breaks_do_not_break_a_table(tmp_path):
    odd = [
        r | {"id": f"a\t{r['id']}\nb", "categories": ["x\ty\r\nz"], "text": r["text"].replace(" ", "\t")}
        for r in records(EN)
    ]
    miner.run(JA, write_jsonl(tmp_path / "en.jsonl", odd), workspace=tmp_path / "work")
    assert pairs_in(tmp_path / "work", "documents.tsv") == {(ja, f"a {en} b") for ja, en in TRUE_PAIRS}
    assert RATE in pairs_in(tmp_path / "work", "terms.tsv")
    lists = write_jsonl(
        tmp_path / "a.jsonl", [{"id": "a\tb", "keywords": {"ja": ["金利\n"], "en": ["interest\trate"]}}]
    )
    miner.keywords(lists, workspace=tmp_path / "work")
    assert pairs_in(tmp_path / "work", "links.ja-en.tsv", ("id", "ja", "en")) == {("a b", "金利", "interest rate")}


def past_the_limits(folder):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    (folder / "private.txt").write_text("PRIVATE")
    entities = {
        "bomb.xml": f'<!ENTITY e0 "ha">{laughs}',
        "fetch.xml": f'<!ENTITY e9 SYSTEM "{(folder / "private.txt").as_uri()}">',
    }
    for name, declarations in entities.items():
        (folder / name).write_text(
            f"<!DOCTYPE article [{declarations}]><article><article-meta><kwd>&e9;</kwd></article-meta></article>"
        )
        yield ["keywords", folder / name], name
    for name in ("bomb.docx", "bomb.xlsx"):
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("word/document.xml", bytes(60 << 20))
        yield ["index", folder / name, "-l", "en"], "would expand"
    aliases = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(9))
    (folder / "bomb.md").write_text(f"---\na0: &a0 [ha]\n{aliases}title: *a9\n---\nText.")
    yield ["index", folder / "bomb.md", "-l", "en"], '"title" must be text'
    yield (
        ["index", write_jsonl(folder / "long.jsonl", [{"text": "word " * 1_100_000}]), "-l", "en"],
        "longer than 5,000,000",
    )
    yield (
        ["index", write_jsonl(folder / "deep.jsonl", [{"text": "Word.", "categories": ["a/" * 5000]}]), "-l", "en"],
        "32 levels",
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
def test_input_past_a_limit_is_refused_within_little_memory_and_time(tmp_path):
    def capped():
        limited(resource.RLIMIT_DATA, 1 << 30)()
        limited(resource.RLIMIT_CPU, 20)()

    for arguments, message in past_the_limits(tmp_path):
        failed = taiyaku(
            *arguments, "-w", tmp_path / "work", preexec_fn=capped, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        )
        assert failed.returncode == 1 and message in failed.stderr, failed.stderr
        assert "Traceback" not in failed.stderr and "PRIVATE" not in failed.stderr and not (tmp_path / "work").exists()


def test_nothing_in_a_workspace_is_unpickled(workspace):
    import numpy as np

    class Payload:
        def __reduce__(self):
            return Path.touch, (workspace / "unpickled",)

    for folder in (workspace / "sources").iterdir():
        np.save(folder / "tokens.npy", np.array([Payload()], object))
        (folder / "seal.json").write_text(json.dumps({}))
    with pytest.raises(miner.WorkspaceError, match=r"tokens\.npy"):
        miner.search("金利", workspace=workspace)
    assert not (workspace / "unpickled").exists()
