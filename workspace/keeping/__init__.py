"""Keeping a workspace: export and restore, a steward's own triples, and forgetting a student."""
