"""One package a kind of result."""
