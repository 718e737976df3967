"""The program's start. It imports nothing slow until Ctrl-C can be caught."""

import os
import signal
import sys

INTERRUPTED = 128 + signal.SIGINT  # as shells report it


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # then no name with an accent could be typed or opened
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Nothing is under way yet, and a KeyboardInterrupt inside an import would print a traceback.
    handler = signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    from samehand import cli

    signal.signal(signal.SIGINT, handler)
    cli.main()


if __name__ == "__main__":
    main()
