import gzip
import json
import shutil

import pytest
from helpers import EN, JA, TRUE_PAIRS, pairs_in, records, snapshot, taiyaku, write_jsonl

from taiyaku import miner
from taiyaku.miner.workspace.folder import Workspace


def skipped(result):
    return result.pairs.skipped, result.categories.skipped, result.terms.skipped


def test_finished_stages_are_skipped_until_something_changes(workspace, tmp_path):
    assert skipped(miner.run(JA, EN, workspace=workspace)) == (True, True, True)
    (workspace / "results/terms.tsv").write_text("edited")
    assert skipped(miner.run(JA, EN, workspace=workspace)) == (True, True, False)
    assert skipped(miner.run(JA, EN, workspace=workspace, days=1)) == (False, False, False)

    own = tmp_path / "own.tsv"
    own.write_text("円安\tweak yen\n", encoding="utf-8")
    assert not miner.terms(workspace=workspace, dictionary=own).skipped
    assert miner.terms(workspace=workspace).skipped
    own.write_text("円安\tcheap yen\n", encoding="utf-8")
    assert miner.status(workspace).states["terms"] == "out of date"
    assert not miner.terms(workspace=workspace).skipped


def test_a_later_stage_keeps_the_earlier_ones_settings(workspace):
    same_day = miner.pairs(workspace=workspace, days=0).rows()
    assert miner.status(workspace).states["terms"] == "out of date"
    miner.terms(workspace=workspace)
    assert pairs_in(workspace, "sentences.tsv", ("ja_id", "en_id")) == {(row["ja"], row["en"]) for row in same_day}


def test_a_changed_source_leaves_no_trace(tmp_path):
    work, ja = tmp_path / "work", shutil.copy(JA, tmp_path)
    miner.run(ja, EN, workspace=work)
    write_jsonl(tmp_path / "ja.jsonl", [record for record in records(JA) if "桜島" not in record["text"]])
    assert "has changed" in taiyaku("status", "-w", work).stdout
    miner.terms(workspace=work)
    assert not any("桜島".encode() in content for content in snapshot(work).values())


def test_a_moved_source_lives_on(tmp_path):
    miner.run(shutil.copy(JA, tmp_path), EN, workspace=tmp_path / "work")
    (tmp_path / "ja.jsonl").unlink()
    assert miner.pairs(workspace=tmp_path / "work", days=2).counts["document pairs"] == len(TRUE_PAIRS)


def test_sources_add_up_and_come_out_again(tmp_path):
    work = tmp_path / "work"
    halves = [write_jsonl(tmp_path / f"{n}.jsonl", records(EN)[n::2]) for n in (0, 1)]
    miner.index(halves[1], "en", workspace=work)
    miner.run(JA, halves[0], workspace=work)
    assert pairs_in(work, "documents.tsv") == TRUE_PAIRS
    with pytest.raises(miner.InputError, match="also used in"):
        miner.index(EN, "en", workspace=work)
    miner.remove(halves[1], workspace=work)
    miner.run(JA, EN, workspace=work)
    assert [source.documents for source in miner.status(work).sources] == [40, 40]


GOOD = b'{"text": "Good."}\n'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("en.jsonl", GOOD + b'{"text": \n', "en.jsonl, line 2: each line must be one JSON object"),
        ("en.jsonl", GOOD + b'{"title": "x"}\n', 'en.jsonl, line 2: the document has no "text"'),
        ("en.jsonl", GOOD + b'{"text": ["x"]}\n', 'line 2: "text" must be text'),
        ("en.jsonl", GOOD + b'{"text": "x", "date": "2024-02-30"}\n', "line 2: cannot read the date '2024-02-30'"),
        ("en.jsonl", b'{"id": 1, "text": "x"}\n' * 2, "line 2: the id '1' is already used at"),
        ("en.jsonl", b"\n", "there is no document"),
        ("en.jsonl", JA.read_bytes(), "the text is not English"),
        ("en.jsonl.gz", gzip.compress(EN.read_bytes())[:-200], "damaged or cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_message_and_changes_nothing(workspace, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    other_ja = write_jsonl(tmp_path / "ja.jsonl", records(JA)[:5])
    before = snapshot(workspace)
    failed = taiyaku("run", other_ja, tmp_path / name, "-w", workspace)
    assert failed.returncode == 1 and message in failed.stderr and "Traceback" not in failed.stderr
    assert snapshot(workspace) == before


def test_a_failed_first_run_leaves_nothing(tmp_path):
    with pytest.raises(miner.InputError, match="no such file"):
        miner.run(JA, tmp_path / "missing.jsonl", workspace=tmp_path / "work")
    assert list(tmp_path.iterdir()) == []


def test_documents_without_text_are_accounted_for(tmp_path):
    source = write_jsonl(tmp_path / "en.jsonl", [{"text": "Words."}, {"text": " "}])
    printed = taiyaku("index", source, "-l", "en", "-w", tmp_path / "work").stdout
    assert "1 documents" in printed and "en.jsonl, line 2: no text" in printed


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(miner.WorkspaceError, match="holds other files"):
        miner.run(JA, EN, workspace=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


@pytest.mark.parametrize(
    ("content", "message"), [(json.dumps({"format": 99}), "upgrade taiyaku"), ('{"form', "damaged")]
)
def test_newer_and_damaged_workspaces_are_refused(workspace, content, message):
    (workspace / "workspace.json").write_text(content)
    before = snapshot(workspace)
    with pytest.raises(miner.WorkspaceError, match=message):
        miner.run(JA, EN, workspace=workspace)
    assert snapshot(workspace) == before


def test_one_writer_at_a_time(workspace):
    with Workspace.edit(workspace):
        assert "another taiyaku command" in taiyaku("terms", "-w", workspace).stderr
        assert "up to date" in taiyaku("status", "-w", workspace).stdout
