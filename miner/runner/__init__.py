"""Bringing stages up to date."""
