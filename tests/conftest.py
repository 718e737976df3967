import io
import logging
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from samehand.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

# A run in the background starts with Ctrl-C ignored, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def data():
    """The folder of real labelled texts."""
    folder = os.environ.get("SAMEHAND_DATA")
    if not folder:
        pytest.skip("needs real labelled texts: set SAMEHAND_DATA to their folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def samehand_command():
    """Run the command line, and check its exit status.

    With any keyword of `subprocess.run` it gets a process of its own. Otherwise it runs in this one,
    which saves the second that importing Numba and loading the kernels takes.
    """

    def run(*arguments, status=0, **keywords):
        arguments = list(map(str, arguments))
        if keywords:
            command = [sys.executable, "-m", "samehand", *arguments]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", **keywords)
        else:
            done = _run_here(arguments)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the playwright package")
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


def _run_here(arguments):
    logger, status = logging.getLogger("samehand"), 0
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["samehand", *arguments])
        patch.setattr(sys, "stdout", out := io.StringIO())
        patch.setattr(sys, "stderr", err := io.StringIO())
        patch.setattr(logger, "handlers", [])
        try:
            main()
        except SystemExit as ending:
            status = ending.code or 0
        finally:
            logger.setLevel(logging.NOTSET)
            signal.signal(signal.SIGINT, signal.default_int_handler)
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue())
