"""Every way in and out, and start-up."""
