"""The `fareclaw` command. Each subcommand is a module with a typer `app`, imported only when it runs."""

import os
import sys

from data.errors import FareclawError, UsageError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # cron and Windows pipes may not default to UTF-8
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    os.umask(0o077)
    try:
        from gateway.cli.app import app

        app(prog_name="fareclaw")
    except FareclawError as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        print(f"Could not use {error.filename or 'a file'}: {error.strerror or error}.", file=sys.stderr)
        sys.exit(1)
