"""Finds the demands in the prose of a job ad."""
