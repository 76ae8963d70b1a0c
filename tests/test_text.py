"""Characters, sentence ends and encodings."""

import pytest
from helpers import corpus_of

from taiyaku import miner
from taiyaku.indexer.languages.identification import language_of_text
from taiyaku.indexer.languages.scripts import normalise
from taiyaku.indexer.readers.text import whole_text


def sentences(language, text):
    corpus = corpus_of(language, text)
    numbers = corpus.passage_starts[1] + list(range(corpus.passage_starts[2] - corpus.passage_starts[1]))
    return corpus.sentences(numbers, numbers + 1)


@pytest.mark.parametrize(
    ("written", "usual"),
    [
        ("semi\u00adcon\u200bductor\ufeff", "semiconductor"),
        ("⾦利と⻑期", "金利と長期"),
        ("0～2歳", "0〜2歳"),
        ("e\ufb03cient\u00a0non\u2011stop", "efficient non-stop"),
        ("葛\U000e0100城", "葛城"),
        ("ﾃﾞｰﾀとハ゛ス", "データとバス"),
        ("サ－バのユ―ザ―が", "サーバのユーザーが"),
        ("３．５㎏", "3.5kg"),
        ("ガウス－ザイデル法（Ａ－１）", "ガウス－ザイデル法（A－1）"),
    ],
)
def test_the_normal_form(written, usual):
    assert normalise(written) == usual == normalise(usual)


def test_a_query_is_normalised_like_a_document(tmp_path):
    miner.index(["The semi\u00adconductor plant opened.", "Rain fell."], "en", workspace=tmp_path / "work")
    assert len(miner.search("semicon\u200bductor", workspace=tmp_path / "work")) == 1


@pytest.mark.parametrize(
    ("language", "parts", "joint"),
    [
        ("ja", ["金利は３．５％だ．", "しかし，雨が降った．", "本当か？", "そうだ."], ""),
        ("ja", ["台風が来た.", "雨が降った!", "風も吹いた｡"], ""),
        ("en", ["See Mori et al. (2020), Eq. 4 and Sec. 2.", "It was approx. 30 on Jan. 5.", "Done."], " "),
    ],
)
def test_sentence_ends(language, parts, joint):
    assert sentences(language, joint.join(parts)) == list(map(normalise, parts))


def test_utf_8_after_a_megabyte_of_ascii(tmp_path):
    (path := tmp_path / "a.txt").write_text("plain words\n" * 100_000 + "the café’s door\n", encoding="utf-8")
    assert whole_text(path, None, 10**7).endswith("the café’s door\n")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(
            (text, name)
            for text in ("金利,rate", "メモリ,memory", "日銀は金利を上げた。")
            for name in ("cp932", "euc_jp")
        ),
        ("日銀は金利を上げた。", "iso2022_jp"),
        ("ﾒﾓﾘ,memory", "cp932"),
        ("信息检索;语料库,a;b", "gbk"),
        ("資訊檢索;語料庫,a;b", "big5"),
        ("The café’s open.", "cp1252"),
    ],
)
def test_a_short_file_is_read_rightly_or_refused(tmp_path, text, encoding):
    (path := tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert whole_text(path, encoding, 100) == text
    try:
        assert whole_text(path, None, 100) == text
    except miner.InputError as error:
        assert "--encoding" in str(error) and "日銀" not in text


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Debian の apt コマンドで install する。", "ja"),
        ("独立行政法人国立高等専門学校機構法", "ja"),
        ("The temple (清水寺) was founded in the eighth century.", "en"),
        ("中央银行在今天的会议上决定提高政策利率，这是今年第一次。", "other"),
        ("중앙은행은 기준 금리를 인상했다.", "other"),
        ("Der Leitzins wurde von der Bank nicht erhöht.", "other"),
        ("for (i = 0; i < n; i++) { if (a[i]) b(); }", None),
    ],
)
def test_the_language_of_a_passage(text, language):
    assert language_of_text(text) == language
