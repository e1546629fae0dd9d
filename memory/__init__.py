"""What the agent knows."""
