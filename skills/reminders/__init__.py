"""Reminders, routines and notices."""
