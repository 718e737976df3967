"""A program written against the release keeps working: nothing in surface.txt may go missing."""

import pytest
import released

PINNED = released.SURFACE.read_text().splitlines()


def missing(offered, *, starting):
    pinned = {line for line in PINNED if line.startswith(starting)}
    assert pinned
    return sorted(pinned - set(offered))


def test_python_names_keywords_defaults_and_attributes():
    starts = ("samehand.", "cluster(", "load(", "AuthorClusterer", "Result.", "explain(", "details ")
    assert not missing(released.python_surface(), starting=starts)


def test_commands_and_flags():
    assert not missing(released.flags_surface(), starting="samehand ")


def test_methods_partitioners_and_their_options():
    assert not missing(released.methods_surface(), starting="method ")


@pytest.mark.parametrize("command", released.JSON_COMMANDS)
def test_json_keys(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    released.write_inputs()
    assert not missing(released.json_surface(command), starting=f"--json {command}.")
