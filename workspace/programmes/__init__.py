"""Programmes and cohorts against the market."""
