import random

import pytest
from corpus import stored
from corpus.stored import DOCUMENTS, PARAGRAPHS, TEXT
from invented import invented_texts


@pytest.mark.parametrize("name", DOCUMENTS)
def test_every_format_gives_the_authors_prose_alone(read_file, name):
    corpus = read_file(name, DOCUMENTS[name](PARAGRAPHS))
    assert (corpus.ids, corpus.texts, corpus.warnings) == ((name,), (TEXT,), ())


@pytest.mark.parametrize("seed", range(5))
def test_any_paragraphs_survive_every_format(read_folder, seed):
    texts = invented_texts([4], words=45, seed=seed, alphabet="abdeéghiklmnoöprstu")[0]
    paragraphs = [text.replace(" -", ",").capitalize() + "." for text in texts]
    corpus = read_folder({name: write(paragraphs) for name, write in DOCUMENTS.items()})
    assert dict(zip(corpus.ids, corpus.texts, strict=True)) == dict.fromkeys(DOCUMENTS, "\n".join(paragraphs))


@pytest.mark.parametrize("name", [*DOCUMENTS, "a.xlsx", "a.ods"])
def test_a_damaged_file_is_read_or_skipped_and_never_stops_the_rest(read_folder, name):
    rows = [["id", "text"], ["a", TEXT]]
    sound = DOCUMENTS[name](PARAGRAPHS) if name in DOCUMENTS else getattr(stored, name[2:])(rows)
    rng, files = random.Random(name), {}
    for number in range(24):
        data = bytearray(sound if number % 3 else sound[: rng.randrange(1, len(sound))])
        for _ in range(number % 3 * 2):
            data[rng.randrange(len(data))] = rng.randrange(256)
        files[f"{number}-{name}"] = bytes(data)
    corpus = read_folder(files | {"sound.txt": TEXT})
    assert {document.partition("/")[0] for document in corpus.ids} | set(corpus.skipped) == {
        *files,
        "sound.txt",
    }


@pytest.mark.parametrize(
    ("write", "name"), [(stored.word, "a.doc"), (stored.rtf, "a.doc"), (stored.pdf, "a")]
)
def test_content_counts_for_more_than_the_name(read_file, write, name):
    assert read_file(name, write(PARAGRAPHS)).texts == (TEXT,)


@pytest.mark.parametrize("name", ["gutenberg.txt", "a.md", "a.mht", "a.sgm", "a.srt", "a.vtt"])
@pytest.mark.parametrize("end", [b"\r", b"\r\n"])
def test_line_ends_do_not_matter(read_file, name, end):
    assert read_file(name, end.join(DOCUMENTS[name](PARAGRAPHS).splitlines())).texts == (TEXT,)


@pytest.mark.parametrize("name", ["a.sgm", "a.mht", "a.srt", "a.vtt", "a.epub", "alto.xml"])
def test_a_file_with_no_suffix_is_known_by_its_start(read_folder, name):
    assert read_folder({"a": DOCUMENTS[name](PARAGRAPHS)}).texts == (TEXT,)
