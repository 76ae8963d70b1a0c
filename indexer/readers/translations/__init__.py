"""Material that is aligned already: translation memories, message catalogues and tables."""
