"""The review page in a real browser, and what becomes of its decisions."""

import pytest
import urllib3
from helpers import EN, JA, pairs_in, records, table, write_jsonl
from playwright.sync_api import expect

from taiyaku import miner
from taiyaku.miner.reviewing.store import Change, ReviewStore
from taiyaku.miner.workspace.folder import Workspace

RATE, BANK = ("政策金利", "policy rate"), ("中央銀行", "central bank")


def decided(workspace, name="terms.tsv"):
    """As a new process would read them."""
    store = ReviewStore(workspace)
    return {
        store.table(name).pair(row): (row["status"], row["usage"], row["note"])
        for row in store.rows(name)
        if "status" in row
    }


@pytest.fixture
def review(workspace, page):
    with miner.review(workspace=workspace) as running:
        page.on("request", lambda request: request.url.startswith(running.url) or pytest.fail(request.url))
        page.goto(running.url)
        expect(page.locator("tbody tr")).to_have_count(100)
        yield running


def find(page, text):
    page.keyboard.press("/")
    expect(page.get_by_label("Search")).to_be_focused()
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")
    expect(page.locator("tr[aria-selected]")).to_contain_text(text)
    page.evaluate("page.loading")


def settle(page):
    page.evaluate("review.queue")


def test_quick_keys_lose_nothing_and_undo_goes_back(workspace, review, page):
    first = [(row["ja"], row["en"]) for row in table(workspace, "terms.tsv")[:4]]
    page.keyboard.type("arpjf")
    settle(page)
    marks = [("accepted", "", ""), ("rejected", "", ""), ("accepted", "preferred", ""), ("accepted", "forbidden", "")]
    assert decided(workspace) == dict(zip(first, marks, strict=True))
    page.keyboard.type("uuu")
    settle(page)
    assert decided(workspace) == {first[0]: marks[0]}
    expect(page.locator("tr[aria-selected]")).to_contain_text(first[1][0])


def test_edit_note_and_add(workspace, review, page):
    markup = "<img src=x> rate"
    find(page, "政策金利")
    page.keyboard.press("e")
    page.get_by_label("English").fill(markup)
    page.get_by_label("Note").fill("house style")
    page.keyboard.press("Enter")
    expect(page.locator("tr[aria-selected]")).to_contain_text(markup)
    assert page.locator("tr[aria-selected] mark").all_inner_texts() == list(RATE) and not page.locator("img").count()
    page.keyboard.press("+")
    page.get_by_label("Japanese").fill("量的緩和")
    page.get_by_label("English").fill("quantitative easing")
    page.keyboard.press("Enter")
    settle(page)
    assert decided(workspace) == {
        ("政策金利", markup): ("accepted", "", "house style"),
        ("量的緩和", "quantitative easing"): ("accepted", "", ""),
    }
    page.keyboard.type("uu")
    settle(page)
    assert decided(workspace) == {}
    expect(page.locator("tr[aria-selected]")).to_contain_text("policy rate")


def test_filters_and_paging_skip_no_row(workspace, review, page):
    rows = table(workspace, "terms.tsv")
    page.get_by_label("Any status").select_option("undecided")
    page.keyboard.type("a" * 103)
    settle(page)
    assert set(decided(workspace)) == {(row["ja"], row["en"]) for row in rows[:103]}
    page.get_by_label("Any status").select_option("")
    page.get_by_label("Any kind").select_option("noun")
    page.get_by_label("Any category").select_option("科学")
    page.get_by_label("Any score").select_option("0.5")
    page.get_by_label("New or known").select_option("unlisted")
    wanted = [
        row
        for row in rows
        if (row["kind"], row["in_dictionary"]) == ("noun", "no")
        and float(row["score"]) >= 0.5
        and "科学/" in row["categories"]
    ]
    assert wanted
    expect(page.locator("td:first-child .term")).to_have_text([row["ja"] for row in wanted])


def test_both_documents_side_by_side(review, page):
    find(page, "政策金利")
    page.keyboard.press("d")
    expect(page.locator("article[lang=ja] mark").first).to_have_text("政策金利")
    expect(page.locator("article[lang=en] mark").first).to_have_text("policy rate")


def test_category_matches_and_pivot_pairs(workspace, aligned_copy, review, page):
    worst = table(workspace, "categories.tsv")[0]
    page.get_by_role("tab", name="Category pairs").click()
    expect(page.locator("th").first).to_have_text("Japanese")
    expect(page.locator("tr[aria-selected]")).to_contain_text(worst["en"] + worst["en_documents"])
    page.keyboard.press("r")
    settle(page)
    assert (worst["ja"], worst["en"]) not in {
        (row["ja"], row["en"]) for row in miner.categories(workspace=workspace).rows()
    }
    with miner.review(workspace=aligned_copy) as other:
        second = page.context.new_page()
        second.goto(other.url)
        second.get_by_role("tab", name="Japanese-Chinese").click()
        expect(second.locator("thead")).to_contain_text("English bridge")
        second.keyboard.type("ra")
        settle(second)
    before, result = table(aligned_copy, "pivot.tsv"), miner.pivot(workspace=aligned_copy)
    assert result.counts["labels used"] == 2 and before[0]["zh"] not in {row["zh"] for row in result.rows()}


def test_a_stopped_server_is_not_taken_for_a_save(review, page):
    review.close()
    page.context.set_offline(True)
    page.keyboard.press("a")
    expect(page.locator("#saved")).to_contain_text("Not saved")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Host": "other.example"},
        {"Content-Type": "text/plain"},
    ],
    ids=str,
)
def test_other_sites_cannot_post(workspace, headers):
    with miner.review(workspace=workspace) as running:
        change = {"table": "terms.tsv", "pair": RATE, "status": "rejected"}
        assert running.url.startswith("http://127.0.0.1:")
        assert urllib3.request("POST", f"{running.url}decide", json=change, headers=headers).status in (400, 403)
        assert decided(workspace) == {}
        assert urllib3.request("POST", f"{running.url}decide", json=change).status == 200


def test_review_goes_on_while_another_command_writes(workspace):
    miner.pairs(workspace=workspace, days=1)
    with Workspace.edit(workspace), miner.review(workspace=workspace) as running:
        assert (
            urllib3.request(
                "POST", f"{running.url}decide", json={"table": "terms.tsv", "pair": RATE, "status": "accepted"}
            ).status
            == 200
        )
    assert list(decided(workspace)) == [RATE]


def test_decisions_survive_and_feed_the_next_run(workspace, tmp_path):
    changes = [
        Change("terms.tsv", RATE, edited=("政策金利", "key rate")),
        Change("terms.tsv", BANK, "rejected", note="no"),
    ]
    changes += [
        Change("terms.tsv", pair, "accepted") for pair in (("鵺", "Zorblax"), ("麒麟", "Vexmoor"), ("獏", "Quibbet"))
    ]
    ReviewStore(workspace).decide(changes)
    before, texts = decided(workspace), {JA: "鵺と麒麟と獏。", EN: "Zorblax, Vexmoor and Quibbet."}
    assert miner.status(workspace).states["terms"] == "out of date"
    sources = [
        write_jsonl(tmp_path / path.name, [*records(path)[::-1], {"id": "x", "text": text}])
        for path, text in texts.items()
    ]
    miner.run(*sources, workspace=workspace)
    found = pairs_in(workspace, "terms.tsv")
    assert {("政策金利", "key rate"), ("麒麟", "Vexmoor")} <= found and not {RATE, BANK} & found
    assert decided(workspace) == before


def test_a_decision_holds_for_another_spelling(workspace):
    ReviewStore(workspace).decide([Change("terms.tsv", ("ﾘﾁｳﾑ・ｲｵﾝ電池", "The Lithium Ion Battery"), "rejected")])
    assert "リチウムイオン電池" not in {
        row["ja"] for row in miner.terms(workspace=workspace).rows() if row["en"] == "lithium-ion battery"
    }
