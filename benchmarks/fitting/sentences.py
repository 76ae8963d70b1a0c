"""Sentence pairs, from translations whose paragraphs have as many sentences on both sides.

Some sentences are dropped from each side, and the order of some documents is shuffled, so that the examples
include sentences without a partner, and documents that only report the same things.
"""

import random
import re

import numpy as np
import score
import sets
from scipy.optimize import minimize

from fitting.logistic import named, opened
from taiyaku import miner
from taiyaku.miner.alignment.sentences import SentenceCandidates, Stretches
from taiyaku.models.weights import fits

SETS = ("optech", "postgresql-parallel")
KEPT = 0.65
SHUFFLED = 0.3
LONGEST = 40  # Sentences.
# The examples are close translations. Looser ones, which add or leave out a clause, share terms too.
BOUNDS = {"length_gap": (-2, 0), "source_coverage": (5, 20), "in_order": (1.5, 20)}
SENTENCE_END = re.compile(r"(?<=。)|(?<=[.!?])\s+(?=[A-Z])")


def split(text):
    return [part.strip() for part in SENTENCE_END.split(text) if part.strip()]


def parallel_documents(data):
    """Each as a list of sentence pairs, the titles first."""
    ja, en = ({document["id"]: document for document in sets.read(data / f"{side}.jsonl.gz")} for side in ("ja", "en"))
    for ja_id, en_id in score.rows(data / "gold/documents.tsv", "ja", "en"):
        paragraphs = [list(map(split, document["text"].split("\n"))) for document in (ja[ja_id], en[en_id])]
        if not sets.is_held_back(ja_id) and len(paragraphs[0]) == len(paragraphs[1]):
            even = [(a, b) for a, b in zip(*paragraphs, strict=True) if len(a) == len(b)]
            pairs = [pair for a, b in even for pair in zip(a, b, strict=True)]
            yield [(ja[ja_id]["title"], en[en_id]["title"]), *pairs[:LONGEST]]


def examples(data, scratch):
    generator = random.Random(0)
    documents = [pairs for pairs in parallel_documents(data) if len(pairs) > 2]
    work = scratch / data.name
    for side, language in enumerate(("ja", "en")):
        records = []
        for titles, *pairs in documents:
            kept = [pair[side] for pair in pairs if generator.random() < KEPT] or [pairs[0][side]]
            if side and generator.random() < SHUFFLED:
                generator.shuffle(kept)
            records.append({"title": titles[side], "text": "\n".join(kept)})
        miner.index(sets.write(scratch / f"{data.name}-{language}.jsonl.gz", records), language, workspace=work)
    context, _ = opened(work)
    found = SentenceCandidates(
        context, context.space, Stretches.of_documents(context, *[np.arange(len(documents))] * 2)
    )
    ja, en = found.ja_side.numbers[found.ja], found.en_side.numbers[found.en]
    texts = zip(context.ja.sentences(ja, ja + 1), context.en.sentences(en, en + 1), strict=True)
    true = {pair for pairs in documents for pair in pairs}
    return found, np.array([pair in true for pair in texts])


def fit(folder, scratch):
    """Rivalry makes the odds no linear function of the weights, so the search needs no gradient."""
    parts = [examples(folder / name, scratch) for name in SETS]
    start = fits("taiyaku.miner.alignment")["sentence"].weights

    def loss(values):
        odds = [(found.odds(dict(zip(start, values, strict=True))), right) for found, right in parts]
        return sum((np.logaddexp(0, logits) - right * logits).sum() / right.sum() for logits, right in odds)

    bounds = [BOUNDS.get(name, (-20, 20)) for name in start]
    found = minimize(loss, np.clip(list(start.values()), *np.transpose(bounds)), method="Powell", bounds=bounds)
    return named(start, found.x)
