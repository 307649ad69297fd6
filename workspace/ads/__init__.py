"""A pasted job ad as a target."""
