"""Finds what an ad's prose demands, and where it says so."""
