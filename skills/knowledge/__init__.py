"""Searching the family's documents and notes."""
