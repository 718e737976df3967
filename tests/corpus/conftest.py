import pytest

from samehand.corpus import ReadOptions, read_corpus


@pytest.fixture
def store(tmp_path):
    """Write files, given by name, in a folder, and return it."""

    def write(files):
        for name, data in files.items():
            (path := tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / "texts"

    return write


@pytest.fixture
def read_file(store):
    return lambda name, data, **options: read_corpus([store({name: data}) / name], ReadOptions(**options))


@pytest.fixture
def read_folder(store):
    return lambda files, **options: read_corpus([store(files)], ReadOptions(**options))
