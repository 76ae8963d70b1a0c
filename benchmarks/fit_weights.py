"""Fits every model whose weights taiyaku ships, on the tuning half of each gold, and writes its weights.json.

    uv run benchmarks/fit_weights.py FOLDER [MODEL...]

The models go in the order given here, since each one's examples depend on those before it.
"""

import datetime
import sys
import tempfile
from functools import partial
from pathlib import Path

import msgspec
import sets
from fitting import glossary, keywords, sentences, terms

from taiyaku.models.weights import Fit, fits

ROOT = Path(__file__).parent.parent
TERMS = "miner.stages.terms"
MODELS = {  # The package that uses it, its name there, the sets, and the fit.
    "sentence": ("miner.alignment", "sentence", sentences.SETS, sentences.fit),
    "occurrence": (TERMS, "occurrence", terms.SETS, terms.fit_occurrences),
    "entry": (TERMS, "entry", terms.SETS, terms.fit_entries),
    "termhood_ja": (TERMS, "termhood_ja", glossary.TERMINOLOGIES, partial(glossary.fit_termhood, language="ja")),
    "termhood_en": (TERMS, "termhood_en", glossary.TERMINOLOGIES, partial(glossary.fit_termhood, language="en")),
    "choice": (TERMS, "choice", sets.COMPARABLE, glossary.fit_choice),
    "confidence": (TERMS, "confidence", glossary.LABELLED, glossary.fit_confidence),
    "verb_noun": (TERMS, "verb_noun", glossary.LABELLED, glossary.fit_verb_nouns),
    "agreement": (TERMS, "agreement", glossary.TRANSLATED, glossary.fit_agreement),
    "rank": (TERMS, "rank", glossary.TERMINOLOGIES, glossary.fit_rank),
    # These two need the `encoder` extra.
    "encoder_choice": (TERMS, "encoder_choice", sets.COMPARABLE, glossary.fit_encoder_choice),
    "encoder_confidence": (TERMS, "encoder_confidence", glossary.LABELLED, glossary.fit_encoder_confidence),
    "keyword": ("miner.stages.keywords", "entry", keywords.SETS, keywords.fit_entries),
    "pivot": ("miner.stages.keywords", "pivot", keywords.SETS, keywords.fit_pivot),
}


def refit(model: str, folder: Path, scratch: Path) -> None:
    package, name, fitted_on, fit = MODELS[model]
    weights = fit(folder, scratch)
    stored = fits(f"taiyaku.{package}")  # Changed in place, so that the later models build on it.
    stored[name] = Fit(list(fitted_on), str(datetime.date.today()), weights)
    (ROOT / package.replace(".", "/") / "weights.json").write_bytes(
        msgspec.json.format(msgspec.json.encode(stored)) + b"\n"
    )
    print(model, weights)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(MODELS):
        sys.exit(f"{__doc__}\nModels: {', '.join(MODELS)}")
    with tempfile.TemporaryDirectory() as temporary:
        for wanted in sys.argv[2:] or MODELS:
            refit(wanted, Path(sys.argv[1]).resolve(), Path(temporary))
