"""Fareclaw beside nanobot, both installed afresh and pointed at the same stand-ins."""
