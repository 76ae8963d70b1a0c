"""Labelling documents from a few examples."""
