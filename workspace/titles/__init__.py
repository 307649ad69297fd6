"""Matching, relating and explaining job titles."""
