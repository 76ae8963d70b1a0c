"""`taiyaku check`: a translation against a termbase."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from taiyaku.indexer.errors import InputError, WrongLanguage
from taiyaku.indexer.readers.pair_tables import MarkedPair
from taiyaku.indexer.readers.translations.files import declared_source
from taiyaku.indexer.storage.files import atomic_write
from taiyaku.indexer.storage.folders import MANIFEST
from taiyaku.indexer.text.corpus import Corpus
from taiyaku.indexer.text.segments import analyse_segments
from taiyaku.miner.alignment.sentences import SentencePairs
from taiyaku.miner.checking.findings import Checker, Finding
from taiyaku.miner.checking.glossary import Glossary
from taiyaku.miner.checking.occurrences import Side
from taiyaku.miner.workspace.folder import DEFAULT, Location
from taiyaku.miner.workspace.options import existing, given, one_of
from taiyaku.miner.workspace.outcomes import StageResult
from taiyaku.miner.workspace.tsv import write_table

KINDS = ("forbidden", "missing", "inconsistent")
MIN_PROBABILITY = 0.5  # That two sentences translate each other.


class Bitext(NamedTuple):
    ja: Corpus
    en: Corpus
    pairs: SentencePairs
    notes: list[str]


def check(
    translation: Location,
    other: Location | None = None,
    *,
    termbase: Location | None = None,
    direction: str | None = None,
    out: Location | None = None,
    encoding: str | None = None,
    workspace: Location = DEFAULT,
) -> StageResult:
    """Checks aligned material, or two documents, against the termbase or else the workspace's accepted entries."""
    one_of("direction", direction, ("ja-en", "en-ja", "both"))
    inputs = [Path(path) for path in map(existing, (translation, other, termbase)) if path]
    folder = Path(workspace, "results") if Path(workspace, MANIFEST).exists() else Path()
    report = Path(out) if out else folder / "check.tsv"
    if report.resolve() in inputs:
        raise InputError(f"{report} is being checked, and would be overwritten. Name another file with --out")
    rules = list(Glossary(workspace, termbase).rules())
    if not rules:
        raise InputError(f"{workspace} has no accepted entries. Accept some with `taiyaku review`, or give --termbase")
    bitext = _documents(inputs[:2], rules, encoding) if other else _segments(Path(translation), encoding)
    pairs = bitext.pairs
    ja = Side(bitext.ja, "ja", pairs.ja_first, pairs.ja_last, [rule[0] for rule in rules])
    en = Side(bitext.en, "en", pairs.en_first, pairs.en_last, [rule[1] for rule in rules])
    source = direction[:2] if direction else None if other else declared_source(Path(translation))
    checkers = [Checker(ja, en, rules)] * (source != "en") + [Checker(en, ja, rules)] * (source != "ja")
    findings = _merged([finding for checker in checkers for finding in checker.findings()])
    with atomic_write(report) as draft:
        write_table(draft, _table(findings, ja, en, bitext))
    kinds = Counter(finding.kind for finding in findings)
    counts = {"segments": len(pairs.ja_first), "findings": len(findings)} | {kind: kinds[kind] for kind in KINDS}
    return StageResult("check", False, counts, bitext.notes, [report])


def _merged(findings: list[Finding]) -> list[Finding]:
    """In order. A forbidden term is said once, by the direction that knows what should stand in its place."""
    helpful = [finding for finding in findings if finding.kind == "forbidden" and finding.expected]
    terms = {(finding.segment, finding.term) for finding in helpful}

    def is_echo(finding: Finding) -> bool:
        if finding.kind == "forbidden":
            return not finding.expected and (finding.segment, finding.found) in terms
        return finding.kind == "missing" and any((finding.segment, term) in terms for term in finding.expected)

    kept = [finding for finding in findings if not is_echo(finding)]
    return sorted(kept, key=lambda finding: (KINDS.index(finding.kind), finding.segment))


def _table(findings: list[Finding], ja: Side, en: Side, bitext: Bitext) -> dict[str, list[object]]:
    documents = bitext.ja.documents_of(bitext.pairs.ja_first)
    return {
        "finding": [finding.kind for finding in findings],
        "segment": [bitext.ja.ids[documents[finding.segment]] for finding in findings],
        "term": [finding.term for finding in findings],
        "expected": [finding.expected for finding in findings],
        "found": [finding.found for finding in findings],
        "ja": [ja.text(finding.segment) for finding in findings],
        "en": [en.text(finding.segment) for finding in findings],
    }


def _segments(path: Path, encoding: str | None) -> Bitext:
    ja, en, notes = analyse_segments(path, encoding)
    everyone = np.arange(len(ja))
    pairs = SentencePairs(*ja.sentence_range(everyone), *en.sentence_range(everyone), np.ones(len(ja)))
    return Bitext(ja, en, pairs, notes)


def _documents(paths: Sequence[Path], rules: list[MarkedPair], encoding: str | None) -> Bitext:
    """They are aligned in a workspace of their own, so that the user's stays as it is."""
    from taiyaku.miner.alignment.coverage import coverage_notes
    from taiyaku.miner.runner.session import Session
    from taiyaku.miner.stages.terms.inputs import MiningInput, load_input
    from taiyaku.miner.workspace.document_sources import analyse_for_run

    known = [(ja, en) for ja, en, _ in rules]
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        Session.start({"workspace": scratch, "dictionary": known}, create=True) as session,
    ):
        try:
            sources = analyse_for_run(session.workspace, paths, given(encoding=encoding))
        except WrongLanguage:
            sources = analyse_for_run(session.workspace, paths[::-1], given(encoding=encoding))
        session.commit(sources)
        context = session.context
        if len(context.ja) == len(context.en) == 1:
            material = MiningInput(context, np.zeros(1, np.int64), np.zeros(1, np.int64), {}, True, [])
        else:
            session.ensure("pairs", {})
            material = load_input(context, session.workspace.results, None, None, None)
        pairs = material.sentence_pairs()
        pairs = pairs.select(pairs.probabilities >= MIN_PROBABILITY)
        if not len(pairs.ja_first):
            raise InputError(f"{paths[0]} and {paths[1]} have no sentences that translate each other")
        return Bitext(context.ja, context.en, pairs, coverage_notes(context, pairs))
