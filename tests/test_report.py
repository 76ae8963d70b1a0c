from helpers import EN, JA, records, table, write_jsonl

from taiyaku import miner


def test_report_shows_every_result_and_fetches_nothing(mined, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((mined / "results/report.html").as_uri())
    assert page.locator("tbody tr").count() == 100
    page.get_by_text("Show more").click()
    assert page.locator("tbody tr").count() == min(200, len(table(mined, "terms.tsv")))
    page.get_by_label("Search").fill("ちゅうおうぎんこう")
    assert page.locator("mark").all_inner_texts()[0] == "中央銀行"
    page.get_by_role("tab", name="Document pairs").click()
    assert page.locator("tbody tr").count() == 32
    page.get_by_role("tab", name="Category pairs").click()
    assert page.locator("svg .match").count() == page.locator("tbody tr").count() == len(table(mined, "categories.tsv"))
    assert len(requests) == 1


def test_markup_in_documents_stays_text(tmp_path, page):
    markup = "</script><img src=x><!--"
    documents = [record | {"id": record["id"] + markup, "categories": [markup]} for record in records(EN)]
    result = miner.run(JA, write_jsonl(tmp_path / "<b>.jsonl", documents), workspace=tmp_path / "work")
    page.goto(result.report.as_uri())
    assert markup in page.inner_text("tbody") and "<b>.jsonl" in page.inner_text("header")
    assert page.locator("img, b").count() == 0
