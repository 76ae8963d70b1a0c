"""The general dictionaries, and translation with them."""
