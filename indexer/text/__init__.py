"""Documents as numbered words and sentences."""
