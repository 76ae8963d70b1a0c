# /// script
# requires-python = ">=3.14"
# dependencies = ["bm25s", "eflomal", "numba", "numpy", "PyStemmer", "scipy", "sudachidict-core", "sudachipy>=0.7"]
# ///
"""The baseline for `taiyaku run`: what a practitioner assembles today from the best public parts.

    uv run pipeline.py SET OUT_DIR [DAYS]

Sudachi and EDICT (Debian package `edict`) translate each Japanese document, bm25s retrieves its
English partner, dictionary overlap pairs the sentences, eflomal aligns their words, and noun
phrases are read off the alignment. Writes documents.tsv, categories.tsv and terms.tsv, and prints
each stage's seconds. Where the set has gold, both cut-offs are the best in hindsight, which flatters it.
"""

import gzip
import json
import re
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import groupby, product
from pathlib import Path
from typing import Any

import bm25s
import eflomal
import numpy as np
import Stemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS
from sudachipy import Dictionary, SplitMode

Document = dict[str, Any]
Token = tuple[str, str, str]  # surface, dictionary form, part of speech
Pair = tuple[Any, Any]
STOPWORDS = set(STOPWORDS_EN_PLUS)
stem = cache(Stemmer.Stemmer("english").stemWord)
seconds: dict[str, float] = {}


@contextmanager
def stage(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[name] = round(time.perf_counter() - start, 2)


def read(path: Path) -> list[Document]:
    with gzip.open(path, "rt", encoding="utf-8") as stream:
        return [json.loads(line) for line in stream]


def write(path: Path, rows: Iterable[Pair]) -> None:
    path.write_text("ja\ten\n" + "".join(f"{ja}\t{en}\n" for ja, en in rows), encoding="utf-8")


def stems(text: str) -> list[str]:
    return [stem(word) for word in re.findall(r"\w+", text.lower()) if word not in STOPWORDS]


def sentences(document: Document) -> list[str]:
    parts = re.split(r"(?<=。)|(?<=[.!?])\s+|\n+", f"{document.get('title', '')}\n{document['text']}")
    return [part[:4000] for part in parts if part.strip()]


def edict() -> dict[str, list[str]]:
    glosses: dict[str, list[str]] = defaultdict(list)
    for line in Path("/usr/share/edict/edict").read_text(encoding="euc_jp", errors="ignore").splitlines():
        head, *senses = re.sub(r"\(.*?\)", "", line).split("/")
        glosses[head.split(" ")[0]] += stems(" ".join(senses[:3]))
    return {word: list(dict.fromkeys(found))[:6] for word, found in glosses.items()}


def translate(tokens: list[Token], glosses: dict[str, list[str]]) -> list[str]:
    content = (token for token in tokens if token[2] in ("名詞", "動詞", "形容詞", "形状詞"))
    return [
        w for surface, lemma, _ in content for w in (stems(surface) if surface.isascii() else glosses.get(lemma, []))
    ]


def retrieve(queries: list[list[str]], texts: list[list[str]], lag: Any) -> list[Pair]:
    """Each query's best document, used once, ranked by score over the root of the query's length."""
    index = bm25s.BM25(k1=1.2)
    index.index(texts, show_progress=False)
    found = []
    for row, query in enumerate(queries):
        if words := sorted(set(query)):
            scores = index.get_scores(words) * lag(row)
            found.append((scores.max() / len(words) ** 0.5, row, int(scores.argmax())))
    partner: dict[int, int] = {}
    for _, row, best in sorted(found, reverse=True):
        partner.setdefault(best, row)
    return [(row, best) for best, row in partner.items()]


def best_head(ranked: list[Pair], gold_file: Path) -> int:
    if not gold_file.exists():
        return len(ranked) // 2
    gold = {tuple(line.split("\t")) for line in gold_file.read_text(encoding="utf-8").splitlines()[1:]}
    judged_file = gold_file.with_name("judged_ja.txt")
    judged = set(judged_file.read_text().split()) if gold_file.stem == "documents" and judged_file.exists() else None
    right = np.cumsum([pair in gold for pair in ranked])
    counted = np.cumsum([judged is None or pair[0] in judged for pair in ranked])
    return int((right / (counted + len(gold))).argmax()) + 1


def sentence_pairs(translated: list[list[str]], english: list[str]) -> Iterator[tuple[int, int]]:
    ja, en = [set(words) for words in translated], [set(stems(text)) for text in english]
    overlap = np.array([[len(a & b) / (len(a) * len(b) + 9) ** 0.5 for b in en] for a in ja])
    for row, column in enumerate(overlap.argmax(axis=1)):
        if overlap[:, column].argmax() == row and overlap[row, column] > 0.12:
            yield row, column


def align(bitext: list[tuple[list[Token], list[str]]]) -> list[set[Pair]]:
    with tempfile.TemporaryDirectory() as folder:
        forward, reverse = Path(folder, "forward"), Path(folder, "reverse")
        eflomal.Aligner().align(
            [" ".join(token[1].replace(" ", "_") for token in ja) for ja, _ in bitext],
            [" ".join(stem(word.lower()) for word in en) for _, en in bitext],
            links_filename_fwd=str(forward),
            links_filename_rev=str(reverse),
        )
        lines = zip(forward.read_text().splitlines(), reverse.read_text().splitlines())
        return [{tuple(map(int, link.split("-"))) for link in f"{a} {b}".split()} for a, b in lines]


def phrases(ja: list[Token], en: list[str], links: set[Pair]) -> Iterator[Pair]:
    """Runs of Japanese nouns, each with the English span that is aligned to it and to nothing else."""
    for nominal, run in groupby(range(len(ja)), key=lambda i: ja[i][2] in ("名詞", "接頭辞", "接尾辞")):
        inside = list(run)
        span = [j for i, j in links if i in inside and en[j].isalnum() and en[j].lower() not in STOPWORDS]
        if nominal and span and max(span) - min(span) < 7:
            if all(i in inside for i, j in links if j in span):
                yield "".join(ja[i][0] for i in inside), " ".join(en[min(span) : max(span) + 1]).lower()


def by_dice(pairs: Counter[Pair]) -> list[Pair]:
    ja, en = Counter[str](), Counter[str]()
    for (a, b), count in pairs.items():
        ja[a] += count
        en[b] += count
    return sorted(pairs, key=lambda p: -2 * pairs[p] / (ja[p[0]] + en[p[1]] + 2))


def main(folder: Path, out: Path, days: int = 7) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with stage("read_and_tokenise"):
        ja, en, glosses = read(folder / "ja.jsonl.gz"), read(folder / "en.jsonl.gz"), edict()
        tokenizer = Dictionary().tokenizer(SplitMode.B)
        tokens = [
            [
                [
                    (m.surface(), m.dictionary_form(), m.part_of_speech()[0])
                    for m in tokenizer.tokenize(s)
                    if m.surface().strip()
                ]
                for s in sentences(document)
            ]
            for document in ja
        ]
        translated = [[translate(sentence, glosses) for sentence in document] for document in tokens]
        texts = [stems(f"{document.get('title', '')} {document['text']}") for document in en]
    with stage("documents"):
        ja_days, en_days = (np.array([d.get("date") for d in side], "datetime64[D]") for side in (ja, en))
        queries = [[word for sentence in document for word in sentence] for document in translated]
        dated = not np.isnat(en_days).all()
        ranked = retrieve(queries, texts, lambda row: abs(en_days - ja_days[row]) <= days if dated else 1)
    ids = [(ja[row]["id"], en[column]["id"]) for row, column in ranked]
    kept = ranked[: best_head(ids, folder / "gold/documents.tsv")]
    write(out / "documents.tsv", ids[: len(kept)])
    joined = by_dice(
        Counter(pair for a, b in kept for pair in product(ja[a].get("categories", ()), en[b].get("categories", ())))
    )
    write(out / "categories.tsv", joined[: best_head(joined, folder / "gold/categories.tsv")])
    with stage("terms"):
        bitext = [
            (tokens[a][i], re.findall(r"\w+|[^\w\s]", english[j]))
            for a, b in kept
            for english in [sentences(en[b])]
            for i, j in sentence_pairs(translated[a], english)
        ]
        found = Counter(pair for (a, b), links in zip(bitext, align(bitext)) for pair in phrases(a, b, links))
        write(out / "terms.tsv", by_dice(found))
    print(json.dumps(seconds))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), *map(int, sys.argv[3:]))
