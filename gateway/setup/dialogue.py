"""Asking the installer. From a pipe, each question takes one line, and a wrong answer ends the run."""

import getpass
import sys
from collections.abc import Callable
from contextlib import suppress

from data.errors import UsageError
from gateway.cli.output import without_controls

SAVED = "What was answered is saved; run `fareclaw setup` again to go on."


def tell(text: str = "") -> None:
    print(without_controls(text), flush=True)


def heading(text: str) -> None:
    tell(f"\n── {text} ──")


def ask(
    question: str,
    default: str = "",
    check: Callable[[str], str | None] = lambda answer: None,
    *,
    secret: bool = False,
) -> str:
    """Enter takes the default, and `-` gives nothing. `check` returns what is wrong with an answer."""
    shown = "keep the present one" if secret and default else default
    prompt = without_controls(f"{question} [{shown}]: " if shown else f"{question}: ")
    while True:
        typed = _line(prompt, secret=secret).strip().strip("\ufeff\"'“”‘’").strip()
        answer = "" if typed == "-" else typed or default
        if not (problem := check(answer)):
            return answer
        if not sys.stdin.isatty():
            raise UsageError(f"{problem} {SAVED}")
        tell(f"  {problem}")


def confirm(question: str, *, default: bool) -> bool:
    meanings = {"y": True, "yes": True, "是": True, "n": False, "no": False, "否": False}
    answer = ask(
        f"{question} (y/n)",
        "y" if default else "n",
        lambda typed: None if typed.lower() in meanings else "Please answer y or n.",
    )
    return meanings[answer.lower()]


def _line(prompt: str, *, secret: bool) -> str:
    try:
        if not sys.stdin.isatty():
            line = input(prompt)
            print()
        elif secret:
            line = getpass.getpass(prompt)
        else:
            with suppress(ImportError):
                import readline  # noqa: F401 - importing it gives `input` line editing
            line = input(prompt)
    except EOFError:
        print()
        raise UsageError(f"The answers ended early. {SAVED}") from None
    return line.encode(errors="replace").decode()
