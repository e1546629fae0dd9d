"""The `fareclaw` command. Each subcommand is a module with a typer `app`, imported only when it runs."""

import atexit
import errno
import gc
import os
import sys
from contextlib import suppress

from data.errors import FareclawError, UsageError

INTERRUPTED = 130


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # cron and Windows pipes may not default to UTF-8
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    os.umask(0o077)
    # Imports make a great many objects that live to the end; looking through them took a fifth of a cold answer.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        _run()
    except FareclawError as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:  # the reader, `head` say, has had enough
        sys.exit(1)
    except OSError as error:
        print(_explain(error), file=sys.stderr)
        sys.exit(1)


def _run() -> None:
    from gateway.cli.app import app

    try:
        app(prog_name="fareclaw")
    finally:
        _flush()


def _flush() -> None:
    """Left to Python's exit, output that cannot be written would end in an error dump and status 120."""
    try:
        print(end="", flush=True)
    except OSError:
        with suppress(OSError):
            sys.stdout.close()
        raise


def _explain(error: OSError) -> str:
    name = error.filename or "a file"
    if error.errno == errno.ENOSPC:
        return f"The disk is full, so {name} could not be written; free some space."
    return f"Could not use {name}: {error.strerror or error}."
