from pathlib import Path
from urllib.parse import urlencode

import pytest

import samehand
from samehand.core.analysis import Analysis
from samehand.report.page import render_page

DEMO = Path(__file__).parents[2] / "examples" / "demo"


@pytest.fixture(scope="session")
def letters():
    """The demo's texts by id. Letters 04, 05, 06 and 16 are by one writer, 08 and 02 by two others."""
    return {path.name: path.read_text(encoding="utf-8").strip() for path in sorted(DEMO.iterdir())}


@pytest.fixture(scope="session")
def demo(letters):
    return samehand.cluster(DEMO)


@pytest.fixture(scope="session")
def demo_folder(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    demo.save(folder)
    return folder


@pytest.fixture(scope="module")
def tab(browser):
    """With two pixels of the screen to one of the page, as most laptops and phones have."""
    context = browser.new_context(device_scale_factor=2)
    context.set_default_timeout(20_000)
    return context.new_page()


@pytest.fixture
def visit(tab, tmp_path):
    """Open a result's report. A script error, a dialog or a request for anything else fails the test."""
    faults, path = [], tmp_path / "report.html"
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
        "request": lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url),
    }

    def visit(source, width=1280, **address):
        if not isinstance(source, bytes):
            source = render_page(source if isinstance(source, Analysis) else source._analysis)
        path.write_bytes(source)
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto("about:blank")
        tab.goto(f"{path.as_uri()}#{urlencode(address)}")
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield visit
    tab.evaluate("localStorage.clear()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def report(demo_folder):
    return (demo_folder / "report.html").read_bytes()


@pytest.fixture(scope="session")
def signed(demo):
    """Two writers are known, by three letters each. Letter 06 is by the first, and unsigned."""
    names = {"Ann": (4, 5, 16), "Bo": (8, 11, 13)}
    return demo.refine(known={f"letter-{n:02}.txt": name for name, own in names.items() for n in own})
