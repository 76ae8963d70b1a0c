"""Entries from sentences that translate each other."""
