"""Word, OpenDocument and RTF. All the texts are model-written."""

import pytest
from corpus import stored
from corpus.stored import zipped

NAMESPACES = " ".join(f'xmlns:{prefix}="{prefix}"' for prefix in ("w", "r", "mc", "se"))
STYLES = (
    '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Key"><w:basedOn w:val="Secret"/></w:style>'
    '<w:style w:styleId="Ring"><w:basedOn w:val="Ring"/></w:style>'
)


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def field(instruction, result):
    step = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    return f"{step('begin')}{instruction}{step('separate')}{result}{step('end')}"


def code(text):
    return f"<w:r><w:instrText>{text}</w:instrText></w:r>"


def docx(body, **parts):
    def links(targets):
        rows = (
            f'<Relationship Id="{kind}" Type="x/{kind}" Target="{path}"/>' for kind, path in targets.items()
        )
        return f"<Relationships>{''.join(rows)}</Relationships>"

    parts["styles"] = ("styles.xml", f"<w:styles {NAMESPACES}>{STYLES}</w:styles>")
    return zipped(
        {
            "_rels/.rels": links({"officeDocument": "/word/main.xml"}),
            "word/main.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
            "word/_rels/main.xml.rels": links({kind: f"../{path}" for kind, (path, _) in parts.items()}),
            **dict(parts.values()),
        }
    )


BOX = f"<w:txbxContent>{paragraph(run('Two words'))}</w:txbxContent>"
ANCHORED = (
    f"<mc:Choice><w:drawing>{BOX}</w:drawing></mc:Choice><mc:Fallback><w:pict>{BOX}</w:pict></mc:Fallback>"
)
CELL = "<w:tbl><w:tr><w:tc>{}</w:tc></w:tr></w:tbl>".format


@pytest.mark.parametrize(
    ("body", "text", "left_out"),
    [
        (paragraph(run("“W"), properties='<w:framePr w:dropCap="margin"/>') + paragraph(run("ell")), "“Well", {}),
        (paragraph(run("A"), properties='<w:framePr w:dropCap="none"/>') + paragraph(run("B")), "A\nB", {}),
        (paragraph(run("So "), '<w:r><w:sym w:font="Wingdings" w:char="F04A"/></w:r>'), "So ☺", {}),
        (paragraph('<w:r><w:sym w:font="Symbol" w:char="F0BE"/></w:r>', run("ab", '<w:rFonts w:ascii="Symbol"/>')),
         "—αβ", {}),
        (paragraph('<mc:AlternateContent><mc:Choice><se:symEx se:char="1F60A"/></mc:Choice></mc:AlternateContent>'),
         "😊", {}),
        (paragraph(run("A "), run("key ", '<w:rStyle w:val="Key"/>'), run("b", '<w:rStyle w:val="Ring"/>')),
         "A b", {"hidden passages": 1}),
        (paragraph(run("Key"), run("A", '<w:vanish w:val="off"/>'), properties='<w:pStyle w:val="Secret"/>'),
         "A", {"hidden passages": 1}),
        (paragraph(run("A "), properties="<w:rPr><w:vanish/></w:rPr>") + paragraph(run("b")), "A b", {}),
        (paragraph(run("A "), f"<w:r><mc:AlternateContent>{ANCHORED}</mc:AlternateContent></w:r>", run("b")),
         "A b", {"text boxes": 2}),
        (CELL(paragraph(run("A")) + CELL(paragraph(run("B"))) + paragraph(run("C"))), "A\nB\nC", {}),
        (paragraph(field(code(" TO") + code("C \\o"), field(code("PAGEREF a"), run("Tides 3")))) + paragraph(run("A")),
         "A", {"tables of contents and indexes": 2}),
        (paragraph(field(code("IF ") + field(code("REF a"), run("Ms")) + code(" = 1"), run("Dear Ann"))),
         "Dear Ann", {}),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{paragraph(run('Click here'))}</w:sdt><w:sdt><w:sdtPr>"
         f'<w:docPartObj><w:docPartGallery w:val="Quick Parts"/></w:docPartObj></w:sdtPr>{paragraph(run("A"))}</w:sdt>',
         "A", {}),
    ],
)  # fmt: skip
def test_word(read_file, body, text, left_out):
    corpus = read_file("a.docx", docx(body))
    assert (corpus.texts, corpus.left_out["a.docx"].reasons if corpus.left_out else {}) == ((text,), left_out)


@pytest.mark.parametrize(
    "part",
    [
        ("in.htm", "<title>No</title><p>Café"),
        ("in.txt", "Café".encode("utf-16")),
        ("in.rtf", rb"{\rtf1\ansi Caf\'e9}"),
        ("in.mht", stored.mht(["Café"])),
        ("in.docx", docx(paragraph(run("Café")))),
    ],
    ids=lambda part: part[0],
)
def test_a_part_that_word_merges_in(read_file, part):
    body = paragraph(run("A")) + '<w:altChunk r:id="aFChunk"/>' + paragraph(run("B"))
    assert read_file("a.docx", docx(body, aFChunk=part)).texts == ("A\nCafé\nB",)


def test_a_missing_part_is_named_and_notes_are_counted(read_file):
    notes = ("notes.xml", f"<w:footnotes {NAMESPACES}>{paragraph(run('A no'), run('te'))}</w:footnotes>")
    corpus = read_file("a.docx", docx(paragraph(run("A")) + '<w:altChunk r:id="gone"/>', footnotes=notes))
    assert corpus.left_out["a.docx"].reasons == {"notes": 2}
    assert any("embedded part" in warning for warning in corpus.warnings)


def test_word_saved_as_one_xml_file(read_file):
    root = 'w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml"'
    body = paragraph(run("Ti"), run("des")) + f"<w:sectPr><w:hdr>{paragraph(run('Head'))}</w:hdr></w:sectPr>"
    assert read_file("a.xml", f"<{root}><w:body>{body}</w:body></w:wordDocument>").texts == ("Tides",)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("A <draw:g><draw:rect><text:p>Box</text:p></draw:rect></draw:g>b", "A b"),
        ("A <draw:a><draw:frame><draw:text-box><text:p>Box</text:p></draw:text-box></draw:frame></draw:a>b", "A b"),
        ('A <text:span text:style-name="Key">key</text:span>b', "A b"),
        ('A</text:p><text:p text:style-name="Secret">Key</text:p><text:p>B', "A\nB"),
        ('A</text:p><text:section text:display="none"><text:p>Key</text:p></text:section><text:p>B', "A\nB"),
        ('A</text:p><text:p>Key<text:hidden-paragraph text:is-hidden="true"/></text:p><text:p>B', "A\nB"),
        ('A <text:hidden-text text:is-hidden="false">b</text:hidden-text><text:hidden-text>c</text:hidden-text>', "A b"),
        ("A</text:p><text:illustration-index><text:p>Gull 3</text:p></text:illustration-index><text:p>B", "A\nB"),
        ('So <text:span text:style-name="Face">\uf04a</text:span><text:tab/>b<text:line-break/>c', "So ☺ b\nc"),
    ],
)  # fmt: skip
def test_opendocument(read_file, body, text):
    names = f'{stored.ODF} xmlns:style="style" xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"'
    styles = (
        '<style:style style:name="Secret"><style:text-properties text:display="none"/></style:style>'
        '<style:style style:name="Face"><style:text-properties style:font-name="Wingdings1"/></style:style>'
    )
    own = '<style:style style:name="Key" style:parent-style-name="Secret"/>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "styles.xml": f"<office:styles {names}>{styles}</office:styles>",
        "content.xml": f"<office:content {names}>{own}<office:body><text:p>{body}</text:p></office:body></office:content>",
    }
    assert read_file("a.odt", zipped(parts)).texts == (text,)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"\'e9 {\f1 \'e9} {\f2 \'e9} {\f3 \'e9} \f1\plain \'e9", "й é ι й й"),
        (r"\f4 \'83\\\'91D {\f5 ab\u-3906?} {\f6 J}", "ソ船 αβ— ☺"),
        (r"{\rtlch\af7\ltrch\f1 \'e9} {\ltrch\f1\rtlch\af7 \'e9}", "é י"),
        (r"\u-10179?\u-8704? \u233\'3f{\uc2\u33337\'91D}\u233\~s {\uc0\u233 t}\u8212\emdash a", "😀 é船és ét—a"),
        (r"{\upr{caf?}{\*\ud{caf\u233?}}} open", "café open"),
        (r'So {\field{\*\fldinst SYMBOL 74 \\f "Wingdings"}{\fldrslt\f6 J}}', "So ☺"),
        (r'{\field{\*\fldinst {TOC \\o}}{\fldrslt Tides 3\par}}{\field{\*\fldinst HYPERLINK "x"}{\fldrslt A}}', "A"),
        (r"\pard\dropcapli3\dropcapt1 W\par\pard ell\par Yes", "Well\nYes"),
        (r"A {\v key}\v key\v0 {\shp{\*\shpinst{\sp{\sn x}}{\shptxt Box\par}}{\shprslt Box}}b\column C", "A b\nC"),
        (r"A{\*\new{\footnote no}}{\footnote\pard Note}\bin2 }} b", "A b"),
        (r"caf\u233? in UTF-8: é😀", "café in UTF-8: é😀"),
        (r"A}\par B\par", "A\nB"),
    ],
)  # fmt: skip
def test_rtf(read_file, body, text):
    fonts = (
        r"{\f0 A;}{\f1\fcharset0{\*\panose 02}B;}{\f2\cpg1253 C;}{\f3\fcharset1 D;}{\f4\fcharset128 E;}"
        r"{\f5\fcharset2 Symbol;}{\f6\fcharset2 Wingdings{\*\falt X};}{\f7\fcharset177 F;}"
    )
    assert read_file("a.rtf", rf"{{\rtf1\ansi\ansicpg1251\deff0{{\fonttbl{fonts}}}{body}}}").texts == (text,)
