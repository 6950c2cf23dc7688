"""Bayesian cosmology from standard candles."""
