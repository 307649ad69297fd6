"""Predicting the occupation that a text calls for."""
