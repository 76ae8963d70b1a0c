"""The review page in a real browser, and what becomes of its decisions."""

import pytest
import urllib3
from helpers import JA, decided, records, table
from playwright.sync_api import expect

from taiyaku import miner
from taiyaku.miner.decisions.drafting import Request
from taiyaku.miner.reviewing.store import ReviewStore
from taiyaku.miner.workspace.folder import Workspace

RATE, BANK = ("政策金利", "policy rate"), ("中央銀行", "central bank")


@pytest.fixture
def review(workspace, page):
    with miner.review(workspace=workspace) as running:
        page.on("request", lambda request: request.url.startswith(running.url) or pytest.fail(request.url))
        page.goto(f"{running.url}#tab=terms.tsv&core=")
        expect(page.locator("tbody tr")).to_have_count(100)
        yield running


@pytest.fixture
def other(review, page):
    """A second reviewer's tab, which hears of nothing until it acts."""
    second = page.context.new_page()
    second.add_init_script("addEventListener('focus', (event) => event.stopImmediatePropagation())")
    second.goto(review.url)
    find(second, "政策金利")
    find(page, "政策金利")
    return second


def find(page, text):
    expect(page.locator("tbody")).to_be_attached()
    page.keyboard.press("/")
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")
    expect(page.locator("tr[aria-selected]")).to_contain_text(text)
    settle(page)


def settle(page):
    page.evaluate("review.keys.then(() => review.queue)")


def fill(page, key, label, text):
    page.keyboard.press(key)
    page.locator("#editor").get_by_label(label).fill(text)
    page.keyboard.press("Enter")
    settle(page)


def test_quick_keys_lose_nothing_and_undo_goes_back(workspace, review, page):
    first = [(row["ja"], row["en"]) for row in table(workspace, "terms.tsv")[:4]]
    page.keyboard.type("arpjf")
    settle(page)
    marks = [("accepted", "", ""), ("rejected", "", ""), ("", "preferred", ""), ("", "forbidden", "")]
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
    expect(page.locator("#editor")).to_be_hidden()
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
    expect(page.locator("#editor")).to_be_hidden()
    page.keyboard.type("uu")
    settle(page)
    assert decided(workspace) == {}
    expect(page.locator("tr[aria-selected]")).to_contain_text("policy rate")


def test_filters_and_paging_skip_no_row(workspace, review, page):
    rows = table(workspace, "terms.tsv")
    page.get_by_label("Any status").select_option("undecided")
    page.get_by_label("Any status").blur()
    page.keyboard.type("a" * 103)
    settle(page)
    assert set(decided(workspace)) == {(row["ja"], row["en"]) for row in rows[:103]}
    page.get_by_label("Any status").select_option("")
    page.get_by_label("Any kind").select_option("noun")
    page.get_by_label("Any category").select_option("科学")
    page.get_by_label("However likely").select_option("0.5")
    page.get_by_label("New or known").select_option("unlisted")
    wanted = [
        row
        for row in rows
        if (row["kind"], row["in_dictionary"]) == ("noun", "no")
        and float(row["probability"]) >= 0.5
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


def test_a_stopped_server_keeps_the_text_and_says_so(review, page):
    review.close()
    page.context.set_offline(True)
    page.keyboard.press("a")
    expect(page.locator("#saved")).to_contain_text("Not saved")
    assert not page.locator("tr.accepted").count()
    fill(page, "n", "Note", "half an hour's thought")
    expect(page.locator("#editor output")).to_contain_text("Not saved")
    expect(page.get_by_label("Note")).to_have_value("half an hour's thought")
    page.keyboard.press("Escape")
    find(page, "政策金利")
    expect(page.locator("#stopped")).to_be_visible()


def test_a_note_follows_an_entry_that_another_tab_has_edited(workspace, page, other):
    fill(page, "e", "English", "key rate")
    fill(other, "n", "Note", "ask the client")
    assert decided(workspace) == {("政策金利", "key rate"): ("accepted", "", "ask the client")}


def test_an_undo_takes_back_only_its_own_field_and_outlives_a_reload(workspace, page, other):
    page.keyboard.press("a")
    settle(page)
    other.keyboard.press("p")
    fill(other, "n", "Note", "house style")
    page.reload()
    expect(page.locator("tbody")).to_contain_text("house style")
    page.keyboard.press("u")
    settle(page)
    assert decided(workspace) == {RATE: ("", "preferred", "house style")}


def test_a_stale_note_is_a_named_conflict(workspace, page, other):
    fill(page, "n", "Note", "first")
    fill(other, "n", "Note", "second")
    expect(other.locator("#editor output")).to_contain_text("its note was set to “first” by")
    assert decided(workspace) == {RATE: ("", "", "first")}
    other.keyboard.press("Enter")
    expect(other.locator("#editor")).to_be_hidden()
    assert decided(workspace) == {RATE: ("", "", "second")}


def test_clearing_an_edit_keeps_the_entry_and_a_mark_changes_no_status(workspace, review, page, tmp_path):
    find(page, "政策金利")
    fill(page, "e", "English", "key rate")
    page.keyboard.type("crkff")
    settle(page)
    assert decided(workspace) == {("政策金利", "key rate"): ("rejected", "", "")}
    find(page, "key rate")
    page.keyboard.press("c")
    settle(page)
    miner.export(tmp_path / "a.txt", workspace=workspace)
    assert "政策金利\tkey rate\n" in (tmp_path / "a.txt").read_text(encoding="utf-8")


def test_a_key_just_after_the_editor_has_closed_counts(workspace, review, page):
    find(page, "政策金利")
    fill(page, "e", "English", "key rate")
    page.locator("#editor [name=second]").dispatch_event("keydown", {"key": "r"})
    settle(page)
    assert decided(workspace) == {("政策金利", "key rate"): ("rejected", "", "")}


def test_stray_keys_decide_nothing(workspace, review, page):
    page.get_by_role("button", name="Reject").click()
    page.keyboard.press("Space")
    settle(page)
    page.evaluate("inLine(() => new Promise((resolve) => (window.goOn = resolve))), 0")  # A slow save.
    page.keyboard.type("a/rare")
    expect(page.get_by_label("Search")).to_have_value("rare")
    page.evaluate("goOn()")
    settle(page)
    assert sorted(status for status, *_ in decided(workspace).values()) == ["accepted", "rejected"]


def test_enter_in_a_composition_saves_nothing(workspace, review, page):
    page.keyboard.press("n")
    page.get_by_label("Note").fill("ようかくにん")
    for composing in ({"isComposing": True}, {"keyCode": 229}):
        page.get_by_label("Note").dispatch_event("keydown", {"key": "Enter", **composing})
    settle(page)
    assert page.locator("#editor").is_visible() and decided(workspace) == {}


def test_show_more_skips_nothing_that_others_left(workspace, review, page):
    rows = table(workspace, "terms.tsv")
    page.get_by_label("Any status").select_option("undecided")
    settle(page)
    ReviewStore(workspace).decide([Request("terms.tsv", (row["ja"], row["en"]), "accepted") for row in rows[:20]])
    page.get_by_text("Show more").press("Enter")
    expect(page.locator("td:first-child .term")).to_have_text([row["ja"] for row in rows[:200]])
    expect(page.locator("#filters output")).to_have_text(f"{len(rows) - 20} of {len(rows)}")
    expect(page.locator("tbody tr").nth(100)).to_be_focused()


def test_a_reload_keeps_the_filters_and_the_place(review, page):
    page.get_by_label("Any kind").select_option("noun")
    page.get_by_label("Any kind").blur()
    page.keyboard.type("j" * 105)
    term = page.locator("tr[aria-selected] .term").first.inner_text()
    page.wait_for_url("**place=105*")
    page.reload()
    expect(page.locator("tr[aria-selected] .term").first).to_have_text(term)
    expect(page.get_by_label("Any kind")).to_have_value("noun")


def test_concepts_history_and_the_concordance(workspace, review, page):
    find(page, "政策金利")
    page.keyboard.press("m")
    find(page, "中央銀行")
    page.keyboard.press("m")
    expect(page.locator("tr[aria-selected] .concept")).to_contain_text("政策金利 = policy rate")
    page.keyboard.press("v")
    count = sum((record["title"] + record["text"]).count("中央銀行") for record in records(JA))
    expect(page.locator("article[lang=ja] li mark")).to_have_text(["中央銀行"] * count)
    expect(page.locator("article[lang=ja] .rivals")).to_contain_text("central bank")
    assert "central bank" in page.locator("article[lang=ja] .translation").first.inner_text().lower()
    page.keyboard.press("Escape")
    page.keyboard.press("h")
    expect(page.locator("#viewer")).to_contain_text("joined the concept of 中央銀行")
    page.locator("#viewer").get_by_role("button", name="Undo").click()
    expect(page.locator("#saved")).to_contain_text("Undone")
    find(page, "中央銀行")
    assert not page.locator("tr[aria-selected] .concept").count()


def test_only_the_printed_address_answers(workspace):
    with miner.review(workspace=workspace) as running:
        root = running.url.rsplit("/", 2)[0]
        assert [urllib3.request("GET", f"{root}/{path}").status for path in ("", "tabs", "x/tabs")] == [404] * 3
        once = running.one_time_url()
        assert [urllib3.request("GET", once).status for _ in range(2)] == [200, 404]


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
        change = {"tab": "a", "requests": [{"table": "terms.tsv", "pair": RATE, "status": "rejected"}]}
        assert running.url.startswith("http://127.0.0.1:")
        assert urllib3.request("POST", f"{running.url}decide", json=change, headers=headers).status in (400, 403)
        assert decided(workspace) == {}
        assert urllib3.request("POST", f"{running.url}decide", json=change).status == 200


def test_review_goes_on_while_another_command_writes(workspace):
    miner.pairs(workspace=workspace, days=1)
    with Workspace.edit(workspace), miner.review(workspace=workspace) as running:
        assert (
            urllib3.request(
                "POST",
                f"{running.url}decide",
                json={"tab": "a", "requests": [{"table": "terms.tsv", "pair": RATE, "status": "accepted"}]},
            ).status
            == 200
        )
    assert list(decided(workspace)) == [RATE]
