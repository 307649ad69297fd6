"""Oxigraph: generations, named queries and validation."""
