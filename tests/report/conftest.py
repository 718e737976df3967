from pathlib import Path

import pytest

import samehand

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
