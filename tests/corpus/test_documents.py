import random

import pytest
from corpus import stored
from corpus.stored import DOCUMENTS, PARAGRAPHS, TEXT, pdf_of
from invented import invented_texts

from samehand import SamehandError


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
    for number in range(40):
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


def test_a_pdfs_hyphens_go_and_the_writers_stay(read_file):
    lines = [
        "It was a well-known fact along the whole of that coast that no time-",
        "table could be trusted, and the harbour master, who was a most well-",
        "known liar in other matters too, would assure every anxious passen-",
        "ger that the boat was due.",
    ]
    [text] = read_file("a.pdf", pdf_of([[(72, 700 - 12 * n, line) for n, line in enumerate(lines)]])).texts
    assert text == " ".join(lines).replace("well- ", "well-").replace("- ", "")


def test_scanned_and_encrypted_pdfs_are_named_as_such(read_folder):
    page = [(72, 700, "A line of text that is long enough to count as a page.")]
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
    corpus = read_folder(
        {"s.pdf": pdf_of([[]]), "e.pdf": pdf_of([page], lock), "half.pdf": pdf_of([page, []])}
    )
    assert "scanned" in corpus.skipped["s.pdf"]
    assert "encrypted" in corpus.skipped["e.pdf"]
    assert corpus.texts == (page[0][2],)
    assert any("half.pdf" in warning and "page 2" in warning for warning in corpus.warnings)


def test_rtf_follows_each_fonts_code_page(read_file):
    data = (
        rb"{\rtf1\ansi{\fonttbl{\f0 A;}{\f1\fcharset161 B;}}\f0 caf\'e9 {\f1 \'ed\'e1\'e9} \u-10179?\u-8704?}"
    )
    assert read_file("a.rtf", data).texts == ("café ναι 😀",)


def test_a_tei_corpus_gives_a_text_for_each_work_and_keeps_verse(read_file):
    work = "<TEI><teiHeader>Ed.</teiHeader><text><body><lg><l>One</l><l>Two</l></lg></body></text></TEI>"
    assert read_file("a.xml", f"<teiCorpus>{work * 2}</teiCorpus>").texts == ("One\nTwo",) * 2


def test_a_files_own_entities_are_spelt_out_and_no_other_file_is_opened(read_file, tmp_path):
    (other := tmp_path / "other.txt").write_text("OUTSIDE")
    declared = f'<!DOCTYPE a [<!ENTITY far SYSTEM "{other.as_uri()}"><!ENTITY near "INSIDE">]>'
    corpus = read_file("a.xml", f"{declared}<a><p>One &far; two &near; three</p></a>")
    assert corpus.texts == ("One two INSIDE three",)
    assert "&far;" in corpus.warnings[0]


def test_broken_xml_names_the_line(read_file):
    with pytest.raises(SamehandError, match=r"a\.xml.*not well-formed.*line 2"):
        read_file("a.xml", "<a>\n<p>One</a>")
