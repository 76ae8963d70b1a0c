"""Users' files, as they saved them, to documents."""
