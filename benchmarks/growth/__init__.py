"""How Fareclaw's costs grow with its work."""
