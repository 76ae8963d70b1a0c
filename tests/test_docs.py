"""The manual, checked against the product. Run this file to write docs/commands.md again."""

import inspect
import re
import shlex
import shutil

import pytest
import typer
from helpers import ROOT, pairs_in, taiyaku

from taiyaku import miner
from taiyaku.cli import app

PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]


def reference():
    parts = ["# Commands\n\nThis page is generated from `--help`.\n"]
    root = typer.main.get_command(app)
    context = root.context_class(root, info_name="taiyaku", terminal_width=110, max_content_width=110)
    for name, command in root.commands.items():
        text = command.get_help(command.context_class(command, context, name))
        parts.append(f"## {name}\n\n```text\n{text}\n```\n")
    return "\n".join(parts)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def options(text):
    return re.findall(r"^## \w+|--[a-z-]+", text, re.MULTILINE)


def test_the_reference_has_every_command_and_option():
    assert options((ROOT / "docs/commands.md").read_text(encoding="utf-8")) == options(reference())


def test_every_python_call_can_show_its_signature():
    calls = [getattr(miner, name) for name in miner.__all__]
    signatures = {call.__name__: str(inspect.signature(call)) for call in calls if inspect.isfunction(call)}
    assert "list[Hit]" in signatures["search"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_paths_and_options_exist(page):
    text = page.read_text(encoding="utf-8")
    assert all((page.parent / link).exists() for link in re.findall(r"\]\((?!http)([^)#]+)", text))
    assert all(
        (ROOT / path).exists() for path in re.findall(r"`((?:miner|indexer|models|benchmarks|tests)/[\w/.-]+)`", text)
    )
    assert set(re.findall(r"`(--[a-z-]+)", text)) <= {*options(reference()), "--help"}


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_tutorial(clone, page):
    from playwright.sync_api import expect
    from translate.storage import tbx

    steps = re.findall(r"\| `(\w+)` \| `(\w)` \| \w+ (\w+),", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"))
    for line in "".join(blocks("docs/tutorial.md", "sh")).splitlines():
        if line != "taiyaku review":
            done = taiyaku(*shlex.split(line)[1:])
            assert done.returncode == line.startswith("taiyaku check") and "error" not in done.stderr
            continue
        with miner.review() as review:
            page.goto(review.url)
            for text, key, term in steps:
                page.get_by_label("Search").fill(text)
                page.keyboard.press("Enter")
                page.keyboard.press(key)
                expect(page.locator("#saved")).to_contain_text(f"Saved: {term} = ")
    units = tbx.tbxfile.parsestring((clone / "reviewed.tbx").read_bytes()).units
    assert {(unit.source, unit.target) for unit in units} == {
        ("中央銀行", "central bank"),
        ("小惑星の試料", "asteroid sample"),
    }
    assert pairs_in(clone / "taiyaku-work", "check.tsv", ("segment", "term")) == {("translation.csv:2", "中央銀行")}
    assert len((clone / "termbase.csv").read_text(encoding="utf-8").splitlines()) == 6


def test_the_python_page(clone, capsys):
    for block in blocks("docs/python.md", "python"):
        exec(block, {})
    assert "中央銀行 central bank" in capsys.readouterr().out and (clone / "ja-zh.tbx").exists()


if __name__ == "__main__":
    (ROOT / "docs/commands.md").write_text(reference(), encoding="utf-8")
