"""The ontology engineer's use cases."""
