import random
import sys

import numpy as np
import pytest
from helpers import JA, corpus_of, records

from taiyaku.indexer import workers
from taiyaku.indexer.dictionaries.translation import Translator
from taiyaku.indexer.text import analysis
from taiyaku.indexer.text.corpus import BODY


def sentences(corpus):
    numbers = np.arange(len(corpus.sentence_starts) - 1)
    return corpus.sentences(numbers, numbers + 1)


@pytest.mark.parametrize("language", ["ja", "en"])
@pytest.mark.parametrize("seed", range(5))
def test_no_character_is_lost(language, seed):
    pieces = [
        "金利",
        "。",
        "\n",
        " ",
        "…",
        "㈱",
        "Node.js",
        "1,000",
        "'s",
        "-",
        "😀",
        "\t",
        "\x00",
        "é",
        "（",
        "word",
        "ﷺ",
    ]
    text = "".join(random.Random(seed).choices(pieces, [40 if language == "ja" else 1] + [2] * 16, k=3000)).strip()
    assert corpus_of(language, text).passage(0, BODY) == text


@pytest.mark.parametrize(
    ("language", "filler", "word"), [("ja", "金利", "桜島"), ("ja", "㍿あ", "桜島"), ("en", "ab ", "volcano")]
)
def test_the_end_of_an_unbroken_text_is_analysed(language, filler, word):
    corpus = corpus_of(language, filler * 60_000 + word)
    assert word in corpus.terms and np.diff(corpus.sentence_starts).max() <= 200


def test_sentence_boundaries():
    assert sentences(corpus_of("ja", "「はい。」と言った。次へ！\n見出し\n終わり")) == [
        "「はい。」と言った。",
        "次へ！",
        "見出し",
        "終わり",
    ]
    english = ["Dr. J. Smith paid $3.50 in the U.S. today, e.g. by card.", '"Really?"', "Yes."]
    assert sentences(corpus_of("en", " ".join(english))) == english


def test_width_makes_no_difference():
    assert corpus_of("ja", "ﾃﾞｰﾀﾍﾞｰｽとＡＰＩ").vocabulary == corpus_of("ja", "データベースとAPI").vocabulary


@pytest.mark.parametrize("forked", [True, False])
def test_worker_processes_give_the_same_corpus(monkeypatch, forked):
    monkeypatch.setattr(workers, "can_fork", lambda: forked and sys.platform == "linux")
    texts = [record["text"] for record in records(JA)]
    whole = corpus_of("ja", *texts)
    monkeypatch.setitem(analysis.FIRST_BATCH, "ja", 50)
    monkeypatch.setitem(analysis.SMALL_SOURCE, "ja", 50)
    in_batches = corpus_of("ja", *texts)
    assert in_batches.vocabulary == whole.vocabulary and np.array_equal(in_batches.tokens, whole.tokens)


@pytest.mark.parametrize(
    ("ja", "en"),
    [("勝った", "won"), ("寺", "temples"), ("仁和寺", "Ninna-ji"), ("新橋", "Shimbashi"), ("大野さん", "Ōno"), ("三月堂", "Sangatsudo"),
     ("チャンキング", "chunking"), ("新しいNode.js", "node.js"), ("版はv8.1.0です", "8.1"), ("九月", "September")],
)  # fmt: skip
def test_translation_reaches(ja, en):
    source, target = corpus_of("ja", ja), corpus_of("en", en)
    assert Translator(target, {}).translate(source).table.max(axis=0).toarray().min() > 0.5
