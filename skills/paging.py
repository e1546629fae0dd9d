"""A long text, handed to the model a page at a time."""

from data.errors import FareclawError
from memory import tokens

PAGE_TOKENS = 5000


def page(text: str, offset: int, budget: int = PAGE_TOKENS) -> str:
    """What fits from `offset` on, and how to ask for the rest."""
    if not 0 <= offset <= len(text):
        raise FareclawError(f"The offset must be from 0 to {len(text)}.")
    part = tokens.clip(text[offset:], budget)
    if offset + len(part) == len(text):
        return part if part.strip() else "[Empty.]"
    if (line_end := part.rfind("\n")) > len(part) * 0.8:  # rather than in the middle of a link
        part = part[: line_end + 1]
    end = offset + len(part)
    return f"{part}\n[Cut at character {end} of {len(text)}. For more, call again with offset={end}.]"
