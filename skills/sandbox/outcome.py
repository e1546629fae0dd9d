"""What a piece of code printed, and how it ended."""

from dataclasses import dataclass

MOST_OUTPUT = 1_000_000  # bytes printed before the code is stopped
MOST_SHOWN = 8000  # characters handed to the model


@dataclass(frozen=True)
class Outcome:
    output: str
    failure: str = ""

    @property
    def text(self) -> str:
        return "\n".join(_ends(part) for part in (self.output.rstrip(), self.failure) if part)


def _ends(text: str) -> str:
    """The start and the end of a long text: the end is where the result or the error is."""
    if len(text) <= MOST_SHOWN:
        return text
    half = MOST_SHOWN // 2
    return f"{text[:half]}\n[{len(text) - MOST_SHOWN} characters cut]\n{text[-half:]}"
