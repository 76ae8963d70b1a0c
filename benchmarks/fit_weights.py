"""Fits every model whose weights taiyaku ships, on the tuning half of each gold, and writes its weights.json.

    uv run benchmarks/fit_weights.py FOLDER [MODEL...]

The models go in the order given here, since each one's examples depend on those before it.
"""

import datetime
import sys
import tempfile
from pathlib import Path

import msgspec
from fitting import keywords, sentences, terms

from taiyaku.models.weights import Fit, fits

ROOT = Path(__file__).parent.parent
MODELS = {  # The package that uses it, its name there, the sets, and the fit.
    "sentence": ("miner.alignment", "sentence", sentences.SETS, sentences.fit),
    "occurrence": ("miner.stages.terms", "occurrence", terms.SETS, terms.fit_occurrences),
    "entry": ("miner.stages.terms", "entry", terms.SETS, terms.fit_entries),
    "keyword": ("miner.stages.keywords", "entry", keywords.SETS, keywords.fit_entries),
    "pivot": ("miner.stages.keywords", "pivot", keywords.SETS, keywords.fit_pivot),
}


def refit(model: str, folder: Path) -> None:
    package, name, sets, fit = MODELS[model]
    with tempfile.TemporaryDirectory() as scratch:
        weights = fit(folder, Path(scratch))
    stored = fits(f"taiyaku.{package}")  # Changed in place, so that the later models build on it.
    stored[name] = Fit(list(sets), str(datetime.date.today()), weights)
    (ROOT / package.replace(".", "/") / "weights.json").write_bytes(
        msgspec.json.format(msgspec.json.encode(stored)) + b"\n"
    )
    print(model, weights)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(MODELS):
        sys.exit(f"{__doc__}\nModels: {', '.join(MODELS)}")
    for wanted in sys.argv[2:] or MODELS:
        refit(wanted, Path(sys.argv[1]).resolve())
