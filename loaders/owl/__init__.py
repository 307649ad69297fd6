"""Ontology files as Protégé saves them."""
