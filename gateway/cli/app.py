"""The list of commands."""

from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

COMMANDS = (
    *("ask", "chat", "watch", "limits", "job", "tick", "serve"),
    *("history", "backtest", "skills", "knowledge", "memory"),
    *("demo", "setup", "doctor", "runs", "backup", "restore", "invite", "user"),
)


class Lazy(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        module_app = import_module(f"gateway.cli.{cmd_name}").app
        module_app._add_completion = False  # offered once, at the top
        command = typer.main.get_command(module_app)
        command.name = cmd_name
        return command


app = typer.Typer(cls=Lazy, no_args_is_help=True, pretty_exceptions_enable=False)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"fareclaw {version('fareclaw')}")
        raise typer.Exit


@app.callback()
def fareclaw(
    version: Annotated[
        bool,
        typer.Option("--version", is_eager=True, callback=_show_version, help="Show the version and exit."),
    ] = False,
) -> None:
    """A family's own agent: watches airfares, says buy or wait, and answers in Telegram."""
