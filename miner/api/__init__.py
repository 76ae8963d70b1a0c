"""The public calls, and nothing that computes."""
