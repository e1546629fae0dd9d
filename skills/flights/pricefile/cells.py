"""What all cells share: their fault, and the mark that stops a spreadsheet from running them."""

import re

# Excel splits on semicolons or tabs in some locales, so a cell may begin after one of those too.
CELL_START = r"(?:^|(?<=[;\t\r\n]))"
RUNS = r"(?=\s*['\"=+\-@＝＋－＠])"


class BadCell(ValueError):
    """Says what is wrong with a value. The reader adds the line, the column and the value."""


def guard(text: str) -> str:
    """Put a spreadsheet's own "this is text" apostrophe before whatever could start a formula."""
    return re.sub(CELL_START + RUNS, "'", text)


def unguard(text: str) -> str:
    return re.sub(f"{CELL_START}'{RUNS}", "", text)
