"""Where terms start and end in each language, and how they are written."""
