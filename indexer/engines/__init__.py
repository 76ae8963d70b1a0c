"""BM25 search, embedded or on a cluster."""
