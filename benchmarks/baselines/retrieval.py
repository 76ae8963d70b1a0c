# /// script
# requires-python = ">=3.14"
# dependencies = ["bm25s", "numba", "numpy", "scipy"]
# ///
"""bm25s on the documents and queries that scale.py saved. Prints the seconds of its fastest setting.

    uv run benchmarks/baselines/retrieval.py FOLDER HITS

Its `retrieve` takes one mask for a whole batch, so dated queries go a day at a time. Only that call is timed.
"""

import os
import sys
import time
from pathlib import Path

import bm25s
import numpy as np
from scipy import sparse

folder = Path(sys.argv[1])
hits = int(sys.argv[2])
documents, queries = (sparse.load_npz(folder / f"{name}.npz").tocsr() for name in ("documents", "queries"))
days = np.load(folder / "days.npy")
windows = np.load(folder / "windows.npy")
vocabulary = {str(term): term for term in range(documents.shape[1])}
texts = [
    part.tolist()
    for part in np.split(
        np.repeat(documents.indices, documents.data.astype(int)), np.cumsum(documents.sum(axis=1), dtype=int)[:-1]
    )
]
asked = [list(map(str, terms)) for terms in np.split(queries.indices, queries.indptr[1:-1])]
index = bm25s.BM25(k1=1.0, backend="numba")
index.index(bm25s.tokenization.Tokenized(texts, vocabulary), show_progress=False)


def search(rows, threads: int) -> float:
    spent = 0.0
    for window in np.unique(windows[rows], axis=0) if len(windows) else [None]:
        batch = rows if window is None else rows[(windows[rows] == window).all(axis=1)]
        mask = None if window is None else ((days >= window[0]) & (days <= window[1])).astype(np.float32)
        start = time.perf_counter()
        index.retrieve([asked[row] for row in batch], k=hits, n_threads=threads, weight_mask=mask, show_progress=False)
        spent += time.perf_counter() - start
    return spent


usable = np.flatnonzero(np.diff(queries.indptr))
search(usable[:20], 1)  # Compiles.
print(min(search(usable, threads) for threads in (1, os.cpu_count())))
