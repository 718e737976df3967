"""The same paragraphs as each format stores them, with the clutter that real files have."""

import csv
import io
import textwrap
import zipfile
from email.message import EmailMessage
from html import escape
from urllib.parse import quote

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

# Model-written.
PARAGRAPHS = [
    "The ferry was late again, so we sat in the café by the slip and watched the gulls quarrel over a crust "
    "that none of them seemed to want very much once they had won it from the others.",
    "“It’s always the tide,” said the naïve young man behind the counter, who had been told so by someone "
    "& had never thought to look at the tables, which hung (a little askew) beside his own head.",
    "We paid and left.",
    "By evening the wind had dropped, and the whole estuary lay as flat as a tray; a well-known heron, or "
    "its cousin, stood in the shallows and took no notice of us whatever.",
]
TEXT = "\n".join(PARAGRAPHS)
ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text", "table")
)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, data)
    return buffer.getvalue()


def wrapped(paragraphs, width=72):
    return "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs) + "\n"


def gutenberg(paragraphs):
    return (
        "The Project Gutenberg eBook of Ferries\n\nTitle: Ferries\n\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK FERRIES ***\n\nProduced by some\nvolunteers\n\n"
        f"{wrapped(paragraphs)}\nEnd of Project Gutenberg's Ferries\n\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK FERRIES ***\nThe licence follows."
    ).replace("\n", "\r\n").encode("utf-8-sig")  # fmt: skip


def markdown(paragraphs):
    body = wrapped(paragraphs).replace(" the ", " *the* ", 1).replace(" and ", " [and](a.html)[^1] ", 1)
    return f"---\ntitle: Ferries\n---\n{body}\n```\ncode()\n```\n![A gull](g.png)\n\n[^1]: A note.\n".encode()


def html(paragraphs):
    body = "".join(f"<p>\n  {textwrap.fill(escape(paragraph), 50)}\n" for paragraph in paragraphs)
    return (
        "<!DOCTYPE html><title>Ferries</title><meta charset=windows-1252><style>p {}</style>"
        "<nav><a href=/>Home</a></nav><div class=sidebar>Archive</div><script>let a = '<p>';</script>"
        f"<div class=post>{body.replace(' the ', ' <i>the</i>&nbsp;<!-- x --><del>old</del>', 1)}</div>"
        "<p hidden>Secret</p><footer>All rights reserved</footer>"
    ).encode("cp1252", "xmlcharrefreplace")


def tei(paragraphs):
    body = "".join(f"<p>{escape(paragraph)}</p><pb n='2'/><fw>Ferries</fw>" for paragraph in paragraphs)
    body = body.replace(" the ", " <choice><sic>teh</sic><corr>the</corr></choice><note>Ed.</note> ", 1)
    body = body.replace("quarrel", "quar<lb break='no'/>\n  rel<del>ed</del>").replace("é", "&eacute;")
    return (
        '<?xml version="1.0"?><TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><p>Edited</p></teiHeader>'
        f"<text><front><p>Title page</p></front><body><div>{body}</div></body></text></TEI>"
    ).encode()


def xml(paragraphs):
    body = "\n".join(f"  <para>{escape(paragraph)}</para>" for paragraph in paragraphs)
    body = body.replace(" the ", " <stress>the</stress> ", 1)
    return f"<letter><sender>Ann</sender><body>\n{body}</body></letter>".encode("utf-16")


def word(paragraphs):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running head"
    for text in paragraphs:
        paragraph = document.add_paragraph(text[:5])
        paragraph.add_run("Hidden").font.hidden = True
        for change, tag, words in (("del", "delText", "struck"), ("ins", "t", escape(text[5:]))):
            run = f'<w:r><w:{tag} xml:space="preserve">{words}</w:{tag}></w:r>'
            paragraph._p.append(parse_xml(f"<w:{change} {nsdecls('w')}>{run}</w:{change}>"))
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _opendocument(kind, body):
    content = (
        f"<office:document-content {ODF}><office:body><office:{kind}>{body}</office:{kind}></office:body>"
        "</office:document-content>"
    )
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": mimetype, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def odt(paragraphs):
    note = "<text:s/><text:note><text:p>A note</text:p></text:note>"
    body = "".join(f"<text:p>{escape(text).replace(' ', note, 1)}</text:p>" for text in paragraphs)
    return _opendocument(
        "text", f"<text:tracked-changes><text:p>Struck</text:p></text:tracked-changes>{body}"
    )


def rtf(paragraphs):
    def spelt(letter):
        if letter.isascii():
            return letter
        return f"\\'{ord(letter):x}" if "\xa0" < letter <= "\xff" else f"\\u{ord(letter)}\\'3f"

    body = "".join(f"\\pard {''.join(map(spelt, text))}{{\\deleted struck}}\\par\n" for text in paragraphs)
    return (
        r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Times;}}{\*\generator A}{\info{\author Ann}}{\header Head\par}"
        f"{body}}}"
    ).encode()


def pdf_of(pages, trailer="", meanings=None):
    """Each page is a list of (x, y, text), set in Courier. `meanings` maps its letters to others."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier"]
    objects[2] += f"/Encoding/WinAnsiEncoding{f'/ToUnicode {4 + 2 * len(pages)} 0 R' if meanings else ''}>>"
    for lines in pages:
        shown = (f"BT/F 10 Tf {x} {y} Td<{text.encode('cp1252').hex()}>Tj ET" for x, y, text in lines)
        drawn = " ".join(shown) or "q 500 0 0 700 0 0 cm BI/W 1/H 1/BPC 8/CS/G/F/AHx ID 80> EI Q"
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    if meanings:
        pairs = " ".join(
            f"<{ord(code):02x}><{text.encode('utf-16-be').hex()}>" for code, text in meanings.items()
        )
        table = f"begincmap {len(meanings)} beginbfchar {pairs} endbfchar endcmap"
        objects.append(f"<</Length {len(table)}>>stream\n{table}\nendstream")
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{value}\nendobj\n" for number, value in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def pdf(paragraphs):
    lines = wrapped(paragraphs).splitlines()
    # The first paragraph runs over the page.
    pages = [lines[:1], *(lines[start : start + 55] for start in range(1, len(lines), 55))]
    return pdf_of(
        [
            [
                (72, 800, "The Ferry Papers"),
                *((72, 750 - 12 * row, line) for row, line in enumerate(page) if line),
                (290, 40, str(number)),
            ]
            for number, page in enumerate(pages, 1)
        ]
    )


def epub_of(pages, spine=None, guide="", more=()):
    """`pages` maps a file's name to its body. Their names sort against the order of the spine."""
    items = "".join(
        f'<item id="{n}" href="../text/{quote(name)}" media-type="application/xhtml+xml"/>'
        for n, name in enumerate(pages)
    )
    spine = spine or "".join(f'<itemref idref="{n}"/>' for n in range(len(pages)))
    book = (
        '<package xmlns:dc="dc" xmlns:opf="opf"><metadata><dc:title>Ferries</dc:title>'
        '<dc:creator opf:role="trl">Bob</dc:creator><dc:creator>Ann</dc:creator></metadata>'
        f"<manifest>{items}</manifest><spine>{spine}</spine><guide>{guide}</guide></package>"
    )
    head = '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/book.opf"/></container>',
            "book/book.opf": book,
            **{f"text/{name}": f"{head}<body>{body}</body></html>" for name, body in pages.items()},
            **dict(more),
        }
    )


def epub(paragraphs):
    page = '<span epub:type="pagebreak" title="2"/><p>{}<a epub:type="noteref" href="#n">1</a></p>'
    return epub_of({f"part {9999 - n}.xhtml": page.format(escape(text)) for n, text in enumerate(paragraphs)})


def mht(paragraphs):
    message = EmailMessage()
    message["From"], message["Subject"] = "<Saved by Blink>", "Ferries"
    message.set_content(
        html(paragraphs).decode("cp1252"), subtype="html", charset="utf-8", cte="quoted-printable"
    )
    message.add_related(b"GIF89a", "image", "gif")
    message.add_related("<p>Buy now</p>", subtype="html")
    return bytes(message)


def sgml(paragraphs):
    body = "".join(
        f"<P><s n={n}>{textwrap.fill(escape(text))}\n<pb n={n}>\n" for n, text in enumerate(paragraphs)
    )
    return f"<!DOCTYPE tei.2 SYSTEM>\n<TEI.2><teiHeader><p>Edited<text>{body}".replace(
        "é", "&eacute;"
    ).encode()


def alto(paragraphs):
    def block(text):
        lines = (
            "<SP/>".join(f'<String CONTENT="{escape(word)}"/>' for word in line.split())
            for line in textwrap.wrap(text)
        )
        return f"<TextBlock>{''.join(f'<TextLine>{line}</TextLine>' for line in lines)}</TextBlock>"

    page = f"<TopMargin>{block('Ferries 2')}</TopMargin>{''.join(map(block, paragraphs))}"
    return f"<alto><Description>pixel</Description><Layout><Page>{page}</Page></Layout></alto>".encode()


def page_xml(paragraphs):
    def region(number, text, kind="paragraph"):
        said = "<TextEquiv><Unicode>{}</Unicode></TextEquiv>".format
        lines = "".join(f"<TextLine>{said(escape(line))}</TextLine>" for line in textwrap.wrap(text))
        return f'<TextRegion id="r{number}" type="{kind}">{lines}{said(escape(text))}</TextRegion>'

    order = "".join(f'<RegionRefIndexed index="{n}" regionRef="r{n}"/>' for n in range(len(paragraphs)))
    regions = [region("x", "Ferries", "header"), *(region(n, text) for n, text in enumerate(paragraphs))]
    return (
        f"<PcGts><Page><ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>"
        f"{''.join(reversed(regions))}</Page></PcGts>"
    ).encode()


def subtitles(paragraphs, head="", point=","):
    cues, second = [], 0
    for text in paragraphs:
        for line in textwrap.wrap(escape(text, quote=False), 70):
            times = (
                f"{at // 3600:02}:{at // 60 % 60:02}:{at % 60:02}{point}000" for at in (second, second + 2)
            )
            cues.append(f"{len(cues) + 1}\n{' --> '.join(times)}\n<i>{textwrap.fill(line, 40)}</i>\n")
            second += 2
        second += 3
    return (head + "\n".join(cues)).replace("\n", "\r\n").encode()


def mail(paragraphs):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.org>", "Re: ferries"
    quoted = "On Mon, 3 Mar 2025 at 10:02, Bob <bob@example.org>\nwrote:\n\n> Was it late?\n> Tell me.\n"
    message.set_content(
        f"{wrapped(paragraphs)}\n{quoted}\n-- \nZoë, Harbour Office\n", cte="quoted-printable"
    )
    message.add_alternative("<p>The same again</p>", subtype="html")
    message.add_attachment("A timetable", filename="times.txt")
    return bytes(message)


def delimited(rows, separator=",", **more):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, **more).writerows(rows)
    return buffer.getvalue()


def xlsx(rows, more_rows="", shared=""):
    def cell(value):
        text = f'<c t="inlineStr"><is><t>{escape(str(value))}</t></is></c>'
        return text if isinstance(value, str) else f"<c><v>{value}</v></c>"

    data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows) + more_rows
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    return zipped(
        {
            "_rels/.rels": f'<Relationships><Relationship Id="a" Type="{office}/officeDocument" '
            'Target="xl/workbook.xml"/></Relationships>',
            "xl/workbook.xml": f'<workbook xmlns:r="{office}"><sheets><sheet name="One" r:id="a"/></sheets>'
            "</workbook>",
            "xl/_rels/workbook.xml.rels": f'<Relationships><Relationship Id="a" Type="{office}/worksheet" '
            'Target="worksheets/sheet1.xml"/></Relationships>',
            "xl/sharedStrings.xml": f"<sst><si><t>{shared}</t></si></sst>",
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{data}</sheetData></worksheet>",
        }
    )


def ods(rows, repeats=1):
    def cell(value):
        lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in value.split("\n"))
        return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'

    data = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">{"".join(map(cell, row))}</table:table-row>'
        for row in rows
    )
    return _opendocument("spreadsheet", f'<table:table table:name="One">{data}</table:table>')


DOCUMENTS = {
    "wrapped.txt": lambda paragraphs: wrapped(paragraphs).encode("utf-16"),
    "gutenberg.txt": gutenberg,
    "a.md": markdown,
    "a.html": html,
    "tei.xml": tei,
    "other.xml": xml,
    "a.docx": word,
    "a.odt": odt,
    "a.rtf": rtf,
    "a.pdf": pdf,
    "a.epub": epub,
    "a.mht": mht,
    "a.sgm": sgml,
    "alto.xml": alto,
    "page.xml": page_xml,
    "a.srt": subtitles,
    "a.vtt": lambda paragraphs: subtitles(paragraphs, "WEBVTT\n\nNOTE by Bob\n\n", "."),
    "a.eml": mail,
}
