"""Which decisions a stage learns from. The rest only mark its result, which takes no mining.

To accept an entry that the miner was sure of tells it nothing, for as long as it reads the same sources.
"""

from collections.abc import Mapping

from taiyaku.miner.decisions.model import Decision, Ledger
from taiyaku.miner.workspace.folder import Workspace
from taiyaku.miner.workspace.registry import STAGES, TABLES, Pair
from taiyaku.miner.workspace.signatures import sign


def sources_digest(workspace: Workspace) -> str:
    return sign(sorted(source.key for source in workspace.manifest.sources))[:12]


class Guidance:
    """The decisions as they stood at one moment."""

    def __init__(self, workspace: Workspace, ledgers: Mapping[str, Ledger]) -> None:
        self._workspace = workspace
        self._ledgers = ledgers

    def ledger(self, subject: str) -> Ledger:
        return self._ledgers.get(subject) or Ledger(subject)

    def endorsed(self, subject: str) -> list[Decision]:
        return sorted(
            (made for made in self.ledger(subject).standing() if made.is_endorsed), key=lambda made: made.pair
        )

    def news(self) -> list[Pair]:
        """Japanese-English pairs that were not mined from these documents. They guide every step."""
        sources = sources_digest(self._workspace)
        return [
            made.pair
            for made in self.endorsed("ja-en")
            if made.added or made.origin.table != "terms.tsv" or made.origin.sources != sources
        ]

    def lessons(self) -> list[Pair]:
        """Those, and the entries that were corrected, or accepted in spite of the miner's doubt."""
        corrected = [made.pair for made in self.endorsed("ja-en") if made.terms or not made.origin.was_sure]
        return sorted({*self.news(), *corrected})

    def verdicts(self, subject: str) -> dict[Pair, bool]:
        """Whether each judged pair is right."""
        judged = [made for made in self.ledger(subject).standing() if made.is_endorsed or made.status == "rejected"]
        return dict(sorted((made.pair, made.is_endorsed) for made in judged if not made.merged_into))

    def revision(self, stage: str) -> int:
        """It grows with every decision that may mark the stage's result."""
        table = STAGES[stage].marked_as
        return self.ledger(TABLES[table].subject).revision if table else 0

    def digest(self, stage: str) -> str:
        """Of all that the stage learns; "" if that is nothing."""
        spec = STAGES[stage]
        learnt = list(map(self._learnt, spec.learns))
        return sign(learnt) if any(learnt) else ""

    def is_heeded(self, stage: str) -> bool:
        record = self._workspace.manifest.stages[stage]
        return (record.learnt, record.revision) == (self.digest(stage), self.revision(stage))

    def _learnt(self, source: str) -> object:
        kind, _, subject = source.partition(" ")
        match kind:
            case "news":
                return self.news()
            case "lessons":
                return self.lessons()
            case "endorsed":
                return [made.pair for made in self.endorsed(subject)]
        return list(self.verdicts(subject).items())
