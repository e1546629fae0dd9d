"""A grammar for fare requests in Chinese and English. It is pure, and asks whenever it is unsure."""

from agent.rules.grammar.draft import Command, Draft, Question, Wish
from agent.rules.grammar.reading import read

__all__ = ["Command", "Draft", "Question", "Wish", "read"]
