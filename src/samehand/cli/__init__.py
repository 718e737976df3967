"""The command line: one thin module a command. Commands import their work only when they run."""

import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from samehand.core.errors import SamehandError
from samehand.core.version import __version__

# Each is a module here, with a function of the same name.
COMMANDS = (
    "cluster",
    "inspect",
    "explain",
    "export",
    "review",
    "compare",
    "rolling",
    "pan",
    "evaluate",
    "benchmark",
    "train",
    "methods",
)

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for _name in COMMANDS:
    app.command(_name)(getattr(import_module(f"samehand.cli.{_name}"), _name))


def _show_version(asked: bool) -> None:
    if asked:
        print(f"samehand {__version__}")
        raise typer.Exit


@app.callback()
def _samehand(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Group texts by who wrote them, from style alone. Start with: samehand cluster FOLDER"""


def main() -> None:
    from samehand.cli import terminal

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on our cores
    terminal.prepare()
    try:
        app(prog_name="samehand")
    except SamehandError as error:
        terminal.complain(str(error))
        sys.exit(2)
    except OSError as error:
        terminal.complain(f"{error.filename or 'A file'} could not be used: {error.strerror or error}.")
        sys.exit(2)
