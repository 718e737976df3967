"""HTML, Markdown, e-books and Project Gutenberg. All the texts are model-written."""

import pytest
from corpus.stored import PARAGRAPHS, TEXT, epub_of, wrapped

from samehand import SamehandError

POST = "<p>The post itself.</p>"
REPLY = "<p>A reader's reply, which is much the longer.</p>"


@pytest.mark.parametrize(
    "page",
    [
        f"<title>T</title><article>{POST}</article>",
        f"<title>T</title><my-post>{POST}</my-post>",
        f"<head><meta charset=utf-8><section>{POST}",
        f"<p class=byline>By Ann<section>{POST}</section>",
        "<ul><li class=share>Share<li>The post itself.</ul>",
        "<table><tr><td class=menu>Home<td>The post itself.</table>",
        "<p>The <ruby>post<rp>(<rt>gloss<rp>)</ruby> itself.",
        "<p>The <ruby><rb>po<rt>a<rb>st<rt>b</ruby> itself.",
        f"<div>{POST}</div><div id=comments><article>{REPLY}</article></div>",
        f"<div>{POST}</div><article class='comment even'>{REPLY}</article>",
        f"<div>{POST}</div><section><h3>One response</h3><article>{REPLY}</article></section>",
        f"<article>{POST}<section><article>{REPLY}</article></section></article>",
        f"<article><article>{POST}</article></article>",
        f"<div class=sidebar><main>{POST}</main></div><div class=sidebar>Archive</div>",
        f"<div id=header><div class=menu>Home</div>{POST}",
        f"<body style='display: none'><div class='post comments-open'>{POST}</div>",
        "<p><img alt=T>he post<sup><a href=#n>1</a></sup> itself.<a href=#m>[2]</a><p class=footnote>Note",
    ],
)
def test_a_page_gives_its_post(read_file, page):
    assert read_file("a.html", page).texts == ("The post itself.",)


def test_a_page_counts_what_it_leaves_out(read_file):
    page = (
        f"<nav>Home<script>a b c</script></nav><main>{POST}</main><p>Printed today<div class=comment>{REPLY}"
    )
    assert read_file("a.html", page).left_out["a.html"].reasons == {
        "menus and sidebars": 1,
        "passages outside the article": 2,
        "readers' comments": 8,
    }


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("One.\n\n~~~\n\nTwo.\n\n~~~\n\nThree.", "One.\nTwo.\nThree."),
        ("One.\n~~~ * ~~~\nTwo.\n\n~~~ Later ~~~\n\nThree.", "One.\nTwo.\nLater\nThree."),
        ("One.\n\n```python\nTwo.\n\nThree.", "One.\nTwo.\nThree."),
        ("One.\n\n````\n```\ncode\n````\n\n~~~\ncode\n~~~\nTwo.\n```\nThree.", "One.\nTwo.\nThree."),
        ("If a<b and c>d, <3 or x <y.", "If a<b and c>d, <3 or x <y."),
        ("<sighs> Fine.\n\n<title of the book> is out.", "<sighs> Fine.\n<title of the book> is out."),
        ("Use <script> or <select>.\n\n<!-- never closed\n\n<?so", "Use <script> or <select>.\n<!-- never closed\n<?so"),
        ("A <kbd class='k'>b</kbd><br>c<!-- d --> \\<e [f](<g h>) `<i`", "A b\nc <e f <i"),
        ("A[^1] b^[Inline.]\n\n[^1]: Note.\n\n    More of it.\n\nC", "A b\nC"),
    ],
)  # fmt: skip
def test_markdown_loses_no_prose(read_file, markdown, text):
    assert read_file("a.md", markdown).texts == (text,)


def test_an_epub_is_its_chapters(read_file):
    pages = {
        "title.xhtml": "<p>Ferries, by Ann</p>",
        "Copyright.xhtml": "<p>All rights reserved</p>",
        "list.xhtml": "<h1>List</h1><a href='b.xhtml'>The first chapter</a> <a href='a.xhtml'>The second</a>",
        "b.xhtml": "<a id='b'/><p class='header'>One<span epub:type='pagebreak'>2</span>.</p><aside>Note</aside>",
        "a.xhtml": "<div/><article><p>Two.</p></article><p>Three.</p><div epub:type='backmatter'>Also by Ann</div>",
        "z.xhtml": "<div epub:type='backmatter'><p epub:type='epilogue'>Four.</p></div>",
    }  # fmt: skip
    corpus = read_file(
        "a.epub", epub_of(pages, guide='<reference type="title-page" href="../text/title.xhtml"/>')
    )
    assert corpus.texts == ("One.\nTwo.\nThree.\nFour.",)
    assert dict(corpus.metadata) == {"author": ("Ann",), "title": ("Ferries",)}


def test_an_epubs_landmarks_say_what_is_no_part_of_the_work(read_file):
    book = (
        '<package><item id="n" href="n.xhtml" properties="nav"/><item id="a" href="a.xhtml"/><item id="b" href="b.xhtml"/>'
        '<item id="c" href="c.xhtml"/><itemref idref="a"/><itemref idref="b"/><itemref idref="c"/></package>'
    )
    more = {
        "book/book.opf": book,
        "book/n.xhtml": '<a epub:type="imprint" href="a.xhtml">',
        "book/a.xhtml": "Printed",
        "book/b.xhtml": "One.",
    }
    corpus = read_file("a.epub", epub_of({}, more=more))
    assert corpus.texts == ("One.",)
    assert "book/c.xhtml" in corpus.warnings[0]


def test_an_epub_with_locked_chapters_is_refused_and_one_with_a_locked_font_is_read(read_file):
    def locking(path):
        lock = f'<encryption><CipherReference URI="{path}"/></encryption>'
        return epub_of({"a.xhtml": "One."}, more={"META-INF/encryption.xml": lock})

    assert read_file("a.epub", locking("font.otf")).texts == ("One.",)
    with pytest.raises(SamehandError, match="DRM"):
        read_file("a.epub", locking("text/a.xhtml"))


START, END = (f"*** {end} OF THIS PROJECT GUTENBERG EBOOK FERRIES ***\n\n" for end in ("START", "END"))
SMALL_PRINT = (
    "***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\nThe terms of Project Gutenberg.\n\n"
    "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n\n"
)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"Etext of Ferries\n\n{SMALL_PRINT}This etext was typed by Bob.\n\n", "End of Project Gutenberg Etext"),
        ("", SMALL_PRINT),
        (f"{START}E-text prepared by Bob\n\nNote: Project Gutenberg also has an\nHTML version.\n\n", END),
        (f"{START}TRANSCRIBER'S NOTE\n\nSee below.\n\nSpelling is as printed.\n\n", END),
        (f"{START}+------+\n| Transcriber's note: |\n| See below. |\n+------+\n\n", END),
        (START, f"[Footnote A: One [sic] part.\n\nAnd [Greek: a [b]] two.]\n\n[Sidenote: Gulls]\n\n{END}"),
        (START, f"FOOTNOTES:\n\n[1] A note that runs\nover a line.\n\n[Pg 12]\n\n{END}"),
        ("[Illustration: A\ngull.]\n\n", "Anmerkungen zur Transkription:\n\nSeite 3.\n\nSeite 4.\n"),
    ],
)  # fmt: skip
def test_project_gutenbergs_additions_go(read_file, before, after):
    book = f"{before}{wrapped(PARAGRAPHS)}\n{after}".replace("\n", "\r\n")
    assert read_file("a.txt", book).texts == (TEXT,)


def test_underscores_are_italics_only_in_project_gutenbergs_texts(read_folder):
    line = "Mr. B____ was un_be_lievably =late=, _so_ [sic] a = b."
    texts = read_folder({"a.txt": f"{START}{line}\n\n{END}", "b.txt": line}).texts
    assert texts == ("Mr. B____ was unbelievably late, so [sic] a = b.", line)
