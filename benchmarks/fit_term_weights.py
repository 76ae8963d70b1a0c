"""Refits miner/term_weights.py on the tuning half of the gold terms of the given sets.

    uv run benchmarks/fit_term_weights.py SCORER SET...

SCORER is the scoring script, whose rules say which spellings count as the same.
"""
