"""Glossaries and sentence pairs in the formats of other tools."""
