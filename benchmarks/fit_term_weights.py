"""Refits miner/term_weights.py on the tuning half of every set that has gold terms.

uv run benchmarks/fit_term_weights.py FOLDER
"""

import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scoring import is_held_back, load_scorer

from taiyaku import miner
from taiyaku.miner.alignment.sentences import pair_sentences
from taiyaku.miner.alignment.words import align_words
from taiyaku.miner.context.results import read_pairs
from taiyaku.miner.runner.session import Session
from taiyaku.miner.stages.terms import term_weights
from taiyaku.miner.stages.terms.english import find_boundaries
from taiyaku.miner.stages.terms.extractor import TermExtractor
from taiyaku.miner.stages.terms.occurrences import find_occurrences
from taiyaku.miner.workspace.folder import Workspace
from taiyaku.models.arrays import logistic

# A signal counts against a span unless it is listed here.
FOR = ("linked", "supported", "share", "sentence", "mean", "documents", "whole", "alike")
BOUNDS = dict.fromkeys(
    ["bias", "words", "opens_sentence", "closes_sentence", "closes_before_bracket", "joins_by_hyphen"], (None, None)
)
# A gold lists whole terms only, so it hardly shows phrases that are translated in part, or by chance. These hold regardless.
BOUNDS |= {"source_unanswered": (None, -1.8), "guess": (None, -3.0), "best": (0.6, None), "consistency": (0, 1.4)}
START = defaultdict(float, en_linked=2, ja_linked=3, left_behind=-1, claimed=-1, en_unexplained=-0.5)
SIGHTINGS_A_TERM = 6


class Example:
    def __init__(self, folder: Path, scorer, scratch: Path) -> None:
        miner.run(folder / "ja.jsonl.gz", folder / "en.jsonl.gz", workspace=scratch / folder.name)
        workspace = Workspace.open(scratch / folder.name)
        self.context = context = Session(workspace).context
        self.bitext = align_words(context, pair_sentences(context, *read_pairs(context, workspace.results)))
        self.phrases = phrases = TermExtractor(context, self.bitext).phrases
        self.scorer, gold = scorer, defaultdict(set)
        for ja, en in scorer.rows(folder / "gold/terms.tsv", "ja", "en"):
            if not is_held_back(scorer.fold(ja)):
                gold[scorer.fold(ja)] |= scorer.spellings(en)
        self.terms, spellings = self.bitext.ja.spell(phrases.first, phrases.last, self.bitext.ja.vocabulary.surfaces)
        self.answers = [gold.get(scorer.fold(spelling), set()) for spelling in spellings]
        self.judged = np.array(list(map(bool, self.answers)))[self.terms]
        self.weight = len(gold) ** -0.5  # So that a small set is not drowned.

    def right(self, occurrences):
        en = self.bitext.en
        numbers, spellings = en.spell(occurrences.en_first, occurrences.en_last, en.vocabulary.surfaces)
        keys = list(map(self.scorer.spellings, spellings))
        return np.array(
            [bool(keys[n] & self.answers[t]) for n, t in zip(numbers, self.terms[occurrences.phrases], strict=True)]
        )

    def occurrences(self):
        counts = np.bincount(self.terms)[self.terms]
        rows = np.flatnonzero(self.judged & (np.random.default_rng(0).random(len(counts)) < SIGHTINGS_A_TERM / counts))
        found, signals = find_occurrences(
            self.bitext, self.phrases, rows, find_boundaries(self.bitext.en), START, keep=6
        )
        right, terms = self.right(found), self.terms[found.phrases]
        findable = (np.bincount(terms, right) > 0)[terms]
        return signals, right, findable * self.weight / np.minimum(counts[found.phrases], SIGHTINGS_A_TERM)

    def entries(self):
        glossary = TermExtractor(self.context, self.bitext)
        pool = glossary.noun_pool()
        best = glossary.occurrences.select(pool.best)
        return pool.signals, self.right(best), self.judged[best.phrases] * self.weight


def fit(parts) -> dict[str, float]:
    names = list(parts[0][0])
    features = np.concatenate([np.column_stack(list(signals.values())) for signals, _, _ in parts]).astype(float)
    right, weights = (np.concatenate([part[column] for part in parts]) for column in (1, 2))
    features, right, weights = features[weights > 0], right[weights > 0], weights[weights > 0] / weights.sum()

    def loss(values):
        logits = features @ values
        total = weights @ (np.logaddexp(0, logits) - right * logits) + 1e-4 * values @ values / 2
        return total, features.T @ (weights * (logistic(logits) - right)) + 1e-4 * values

    bounds = [BOUNDS.get(name, (0, None) if name.endswith(FOR) else (None, 0)) for name in names]
    values = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return dict(zip(names, (values.round(2) + 0.0).tolist(), strict=True))


def main(folder: Path) -> None:
    scorer = load_scorer(folder)
    with tempfile.TemporaryDirectory() as scratch:
        sets = [
            Example(gold.parent.parent, scorer, Path(scratch)) for gold in sorted(folder.glob("data/*/gold/terms.tsv"))
        ]
        term_weights.OCCURRENCE = fit([example.occurrences() for example in sets])
        term_weights.ENTRY = fit([example.entries() for example in sets])
    text = f'"""{term_weights.__doc__}"""\n\n'
    for name in ("SIGHTING", "ENTRY"):
        text += (
            f"{name} = {{\n"
            + "".join(f'    "{key}": {value},\n' for key, value in getattr(term_weights, name).items())
            + "}\n"
        )
    (Path(__file__).parent.parent / "miner/term_weights.py").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
