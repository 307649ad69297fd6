"""Linking text to the skills of a taxonomy."""
