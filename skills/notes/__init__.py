"""Remembering, forgetting and reading the family's files."""
