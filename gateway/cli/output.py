"""What every command shares: `--json`, and tables. Each opens its runtime with `gateway.startup.started`."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import date, time
from decimal import Decimal
from typing import Annotated

import typer

from data.message import Message

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return value.isoformat() if isinstance(value, date | time) else str(value)


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2, default=_plain))


def printable(messages: Iterable[Message]) -> str:
    """Messages with their links spelled out, and no control codes for the terminal to obey."""

    return without_controls("\n\n".join(message.text_with_links for message in messages))


def without_controls(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str) -> None:
    """Cells are text, never markup. With no rows, `empty` says what to do next."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text("" if cell is None else without_controls(str(cell))) for cell in row))
    Console().print(table if table.row_count else Text(empty))
