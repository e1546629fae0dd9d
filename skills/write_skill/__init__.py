"""Turning a way of doing things into a skill."""
