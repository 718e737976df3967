import json
import subprocess
import sys

from corpus.stored import TEXT, zipped


def test_inspect_shows_what_would_be_read(samehand_command, store):
    greek = "Άργησε πάλι το πλοίο.".encode("cp1253")
    folder = store({"[red]\x1b[2J.txt": TEXT, "el.txt": greek, "empty.txt": "", "b.pdf": "x"})
    done = samehand_command("inspect", folder)
    assert all(part in done.stdout for part in ("[red]\\x1b[2J.txt", "cp1253", "Άργησε", "1 file skipped"))
    assert "b.pdf" in done.stderr and "empty.txt" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr


def test_standard_input_may_be_a_table_or_a_text(samehand_command):
    for piped, ids in [
        ('{"id": "007", "text": "One"}\n', ["007"]),
        ("a;text\nb;One\n", ["1"]),
        (TEXT, ["stdin"]),
    ]:
        shown = json.loads(samehand_command("inspect", "-", "--json", input=piped).stdout)
        assert [text["id"] for text in shown["texts"]] == ids


def test_standard_input_may_be_an_archive(samehand_command, store):
    with (store({"a.zip": zipped({"a.txt": TEXT})}) / "a.zip").open("rb") as archive:
        [text] = json.loads(samehand_command("inspect", "-", "--json", stdin=archive).stdout)["texts"]
    assert (text["id"], text["text"], text["words"]) == ("a.txt", TEXT, len(TEXT.split()))


def test_results_count_what_was_skipped_and_ids_round_trip(samehand_command, store):
    folder = store({"=1+1": TEXT, "é.txt": TEXT[::-1], "b.pdf": "x"})
    out = folder / "out"
    for _ in range(2):  # the second run finds the first one's results among the texts
        done = samehand_command("cluster", folder, "-o", out, "--method", "singletons")
    assert "2 texts" in done.stdout and "1 file skipped" in done.stdout
    assert list(json.loads((out / "result.json").read_bytes())["skipped"]) == ["b.pdf"]
    assert "\n'=1+1," in (out / "clusters.csv").read_text(encoding="utf-8-sig")
    scores = samehand_command("evaluate", out, "--truth", out / "clusters.csv", "--json")
    assert json.loads(scores.stdout)["bcubed_f"] == 1
    assert "b.pdf" in samehand_command("cluster", folder, "--strict", status=2).stderr


def test_plain_text_needs_no_heavy_import(store):
    script = (
        "import pathlib, sys; from samehand.corpus import read_corpus;"
        "from samehand.diagnostics import confounds;"
        "confounds.collection_warnings(read_corpus([pathlib.Path(sys.argv[1])])); print(*sys.modules)"
    )
    loaded = subprocess.check_output(
        [sys.executable, "-c", script, store({"a.txt": TEXT})], text=True
    ).split()
    assert not {"lxml", "regex", "pypdfium2", "python_calamine", "markdown_it", "pyarrow"} & set(loaded)
