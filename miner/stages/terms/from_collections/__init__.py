"""Entries from the two collections as wholes, where no sentence need have a translation."""
