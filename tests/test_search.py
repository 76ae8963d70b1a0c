import pytest
from helpers import taiyaku

from taiyaku import miner


def first_titles(hits):
    return [next(hit.title for hit in hits if hit.language == language) for language in ("ja", "en")]


@pytest.mark.parametrize("query", ["火山灰", "volcanic ash", "Sakurajima", "桜島の噴火", "erupted"])
def test_either_language_finds_both(mined, query):
    assert first_titles(miner.search(query, workspace=mined)) == ["桜島が噴火、火山灰に注意", "Sakurajima erupts"]


def test_a_parent_category_finds_its_children(mined):
    hits = miner.search("battery cell", workspace=mined, category=["経済", "business"])
    assert {hit.categories for hit in hits} == {("経済/産業",), ("Business/Companies",)}


def test_dates_are_inclusive(mined):
    day = miner.search("火山灰", workspace=mined)[0].date
    assert {hit.date for hit in miner.search("火山灰", workspace=mined, since=day, until=day.replace("-", "/"))} == {
        day
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"category": "Markets"}, "did you mean Business/Markets"),
        ({"since": "2024-05-02", "until": "2024-05-01"}, "is after"),
    ],
)
def test_impossible_filters_are_explained(mined, options, message):
    with pytest.raises(miner.InputError, match=message):
        miner.search("bank", workspace=mined, **options)


def test_prints_id_title_and_snippet(mined):
    hit = miner.search("tsunami", workspace=mined)[0]
    printed = taiyaku("search", "tsunami", "-w", mined, "--from", "2024-01-01").stdout
    assert f"{hit.id}  {hit.title}" in printed and "津波" in hit.snippet and hit.snippet in printed
