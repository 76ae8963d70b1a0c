"""What a stage is handed: the documents, the engine, the lists and the user's input. Each part is worked out on first use."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

import numpy as np

from taiyaku.indexer.dictionaries.encoder import Encoder
from taiyaku.indexer.dictionaries.translation import Translation, Translator
from taiyaku.indexer.engines.protocol import Engine, Hits, Queries, Source
from taiyaku.indexer.errors import InputError
from taiyaku.indexer.progress import bar
from taiyaku.indexer.readers.records import category_path
from taiyaku.indexer.text.corpus import TITLE, TRANSLATION, Corpus
from taiyaku.indexer.text.documents import Language
from taiyaku.indexer.text.keyword_store import StoredLists
from taiyaku.miner.context.user_input import UserInput
from taiyaku.miner.workspace.signatures import sign, stamp
from taiyaku.models.arrays import Matrix
from taiyaku.models.bilingual import BilingualSpace


class StageContext:
    def __init__(
        self,
        sources: Sequence[Source],
        engine: Engine,
        user_input: UserInput,
        lists: Mapping[str, Sequence[Path]],
        cache: Path,
    ) -> None:
        self._cache = cache
        self._sources = sources
        self.engine = engine
        self.user_input = user_input
        self.lists = {language: StoredLists(language, folders) for language, folders in lists.items()}

    def of_segments(self, ja: Corpus, en: Corpus) -> StageContext:
        """Other texts, outside the workspace and the engine, with the same dictionary."""
        other = StageContext([], self.engine, self.user_input, {}, self._cache)
        other.ja, other.en = ja, en
        return other

    def encoder(self, model: str | None) -> Encoder | None:
        if model is None:
            return None
        # A folder's files may be replaced by another model's.
        identity = stamp(Path(model)) if Path(model).is_dir() else model
        return Encoder(model, self._cache / f"vectors-{sign(identity)[:12]}")

    def is_synced(self) -> bool:
        return self.engine.is_synced(self._sources)

    def sync(self) -> None:
        self.engine.sync(self._sources)

    def sources(self, language: Language) -> list[Source]:
        return [source for source in self._sources if source.language == language]

    @cached_property
    def ja(self) -> Corpus:
        return Corpus.join([source.corpus for source in self.sources("ja")])

    @cached_property
    def en(self) -> Corpus:
        return Corpus.join([source.corpus for source in self.sources("en")])

    def __getitem__(self, language: Language) -> Corpus:
        return self.ja if language == "ja" else self.en

    @cached_property
    def translator(self) -> Translator:
        return Translator(self.en, self.user_input.dictionary)

    @cached_property
    def translation(self) -> Translation:
        return self.translator.translate(self.ja)

    @cached_property
    def unit_counts(self) -> Matrix:
        """Japanese documents by the translation's units."""
        return self.translation.count_units(*self.ja.token_range(np.arange(len(self.ja)), TITLE, TRANSLATION))

    @cached_property
    def space(self) -> BilingualSpace:
        return BilingualSpace(self.translation.table, self.unit_counts, self.en.term_counts)

    def _parts(self) -> list[Corpus]:
        return [source.corpus for source in self._sources] or [self.ja, self.en]

    def known_categories(self, categories: Sequence[str]) -> list[str]:
        """The categories that the user means, in whatever case they were typed."""
        known = sorted({name for corpus in self._parts() for name in corpus.category_names}) if categories else []
        names = []
        for path in map(category_path, categories):
            matching = [path] if path in known else [name for name in known if name.casefold() == path.casefold()]
            if not matching:
                near = [name for name in known if path.casefold() in name.casefold()][:5] or get_close_matches(
                    path, known, 5
                )
                raise InputError(
                    f"no document has the category {path!r}" + (f"; did you mean {', '.join(near)}?" if near else "")
                )
            names += matching
        return names

    def search(self, language: Language, queries: Queries, limit: int) -> Hits:
        parts = [Hits(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.float32))]
        if sources := self.sources(language):
            with bar("Searching", len(queries), "queries") as progress:
                for count, hits in self.engine.search(sources, queries, limit):
                    parts.append(hits)
                    progress.update(count)
        return Hits(*map(np.concatenate, zip(*parts, strict=True)))
