"""The models behind entries from the collections, and behind the order of a glossary.

The choice between candidates is fitted on the golds. They hold only terms that have a translation, and lack many
valid ones, so the probabilities are fitted on labels.tsv: samples of the miner's own pairs, strictly model-labelled.
"""

import os
from functools import cache
from pathlib import Path

import numpy as np
import score
import sets
from scipy.optimize import minimize

from fitting.logistic import Examples, fit_logistic, named, paired
from fitting.terms import tuning_gold
from taiyaku.indexer.languages.term_keys import english_key
from taiyaku.miner.stages.terms.entry import weights_of
from taiyaku.miner.stages.terms.glossary import Glossary
from taiyaku.miner.stages.terms.inputs import load_input
from taiyaku.miner.stages.terms.phrases.termhood import termhood_signals
from taiyaku.miner.stages.terms.ranking import rank_signals
from taiyaku.models.arrays import ranks_within, shares_within

LABELS = score.rows(Path(__file__).with_name("labels.tsv"), "set", "ja", "en", "right")
LABELLED = tuple(dict.fromkeys(name for name, *_ in LABELS))
TRANSLATED = ("kyoto", "optech")
# Their golds are what authors treat as terms. The weights favour the two that list their authors' own topics.
TERMINOLOGIES = {"optech": 1.0, "postgresql-parallel": 1.0, "statutes": 0.1, "gimp": 0.15}
ENCODER = os.environ.get("ENCODER", "sentence-transformers/LaBSE")
PENALTY = 3e-3
ENCODER_BOUNDS = {"before": (1, 1), "rescued": (0, 0.9)}  # A rescued candidate never overtakes a better one.


@cache
def prepared(folder, name, scratch):
    context, results = paired(sets.locate(folder, name, scratch), scratch / name)
    return load_input(context, results, None, None, None)


def glossary_of(folder, name, scratch, with_sentences=False, encoder=None) -> Glossary:
    mining_input = prepared(folder, name, scratch)
    sentences = mining_input.sentence_pairs()
    return Glossary(
        mining_input,
        sentences if with_sentences else sentences.select(slice(0)),
        0.3,
        encoder=mining_input.context.encoder(encoder),
    )


def judged_choices(glossary, gold, candidates, signals):
    """The signals, the term and the verdict of each candidate of the terms that have a right one."""
    answers = [gold.get(score.fold(term)) for term in glossary.ja.written]
    rows = np.flatnonzero(np.array(list(map(bool, answers)))[candidates.ja])
    pairs = zip(candidates.ja[rows], candidates.en[rows], strict=True)
    right = np.array([bool(score.spellings(glossary.en.written(en)) & answers[ja]) for ja, en in pairs])
    findable = (np.bincount(candidates.ja[rows], right) > 0)[candidates.ja[rows]]
    rows, right = rows[findable], right[findable]
    return {name: values[rows] for name, values in signals.items()}, candidates.ja[rows], right


def fit_softmax(parts, fixed=None, penalty=PENALTY) -> dict[str, float]:
    """Makes some right candidate of each term likeliest. The signal `fixed` keeps the weight 1."""
    names = [name for name in parts[0][0] if name != fixed]
    features = np.concatenate([np.column_stack([signals[name] for name in names]) for signals, _, _ in parts])
    offsets = np.concatenate([signals[fixed] for signals, _, _ in parts]) if fixed else 0
    _, terms = np.unique(
        np.concatenate([10**7 * part + own for part, (_, own, _) in enumerate(parts)]), return_inverse=True
    )
    right = np.concatenate([part[2] for part in parts])
    sizes = [len(np.unique(own)) for _, own, _ in parts]
    weights = np.repeat(np.power(sizes, -0.8), sizes)  # So that a small set is not drowned.
    weights /= weights.sum()
    scales = features.std(axis=0) + 0.1
    features = (features - features.mean(axis=0)) / scales

    def loss(values):
        shares = shares_within(terms, offsets + features @ values).astype(float)
        found = np.bincount(terms, shares * right)
        slopes = weights[terms] * shares * (1 - right / found[terms])
        return -weights @ np.log(found) + penalty * values @ values / 2, features.T @ slopes + penalty * values

    return named(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x / scales)


def fit_choice(folder, scratch, names=sets.COMPARABLE):
    parts = []
    for name in names:
        glossary = glossary_of(folder, name, scratch)
        candidates = glossary.candidates().with_rivals(weights_of("choice"))
        gold = tuning_gold(sets.locate(folder, name, scratch))
        parts.append(judged_choices(glossary, gold, candidates, candidates.signals))
    return fit_softmax(parts)


def has_term_in(glossary, terms):
    return np.array([score.fold(term) in terms for term in glossary.ja.written])[glossary.choices.candidates.ja]


def fit_encoder_choice(folder, scratch):
    parts = []
    for name in sets.COMPARABLE:
        glossary = glossary_of(folder, name, scratch, encoder=ENCODER)
        gold = tuning_gold(sets.locate(folder, name, scratch))
        signals = glossary.opinion(has_term_in(glossary, gold)).choice
        parts.append(
            judged_choices(glossary, gold, glossary.choices.candidates, signals | {"score": glossary.choices.scores})
        )
    return fit_softmax(parts, fixed="score", penalty=1e-5)


def labelled(name, signals, size, pairs) -> Examples:
    """`pairs` gives the row and both terms of each candidate that may have a label."""
    verdicts = {(ja, english_key(en)): right == "yes" for own, ja, en, right in LABELS if own == name}
    right, weights = np.zeros(size, bool), np.zeros(size)
    for row, ja, en in pairs:
        if (key := (ja, english_key(en))) in verdicts:
            right[row], weights[row] = verdicts[key], 1
    return Examples(signals, right, weights)


def labelled_choices(name, glossary, signals) -> Examples:
    terms = {ja for _, ja, _, _ in LABELS}
    ja, en, _ = glossary.choices.candidates
    written = glossary.ja.written
    pairs = (
        (row, written[term], glossary.en.written(en[row]))
        for row, term in enumerate(ja.tolist())
        if written[term] in terms
    )
    return labelled(name, signals, len(ja), pairs)


def fit_confidence(folder, scratch):
    parts = []
    for name in LABELLED:
        glossary = glossary_of(folder, name, scratch)
        parts.append(
            labelled_choices(
                name, glossary, glossary.choices.confidence_signals(glossary.ja, glossary.en, glossary.termhood)
            )
        )
    return fit_logistic(parts, penalty=5e-4)


def fit_encoder_confidence(folder, scratch):
    parts = []
    for name in LABELLED:
        glossary = glossary_of(folder, name, scratch, encoder=ENCODER)
        opinion = glossary.opinion(has_term_in(glossary, {score.fold(row[1]) for row in LABELS}))
        before = glossary.confidence(glossary.choices.moved_by(opinion.choice))
        parts.append(labelled_choices(name, glossary, opinion.confidence | {"before": before}))
    for name in sets.COMPARABLE:
        glossary, gold = (
            glossary_of(folder, name, scratch, encoder=ENCODER),
            tuning_gold(sets.locate(folder, name, scratch)),
        )
        opinion = glossary.opinion(has_term_in(glossary, gold))
        choices = glossary.choices.moved_by(opinion.choice)
        signals = opinion.confidence | {"before": glossary.confidence(choices)}
        is_best = ranks_within(choices.candidates.ja, choices.scores) == 0
        signals, _, right = judged_choices(glossary, gold, choices.candidates, signals | {"is_best": is_best})
        parts.append(Examples(signals, right, signals.pop("is_best")))
    weights = fit_logistic(parts, lambda name: ENCODER_BOUNDS.get(name, (None, None)), penalty=1e-4)
    del weights["before"]
    return weights


def fit_verb_nouns(folder, scratch):
    parts = []
    for name in LABELLED:
        found = glossary_of(folder, name, scratch).verb_noun_candidates()
        pairs = ((row, entry.ja, entry.en) for row, entry in found.entries(0))
        parts.append(labelled(name, found.signals, len(found.sources), pairs))
    return fit_logistic(parts, penalty=5e-4)


def fit_agreement(folder, scratch):
    parts = []
    for name in TRANSLATED:
        glossary, gold = glossary_of(folder, name, scratch, True), tuning_gold(folder / name)
        answers = [gold.get(score.fold(entry.ja), set()) for entry in glossary.nouns]
        right = [bool(score.spellings(entry.en) & own) for entry, own in zip(glossary.nouns, answers, strict=True)]
        judged = np.array(list(map(bool, answers))) * len(gold) ** -0.5
        parts.append(Examples(glossary.agreement_signals(), np.array(right), judged))
    # A gold lists hardly any fragment, so the sentences' own verdict must keep most of its weight.
    return fit_logistic(parts, lambda name: (0.9, None) if name == "sentences" else (None, None))


def field_terms(data):
    """Without the easy ones that some golds list apart, which any dictionary has."""
    return score.rows(data / "gold/terms.tsv", "ja", "en")


def listed_terms(signals, keys, gold) -> Examples:
    """Whether the gold lists each. The other half of the gold is hidden, so its terms are not judged."""
    tuning = np.array([not sets.is_held_back(key) for key in keys])
    right = np.array([key in gold for key in keys])
    return Examples(signals, right, tuning / right[tuning].sum())


def fit_termhood(folder, scratch, language):
    parts = []
    for name in TERMINOLOGIES:
        glossary, pairs = glossary_of(folder, name, scratch), field_terms(folder / name)
        if language == "ja":
            inventory, gold = glossary.ja, {score.fold(ja) for ja, _ in pairs}
            keys = list(map(score.fold, inventory.written))
        else:
            inventory, gold = glossary.en, {english_key(en) for _, en in pairs}
            keys = list(map(english_key, inventory.texts(inventory.usual)))
        parts.append(listed_terms(termhood_signals(inventory), keys, gold))
    return fit_logistic(parts, penalty=2e-5)


def fit_rank(folder, scratch):
    parts = []
    for name in TERMINOLOGIES:
        glossary = glossary_of(folder, name, scratch, True)
        entries = sorted(glossary.entries(), key=lambda entry: (entry.probability, entry.is_usual))
        entries = list({entry.ja: entry for entry in entries if not entry.ending and not entry.ja.isascii()}.values())
        gold = {score.fold(ja) for ja, _ in field_terms(folder / name)}
        examples = listed_terms(rank_signals(glossary, entries), [score.fold(entry.ja) for entry in entries], gold)
        parts.append(examples._replace(weights=(examples.weights > 0) * TERMINOLOGIES[name]))
    return fit_logistic(parts, penalty=1e-4)
