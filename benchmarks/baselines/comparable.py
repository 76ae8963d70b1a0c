# /// script
# requires-python = ">=3.14"
# dependencies = ["jaconv", "jamdict-data", "numpy", "PyStemmer", "scikit-learn", "scipy", "sudachidict-core", "sudachipy>=0.7"]
# ///
"""The baseline for collections that share a field but no sentences.

    uv run comparable.py SET OUT.tsv           the classic method
    python comparable.py SET OUT.tsv MODEL     a sentence encoder instead, such as sentence-transformers/LaBSE

Both list each side's frequent phrases first. The classic method is TermSuite's: translate a term whole or part by
part (JMdict, JMnedict, its romanised reading), keep what the English collection attests, and choose by the likeness
of the two terms' contexts. The encoder pairs phrases by the margin of their embeddings' cosine (CSLS).
"""

import gzip
import json
import re
import sqlite3
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby, product
from pathlib import Path

import jaconv
import jamdict_data
import numpy as np
import Stemmer
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize
from sudachipy import Dictionary, SplitMode

MIN_COUNT = 3
EDGE_WORDS = ENGLISH_STOP_WORDS - {"system", "interest", "fire", "bill", "name", "call", "empty", "side", "top", "full"}
GLOSSES = """
    SELECT h.text, g.text FROM (SELECT text, idseq FROM Kanji UNION ALL SELECT text, idseq FROM Kana) h
    JOIN Sense s USING (idseq) JOIN SenseGloss g ON g.sid = s.ID
    UNION ALL SELECT h.text, g.text FROM (SELECT text, idseq FROM NEKanji UNION ALL SELECT text, idseq FROM NEKana) h
    JOIN NETranslation s USING (idseq) JOIN NETransGloss g ON g.tid = s.ID"""
Word = tuple[str, str]  # surface, reading
Row = tuple[float, str, str]
stem = cache(Stemmer.Stemmer("english").stemWord)


@cache
def key(english: str) -> tuple[str, ...]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", english.lower()) if not unicodedata.combining(c))
    return tuple(
        sorted(stem(w) for w in re.findall(r"\w+", re.sub(r"\(.*?\)", "", plain)) if w not in ("of", "the", "to", "a"))
    )


def texts(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as stream:
        return [f"{d.get('title', '')}\n{d['text']}" for d in map(json.loads, stream)]


def japanese_phrases(documents: list[str]) -> tuple[list[list[str]], dict[str, list[Word]]]:
    tokenizer, parts, found = Dictionary().tokenizer(SplitMode.A), {}, []
    for text in documents:
        found.append([])
        for line in re.split("[。\n]", text):
            for nominal, run in groupby(
                tokenizer.tokenize(line[:4000]), lambda m: m.part_of_speech()[0] in ("名詞", "接頭辞", "接尾辞")
            ):
                words = [(m.surface(), m.reading_form()) for m in run] if nominal else []
                for first in range(len(words)):
                    for last in range(first + 1, min(first + 5, len(words)) + 1):
                        if not (term := "".join(surface for surface, _ in words[first:last])).isascii():
                            parts.setdefault(term, words[first:last])
                            found[-1].append(term)
    return found, parts


def english_phrases(text: str) -> Iterator[str]:
    for clause in re.split(r"[^\w\s'-]+|\n", text.lower()):
        words = clause.split()
        for first, word in enumerate(words):
            for last in range(first + 1, min(first + 4, len(words)) + 1) if word not in EDGE_WORDS else ():
                if words[last - 1] not in EDGE_WORDS:
                    yield " ".join(words[first:last])


def counted(documents: list) -> tuple[list[str], sparse.csr_matrix]:
    """The frequent phrases, and the documents that hold each."""
    counter = CountVectorizer(analyzer=list)
    table = counter.fit_transform(documents).T.tocsr()
    kept = np.flatnonzero(table.sum(axis=1) >= MIN_COUNT)
    return list(counter.get_feature_names_out()[kept]), table[kept].sign()


def classic(ja_documents: list[list[str]], parts: dict[str, list[Word]], english: list[str]) -> Iterator[Row]:
    glosses: dict[str, list[tuple[str, ...]]] = defaultdict(list)
    for head, gloss in sqlite3.connect(jamdict_data.JAMDICT_DB_PATH).execute(GLOSSES):
        if head in parts and key(gloss) not in glosses[head]:
            glosses[head].append(key(gloss))
    (ja, ja_table), (en, en_table) = counted(ja_documents), counted(map(english_phrases, english))
    attested: dict[tuple[str, ...], int] = {}
    frequency = np.diff(en_table.indptr)
    for row in np.argsort(-frequency, kind="stable"):
        attested.setdefault(key(en[row]), row)
        attested.setdefault((stem(re.sub(r"\W", "", en[row])),), row)

    words = CountVectorizer(analyzer=list, min_df=3, max_df=0.2, max_features=8000, binary=True)
    en_bags = words.fit_transform([stem(w) for w in re.findall(r"\w+", text.lower())] for text in english)
    ja_bags = words.transform(
        [w for term in set(terms) for gloss in glosses[term][:3] for w in gloss] for terms in ja_documents
    )
    ja_bags, en_bags = (TfidfTransformer().fit_transform(bags).astype(np.float32) for bags in (ja_bags, en_bags))

    def romanised(run: list[Word]) -> tuple[str]:
        latin = jaconv.kata2alphabet("".join(reading for _, reading in run))
        return (stem(re.sub(r"(?<=[ou])u|(?<=o)o|\W", "", latin.lower())),)

    def translations(run: list[Word]) -> list[tuple[str, ...]]:
        text = "".join(surface for surface, _ in run)
        return [key(text)] if text.isascii() else [*glosses[text][:8], romanised(run)]

    for row, term in enumerate(ja):
        run, options = parts[term], {}
        splits = (
            [[run]] + [[run[:at], run[at:]] for at in range(1, len(run))] + [[[w] for w in run]] * (2 < len(run) < 4)
        )
        for split in splits:
            for rank, choice in enumerate(product(*map(translations, split))):
                if (hit := attested.get(tuple(sorted(sum(choice, ()))))) is not None:
                    options.setdefault(hit, 0.05 * len(key(en[hit])) - 0.02 * np.log1p(rank))
        if options:
            hits = list(options)
            likeness = (normalize(en_table[hits] @ en_bags) @ normalize(ja_table[row] @ ja_bags).T).toarray().ravel()
            scores = (
                likeness
                + list(options.values())
                - 0.1 * abs(np.log(frequency[hits] / len(english) * len(ja_documents) / ja_table[row].nnz))
            )
            yield scores.max(), term, en[hits[scores.argmax()]]


def encoded(ja_documents: list[list[str]], english: list[str], name: str) -> Iterator[Row]:
    from sentence_transformers import SentenceTransformer

    (ja, _), (en, _) = counted(ja_documents), counted(map(english_phrases, english))
    model = SentenceTransformer(name, model_kwargs={"torch_dtype": "bfloat16"})
    a, b = (model.encode(side, batch_size=256, normalize_embeddings=True) for side in (ja, en))
    crowding = np.concatenate(
        [np.partition(b[at : at + 2000] @ a.T, -10)[:, -10:].mean(1) for at in range(0, len(b), 2000)]
    )
    for at in range(0, len(a), 2000):
        cosine = a[at : at + 2000] @ b.T
        margin = 2 * cosine - crowding - np.partition(cosine, -10)[:, -10:].mean(1, keepdims=True)
        yield from zip(margin.max(1), ja[at:], (en[column] for column in margin.argmax(1)))


def main(folder: Path, out: Path, model: str | None = None) -> None:
    (ja_documents, parts), english = japanese_phrases(texts(folder / "ja.jsonl.gz")), texts(folder / "en.jsonl.gz")
    rows = encoded(ja_documents, english, model) if model else classic(ja_documents, parts, english)
    out.write_text("ja\ten\n" + "".join(f"{ja}\t{en}\n" for _, ja, en in sorted(rows, reverse=True)), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
