"""The loop. Its public names, and Fareclaw's only public Python, are these three."""

from agent.run import run_agent
from data.request import Reply, Request

__all__ = ["Reply", "Request", "run_agent"]
