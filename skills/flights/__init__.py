"""Fares: searching, judging and showing them."""
