"""Keyword lists, and the join through English."""
