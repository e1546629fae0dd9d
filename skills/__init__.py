"""What the agent can do: one folder a skill, `SKILL.md` beside its code."""
