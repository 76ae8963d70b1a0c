"""From text to searchable terms: readers, analysers, dictionaries and search engines."""
