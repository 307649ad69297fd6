"""Checking the rankings against groups of students and against raters."""
