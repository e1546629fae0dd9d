"""What is due, and running it."""
