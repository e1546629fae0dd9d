"""Running code where it can do no harm."""
