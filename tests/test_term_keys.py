import pytest
import saving
from helpers import EN, JA

from taiyaku import miner
from taiyaku.indexer.languages.term_keys import term_key

DIFFERENT = """on-chain|off-chain  opt in|opt out  C++|C#  C++|C  experiment|experience  HTTPS|HTTP  https|http  AIDS|aid
vitamin A deficiency|vitamin deficiency  vitamin a deficiency|vitamin deficiency  A record|record  .NET|net  1.5|15
goods|good  news|new  building|build  bank of Japan|Japan bank  not null|null  iOS|io  bases|bass  1-2|12"""
SAME = """battery|batteries  heat stroke|heatstroke  on-chain|onchain  Policy Rates|policy rate  POLICY RATES|policy rate
the Bank of Japan|bank of japan  win a medal|win medals  APIs|API  txids|txid  children|child  café|cafe  ＡＰＩ|API
U.S.|US  Node.js|NodeJS  colour centre|color center  organisations|organization  user’s guide|user's guide  indices|index"""


def pairs(text):
    return [tuple(pair.split("|")) for pair in text.replace("\n", "  ").split("  ")]


@pytest.mark.parametrize(("first", "second"), pairs(DIFFERENT))
def test_different_english_terms(first, second):
    assert term_key(first, "en") != term_key(second, "en")


@pytest.mark.parametrize(("first", "second"), pairs(SAME))
def test_english_spellings_and_inflections(first, second):
    assert term_key(first, "en") == term_key(second, "en")


def test_japanese_spellings():
    for first, second in pairs(
        "サーバー|サーバ  ﾘﾁｳﾑ・ｲｵﾝ|リチウムイオン  仮想 DOM|仮想ＤＯＭ  ヴァイオリン|バイオリン"
    ):
        assert term_key(first, "ja") == term_key(second, "ja")
    for first, second in pairs("ビール|ビル  カード|カド  C++言語|C#言語"):
        assert term_key(first, "ja") != term_key(second, "ja")


def test_a_near_miss_is_neither_known_nor_right(workspace, tmp_path):
    own = [("ja", "en"), ("政策金利", "rate policy"), ("リチウムイオン電池", "lithium ion batteries")]
    path = saving.as_table(tmp_path / "own.csv", own)
    marks = {row["ja"]: row["termbase"] for row in miner.run(JA, EN, workspace=workspace, dictionary=path).terms.rows()}
    assert (marks["政策金利"], marks["リチウムイオン電池"]) == ("conflict", "known")
    assert miner.evaluate("terms", path, workspace=workspace).right == 1
