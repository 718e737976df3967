"""TEI, other XML and SGML. All the texts are model-written."""

import json

import pytest
from corpus.stored import zipped

from samehand import SamehandError
from samehand.corpus import ReadOptions, read_corpus
from samehand.corpus.withheld import withhold
from samehand.storage.texts import recover

PLAY = """<div type="prologue"><p>Hear us.</p></div>
<div type="act"><head>ACT I</head>
  <div type="scene"><head>Scene 1</head><stage>A quay.</stage>
    <sp who="#ann"><speaker>ANN.</speaker><p>Late<stage>sighs</stage>again.</p></sp>
    <sp><speaker>BOB.</speaker><l>Tides.</l></sp></div>
  <div type="scene"><sp who="#ann"><p>Still late.</p></sp></div></div>
<div type="act"><div type="scene"><sp><speaker>Bob:</speaker><p>Here.</p></sp></div></div>"""


def tei(body, header="", doctype=""):
    return (
        f'{doctype}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader>'
        f"<text><body>{body}</body></text></TEI>"
    )


def tokens(words, between="\n  "):
    return between.join(
        f"<w>{w}</w>" if w[-1].isalpha() or w == "l'" else f"<pc>{w}</pc>" for w in words.split()
    )


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("sw<subst>\n <del>i</del>\n <add>a</add>\n</subst>m, off", "swam, off"),
        ("a <choice>\n <reg>show</reg>\n <orig>shew</orig>\n</choice>!", "a shew!"),
        ("Wm<choice> <ex>illiam</ex> <am>.</am> </choice> came", "Wm. came"),
        ("b<app>\n<lem>\n <choice><sic>ao</sic><corr>oa</corr></choice>\n</lem>\n</app>t", "boat"),
        ("a <app><note>Ed.</note><rdg>red</rdg><wit>A</wit><rdg>blue</rdg></app> boat", "a red boat"),
        ("a <app><rdgGrp><rdgGrp><rdg>red</rdg></rdgGrp><rdg>tan</rdg></rdgGrp></app> boat", "a red boat"),
        ("a <app><rdg>red</rdg><lem/></app> boat", "a boat"),
        ("a <app><rdg><app><lem>red</lem></app></rdg><lem>tan</lem></app> boat", "a tan boat"),
        ("a <anchor xml:id='a'/>red<app from='#a'><lem>red</lem><rdg>tan</rdg></app> boat", "a red boat"),
        ("a <restore><del>red</del></restore> <mod rend='strikethrough'>old</mod> boat", "a red boat"),
        ("a <delSpan spanTo='#z'/>red</p><p>old <hi>tub</hi><anchor xml:id='z'/> boat", "a\nboat"),
        ("a boat <stage>aside</stage>, a tub <del>too</del>.", "a boat, a tub."),
        ("har¬<lb/>vest, har<pc force='weak'>-</pc>\n<lb/>vest", "harvest, harvest"),
        ("har<g ref='char:EOLhyphen'/>vest, <hi>har-</hi>\n<cb break='no'/><hi>vest</hi>", "harvest, harvest"),
        ("har\xad\n<lb break='no'/>vest and har=<lb type='inWord'/>vest", "harvest and harvest"),
        ("a mother-<lb break='no'/>in-law, Anglo-<lb break='no'/>Irish", "a mother-in-law, Anglo-Irish"),
        ("well-<lb break='no'/>known, so well-known", "well-known, so well-known"),
        ("sea<pc force='strong'>-</pc><lb break='no'/>wall", "sea-wall"),
        ("the har-\n<lb/>vest and<lb/>the rain", "the harvest and the rain"),
        (tokens('She said , " I ca n\'t ( yet ) . " Then l\' eau'), 'She said, "I can\'t (yet)." Then l\'eau'),
        (tokens("The boat was late , then .", ""), "The boat was late, then."),
        ("<w>The </w>\n<w>boat</w>\n<c>, </c>\n<w>did</w><w>n't</w><c>.</c>", "The boat, didn't."),
        ("<w>So</w>\n<c> </c>\n<w>late</w>\n<pc>!</pc>", "So late!"),
        ("<pc join='right'>(</pc>\n<w>sea</w>\n<pc join='both'>-</pc>\n<w join='right'>wall</w>\n<pc>)</pc>", "(sea-wall)"),
        ("<w>Il</w> <w>pleut</w> <pc>!</pc> <w>Bon</w><pc>,</pc> <w>oui</w><pc>.</pc>", "Il pleut ! Bon, oui."),
        ("<w>\n <m>un</m>\n <m>tied</m>\n</w> boats", "untied boats"),
        ("<w>船</w>\n<w>が</w>\n<w>来る</w>\n<pc>。</pc>", "船が来る。"),
        ("<s><w>So</w><w>late</w><pc>.</pc></s><s><w>Yes</w><pc>.</pc></s>", "So late. Yes."),
        ("a<floatingText><body><p>Dear Ann</p></body></floatingText>b", "a\nDear Ann\nb"),
        ("<![CDATA[fish & chips]]> &frac12; &Aogon;", "fish & chips ½ Ą"),
    ],
)  # fmt: skip
def test_an_editions_markup_leaves_the_authors_words(read_file, markup, text):
    assert read_file("a.xml", tei(f"<p>{markup}</p>")).texts == (text,)


def test_a_play_is_its_speeches_and_a_novel_keeps_its_headings(read_file):
    corpus = read_file("a.xml", tei(PLAY))
    assert corpus.texts == ("Hear us.\nLate again.\nTides.\nStill late.\nHere.",)
    assert corpus.left_out["a.xml"].reasons["stage directions"] == 3
    assert read_file("a.xml", tei("<div><head>One</head><p>Go.</p></div>")).texts == ("One\nGo.",)


@pytest.mark.parametrize(
    ("unit", "parts"),
    [
        ("division", {"1": "Hear us.", "2": "Late again.\nTides.\nStill late.", "3": "Here."}),
        ("act", {"1": "Late again.\nTides.\nStill late.", "2": "Here."}),
        ("scene", {"1.1": "Late again.\nTides.", "1.2": "Still late.", "2.1": "Here."}),
        ("speaker", {"ann": "Late again.\nStill late.", "Bob": "Tides.\nHere."}),
    ],
)
def test_a_play_in_parts(read_file, unit, parts):
    corpus = read_file("a.xml", tei(PLAY, "<titleStmt><author>Cy</author></titleStmt>"), split_at=unit)
    assert dict(zip(corpus.ids, corpus.texts, strict=True)) == {f"a.xml#{k}": v for k, v in parts.items()}
    assert (set(corpus.metadata["part of"]), set(corpus.metadata["author"])) == ({"a.xml"}, {"Cy"})
    assert corpus.metadata[unit] == tuple(parts)
    lost = corpus.left_out["a.xml"].reasons.get(f"passages that belong to no {unit}", 0)
    assert lost == (0 if unit == "division" else 2)


def test_a_work_with_no_such_unit_stays_whole(read_file):
    corpus = read_file("a.xml", f"<teiCorpus>{tei(PLAY)}{tei('<p>Prose.</p>')}</teiCorpus>", split_at="act")
    assert corpus.ids == ("a.xml/1#1", "a.xml/1#2", "a.xml/2")
    assert any("marks no act" in warning for warning in corpus.warnings)


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({}, "To Ann.\nI shew Amen."),
        ({"keep_elements": "reg, note"}, "To Ann.\nI show Ed. Amen."),
        ({"drop_elements": ["quote", "div[@type='preface']"]}, "I shew"),
        ({"drop_elements": "orig", "keep_elements": "note[place=foot]"}, "To Ann.\nI show Ed. Amen."),
    ],
)
def test_the_user_chooses_elements(read_file, options, text):
    body = (
        "<div type='preface'>To Ann.</div><div>I <choice><orig>shew</orig><reg>show</reg></choice>"
        "<note place='foot'>Ed.</note> <quote>Amen.</quote></div>"
    )
    assert read_file("a.xml", tei(body), **options).texts == (text,)


def test_a_mistyped_element_is_named(read_file):
    assert "no element stgae" in read_file("a.xml", tei("<p>Go.</p>"), keep_elements="stgae").warnings[0]
    with pytest.raises(SamehandError, match=r"'//p' does not name an XML element"):
        read_file("a.xml", tei("<p>Go.</p>"), drop_elements="//p")


def test_elements_are_chosen_on_the_command_line(store, samehand_command):
    folder = store(
        {"a.xml": "<letter><subject>Tides</subject><body><p>Go. <ps>Soon.</ps></p></body></letter>"}
    )
    done = samehand_command(
        "inspect", folder, "--keep-elements", "subject", "--drop-elements", "ps", "--json"
    )
    assert json.loads(done.stdout)["texts"][0]["text"] == "Tides\nGo."


def test_the_header_becomes_metadata(read_file):
    header = """<fileDesc><titleStmt><title type="sub">A tale</title><title type="main">Ferries</title>
      <author><persName><forename>Ann</forename><surname>Lee</surname></persName><idno>Q1</idno></author>
      <author>Bob</author></titleStmt><publicationStmt><date>2020</date></publicationStmt>
      <sourceDesc><bibl><author>Not this</author><date when="1843">MDCCCXLIII</date></bibl></sourceDesc></fileDesc>"""
    metadata = read_file("a.xml", tei("<p>Go.</p>", header)).metadata
    assert dict(metadata) == {"author": ("Ann Lee; Bob",), "title": ("Ferries",), "date": ("1843",)}


def test_each_work_comes_once_however_it_is_nested(read_file):
    text = "<text><front><docAuthor>{}</docAuthor></front><body><p>{}</p></body></text>".format
    group = f"<text><group>{text('Bob', 'Two')}<group>{text('', 'Three')}</group></group></text>"
    header = "<teiHeader><titleStmt><author>Ann</author></titleStmt></teiHeader>"
    works = f"<TEI>{text('', 'One')}<TEI>{group}</TEI></TEI><teiCorpus>{tei('<l>Four</l><l>Five</l>')}</teiCorpus>"
    corpus = read_file("a.xml", f"<teiCorpus>{header}{works}</teiCorpus>")
    assert corpus.texts == ("One", "Two", "Three", "Four\nFive")
    assert corpus.metadata["author"] == ("Ann", "Bob", "Ann", "Ann")


@pytest.mark.parametrize(("text", "read"), [("", "We came home late\nPS"), ("<p>Edited.</p>", "Edited.")])
def test_a_transcription_of_the_source_is_read_if_there_is_no_other_text(read_file, text, read):
    source = "<surface><zone><line>We came <del>back</del></line><line>home late</line></zone><zone>PS</zone></surface>"
    document = f"<TEI><teiHeader/><sourceDoc>{source}</sourceDoc><text><body>{text}</body></text></TEI>"
    assert read_file("a.xml", document).texts == (read,)


def test_a_files_own_entities_are_spelt_out_and_no_other_file_is_opened(read_file, tmp_path):
    (other := tmp_path / "other.txt").write_text("OUTSIDE")
    doctype = f"""<!DOCTYPE TEI SYSTEM "{other.as_uri()}" [<!-- Ann's ] list -->
      <!ENTITY % set SYSTEM "{other.as_uri()}"> %set; <!ENTITY far SYSTEM "{other.as_uri()}">
      <!ENTITY ship "the <hi>&name;</hi><note>Ed.</note>"> <!ENTITY name 'Ann&#39;s "Gull"'>]>"""
    corpus = read_file("a.xml", tei('<p n="&name;">On &ship; &far; now</p>', doctype=doctype))
    assert corpus.texts == ('On the Ann\'s "Gull" now',)
    assert "&far;" in corpus.warnings[-1] + corpus.warnings[0]


@pytest.mark.parametrize("name", ["a.xml", "a.sgm"])
@pytest.mark.parametrize("count", [0, 12])
def test_entities_that_loop_or_multiply_are_refused(read_file, name, count):
    chain = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(count))
    last = f'<!ENTITY e{count} "{"ha" if count else "&e0;"}">'
    with pytest.raises(SamehandError, match="entities expand past the limit"):
        read_file(name, f"<!DOCTYPE a [{chain}{last}]><a>&e0;</a>")


@pytest.mark.parametrize(
    "doctype", ['<!DOCTYPE a SYSTEM "{}">', '<!DOCTYPE a [<!ENTITY % p SYSTEM "{}">%p;]>']
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_no_dtd_is_opened(read_folder, tmp_path, doctype, encoding):
    (dtd := tmp_path / "a.dtd").write_text("<!BROKEN, so that opening it is an error")
    data = f"{doctype.format(dtd.as_uri())}<a><body><p>Go.</p></body></a>".encode(encoding)
    odt = zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": data})
    assert read_folder({"a.xml": data, "a.odt": odt}).texts == ("Go.", "Go.")


def test_a_repeated_id_does_no_harm(read_file):
    assert read_file("a.xml", tei('<p xml:id="1">Go.</p>' * 2)).texts == ("Go.\nGo.",)


def test_the_parts_of_a_play_are_found_again_from_their_hashes(store):
    folder = store({"a.xml": tei(PLAY)})
    corpus = read_corpus([folder], ReadOptions(split_at="speaker"))
    assert recover(withhold(corpus), [folder], {}).texts == corpus.texts


def test_outside_tei_an_event_is_prose(read_file):
    corpus = read_file("a.xml", "<log><event><desc>We sailed.</desc><note>Ed.</note></event></log>")
    assert corpus.texts == ("We sailed.",)


def test_broken_xml_names_the_line(read_file):
    with pytest.raises(SamehandError, match=r"a\.xml.*not well-formed.*line 3"):
        read_file("a.xml", "<!DOCTYPE a [\n]><a>\n<p>One</a>")


@pytest.mark.parametrize(
    ("markup", "texts"),
    [
        ("<DOC><DOCNO> A1 </DOCNO><TEXT>Up & down, 1 < 2.</TEXT></DOC><DOC><TEXT><P>Two<P>more</TEXT></DOC>",
         ("Up & down, 1 < 2.", "Two\nmore")),
        ("<REUTERS><TOPICS><D>tea</D></TOPICS><TEXT>&#2;<TITLE>TEA</TITLE><BODY>Tea rose.&#3;</BODY></TEXT></REUTERS>",
         ("Tea rose.",)),
        ("<bncDoc><header><p>Ed.</header><text><p><s n=1><c PUQ>&bquo;<w PNP>It<w VBZ>'s <w AJ0>late<c PUN>.&equo;\n"
         "<s n=2><w ITJ>Oh<c PUN>.</p></text></bncDoc>", ("“It's late.” Oh.",)),
        ("<tei.2><text><sp><speaker>Ann<l>One <hi>two</><l>caf&eacute three<stage>Exit</stage><sp><speaker>Bob<p>Four",
         ("One two\ncafé three\nFour",)),
        ("<tei.2><text><front><p>Title<body><p>A<note><p>Ed.<p>Too</note> b<!-- c --><![ IGNORE [ d ]]>.<back><p>Index",
         ("A b.",)),
    ],
)  # fmt: skip
def test_sgml_with_its_end_tags_left_out(read_file, markup, texts):
    assert read_file("a.sgml", markup).texts == texts


def test_a_long_run_of_open_sgml_elements_is_not_deep(read_file):
    assert read_file("a.sgm", "<text>" + "<div1><p><s><w>Go<c>.<pb>" * 600).texts == (
        "\n".join(["Go."] * 600),
    )
