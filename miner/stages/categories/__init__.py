"""Matching the two category trees."""
