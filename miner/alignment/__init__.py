"""Sentence and word alignment, for the stages that need it."""
