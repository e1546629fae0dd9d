"""Python in Monty: an interpreter in a process of its own, with no files, network or environment."""

import ast
from datetime import datetime

from pydantic_monty import (
    CollectString,
    Monty,
    MontyError,
    MontyRuntimeError,
    MontySyntaxError,
    OSPolicy,
    ResourceLimits,
)

from skills.sandbox.outcome import MOST_OUTPUT, Outcome

MOST_MEMORY = 128 * 2**20


def run(code: str, now: datetime, seconds: float) -> Outcome:
    printed = CollectString(MOST_OUTPUT)
    limits = ResourceLimits(max_feed_duration_secs=seconds, max_memory=MOST_MEMORY)
    policy = OSPolicy(datetime=now, sleep="zero")
    try:
        # A fresh worker each time: nothing lingers, and nothing passes from one person to the next.
        with (
            Monty(min_processes=0, max_processes=1, request_timeout=seconds + 5) as pool,
            pool.checkout(limits=limits, os_policy=policy) as session,
        ):
            session.feed_run(_printing_its_value(code), print_callback=printed)
    except (MontyRuntimeError, MontySyntaxError) as error:
        return Outcome(printed.output, error.display())
    except MontyError as error:
        return Outcome(printed.output, f"The interpreter was stopped: {error}")
    return Outcome(printed.output)


def _printing_its_value(code: str) -> str:
    """Show a last expression as a REPL does. It is printed inside the limits, since a value can be huge."""
    try:
        statements = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # Monty will say what is wrong
        statements = []
    if not statements or not isinstance(last := statements[-1], ast.Expr):
        return f"{code}\nNone"
    lines = code.encode().splitlines(keepends=True)  # ast counts columns in bytes
    line = lines[last.lineno - 1]
    lines[last.lineno - 1] = line[: last.col_offset] + b"_ = " + line[last.col_offset :]
    return f"{b''.join(lines).decode()}\nif _ is not None: print(repr(_))"
