"""Every way in which a command can end, as an exit status and at most one line."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from samehand.cli import terminal
from samehand.core.errors import SamehandError

BAD_INPUT = 2
INTERRUPTED = 128 + signal.SIGINT  # as shells report it
PIPE_CLOSED = 1  # as Typer and Rich do


@contextmanager
def plain_endings() -> Iterator[None]:
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()  # now, while a failure can still be caught
    except SamehandError as error:
        terminal.complain(str(error))
        sys.exit(INTERRUPTED if interrupted else BAD_INPUT)
    except BrokenPipeError:
        _drop_output()
        sys.exit(PIPE_CLOSED)
    except OSError as error:
        terminal.complain(f"{error.filename or 'A file'} could not be used: {error.strerror or error}.")
        _drop_output()
        sys.exit(BAD_INPUT)
    except (KeyboardInterrupt, Exception):
        if not interrupted:
            raise
        sys.exit(INTERRUPTED)  # libraries turn a Ctrl-C during their import into errors of their own


def _drop_output() -> None:
    """Or Python would try to write it once more at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
