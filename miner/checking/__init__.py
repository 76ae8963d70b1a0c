"""Holding a text or a translation against a termbase."""
