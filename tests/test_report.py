import pytest
from helpers import EN, JA, records, table, write_jsonl
from playwright.sync_api import expect

from taiyaku import miner
from taiyaku.miner.query.matching import matcher


def test_report_shows_every_result_and_fetches_nothing(mined, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((mined / "results/report.html").as_uri())
    rows = table(mined, "terms.tsv")
    expect(page.locator("#filters output")).to_have_text(f"{sum(row['core'] == 'yes' for row in rows)} of {len(rows)}")
    page.get_by_label("Core and the rest").select_option("")
    page.get_by_text("Show more").click()
    expect(page.locator("tbody tr")).to_have_count(200)
    page.get_by_label("Search").fill("ちゅうおうぎんこう")
    expect(page.locator("mark").first).to_have_text("中央銀行")
    page.get_by_role("tab", name="Document pairs").click()
    expect(page.locator("tbody tr")).to_have_count(32)
    page.get_by_role("tab", name="Category pairs").click()
    expect(page.locator("svg .match")).to_have_count(len(table(mined, "categories.tsv")))
    assert len(requests) == 1


def test_markup_in_documents_stays_text(tmp_path, page):
    markup = "</script><img src=x><!--"
    documents = [record | {"id": record["id"] + markup, "categories": [markup]} for record in records(EN)]
    result = miner.run(JA, write_jsonl(tmp_path / "<b>.jsonl", documents), workspace=tmp_path / "work")
    page.goto(result.report.as_uri())
    expect(page.locator("tbody")).to_contain_text(markup)
    assert "<b>.jsonl" in page.inner_text("header")
    assert page.locator("img, b").count() == 0


@pytest.fixture
def report(mined, page):
    page.goto((mined / "results/report.html").as_uri())
    expect(page.locator("mark").first).to_be_visible()
    return page


ROWS = [
    {"ja": "蒸気機関車", "en": "steam locomotive"},
    {"ja": "茶室", "en": "tea room"},
    {"ja": "茶", "en": "tea"},
    {"ja": "清水寺", "en": "Kiyomizu-dera"},
    {"ja": "寺", "en": "temple"},
    {"ja": "東寺", "en": "Tō-ji"},
    {"ja": "引越", "en": "moving house", "variants": "引っ越し"},
    {"ja": "サーバー", "en": "server"},
]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("tea", ["茶", "茶室", "蒸気機関車"]),
        ("寺", ["寺", "清水寺", "東寺"]),
        ("TOJI", ["東寺"]),
        ("kiyomizu dera", ["清水寺"]),
        ("room tea", ["茶室"]),
        ("引っ越し", ["引越"]),
        ("さーば", ["サーバー"]),
        ("coffee", []),
    ],
)
def test_the_pages_and_export_search_alike(report, query, expected):
    assert report.evaluate("([rows, query]) => search(rows, query).map((row) => row.ja)", [ROWS, query]) == expected
    assert {row["ja"] for row in filter(matcher(query), ROWS)} == set(expected)


def test_a_search_without_a_match_says_so(report):
    report.get_by_label("Search").fill("zzz")
    expect(report.get_by_text("Nothing matches")).to_be_visible()


def test_the_right_occurrence_is_marked(report):
    assert report.evaluate("[occurrences('steam and tea', 'tea'), occurrences('清水寺はその寺だ', '寺')]") == [
        [10],
        [6],
    ]


def test_sentences_from_the_collections_are_not_passed_off_as_a_pair(report, mined):
    row = next(row for row in table(mined, "terms.tsv") if row["evidence"] == "collections")
    report.get_by_label("Search").fill(f"{row['ja']} {row['en']}")
    expect(report.locator("tbody tr", has_text="not translations of each other")).not_to_have_count(0)


@pytest.mark.parametrize("width", [375, 740])
def test_nothing_breaks_on_a_narrow_screen(report, width):
    report.set_viewport_size({"width": width, "height": 800})
    heights = report.evaluate(
        "[...document.querySelectorAll('.score, .term')].slice(0, 60).map((node) => node.offsetHeight)"
    )
    assert max(heights) < 40 and report.evaluate("document.documentElement.scrollWidth") <= width
