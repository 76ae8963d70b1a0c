"""A multilingual sentence encoder, with its vectors cached on disk."""

import logging
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from taiyaku.indexer.errors import InputError, missing_extra
from taiyaku.indexer.progress import bar
from taiyaku.indexer.storage.arrays import save_array
from taiyaku.indexer.storage.files import atomic_write
from taiyaku.indexer.storage.string_table import hashes
from taiyaku.models.arrays import Floats, Ints, places_in
from taiyaku.models.parallel import blocks

BATCH = 256
SAVED_EVERY = 8192  # Texts, so that an interrupted run keeps most of its work.


class Encoder:
    """`model` is a name on the Hugging Face hub, or a folder. `cache` is a folder for this model alone."""

    def __init__(self, model: str, cache: Path) -> None:
        self._name = model
        self._cache = cache

    def encode(self, texts: Sequence[str]) -> Floats:
        """Vectors of unit length. The model is loaded only for texts that the cache lacks."""
        keys = hashes(texts)
        known, vectors = self._stored()
        missing = {int(keys[row]): texts[row] for row in np.flatnonzero(places_in(known, keys) < 0).tolist()}
        if missing:
            self._add(sorted(missing.values(), key=lambda text: (len(text), text)))
            known, vectors = self._stored()
        return vectors[places_in(known, keys)].astype(np.float32)

    def _stored(self) -> tuple[Ints, Floats]:
        parts = [np.load(path, allow_pickle=False) for path in sorted(self._cache.glob("[0-9a-f]*.npy"))]
        if not parts:
            return np.empty(0, np.uint64), np.empty((0, 1), np.float16)
        records = np.concatenate(parts)
        keys, rows = np.unique(records["key"], return_index=True)
        return keys, records["vector"][rows]

    def _add(self, texts: list[str]) -> None:
        with bar("Encoding terms", len(texts), "terms") as progress:
            for block in blocks(len(texts), SAVED_EVERY):
                vectors = self._model.encode(
                    texts[block], batch_size=BATCH, normalize_embeddings=True, show_progress_bar=False
                )
                records = np.empty(len(vectors), [("key", np.uint64), ("vector", np.float16, vectors.shape[1])])
                records["key"] = hashes(texts[block])
                records["vector"] = vectors
                with atomic_write(self._cache / f"{records['key'][0]:016x}.npy") as draft:
                    save_array(draft, records)
                progress.update(len(vectors))

    @cached_property
    def _model(self) -> Any:
        try:
            import torch
            from sentence_transformers import SentenceTransformer
        except ImportError:  # The workspace remembers an encoder that this install lacks.
            raise missing_extra("--encoder", "encoder") from None
        try:
            model = SentenceTransformer(self._name)  # On a GPU, if there is one.
        except (OSError, ValueError) as error:
            raise InputError(f"the encoder {self._name} cannot be loaded: {str(error).splitlines()[0]}") from None
        logging.getLogger("taiyaku").info("\rEncoding terms on %s", str(model.device).ljust(50))
        if model.device.type == "cuda":
            return model.half()
        # Several times quicker where the processor has it, and as many times slower where it is emulated.
        return (
            model.to(torch.bfloat16)
            if torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
            else model
        )
