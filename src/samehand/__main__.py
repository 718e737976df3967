"""The program's start. It imports nothing slow until Ctrl-C can be caught."""

import gc
import os
import signal
import sys

INTERRUPTED = 128 + signal.SIGINT  # as shells report it
YOUNG_OBJECTS = 100_000  # between collections of garbage. Modules and texts last, so most would find none


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # then no name with an accent could be typed or opened
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    gc.set_threshold(YOUNG_OBJECTS)
    # Nothing is under way yet, and a KeyboardInterrupt inside an import would print a traceback.
    handler = signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    from samehand import cli

    signal.signal(signal.SIGINT, handler)
    try:
        cli.main()
    finally:
        gc.freeze()  # or Python would search all of its objects again at exit


if __name__ == "__main__":
    main()
