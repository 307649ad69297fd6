"""Models that tell which role a text calls for."""
