"""Reading the public web."""
