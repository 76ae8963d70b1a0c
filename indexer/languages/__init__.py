"""Scripts, words and spellings of each language."""
