"""Labelled examples for each model that fit_weights.py fits."""
