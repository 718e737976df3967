"""ALTO, PAGE, SubRip and WebVTT. All the texts are model-written."""

import pytest

from samehand import SamehandError


def word(content, part=0, whole=""):
    more = f' SUBS_TYPE="HypPart{part}"' * bool(part) + f' SUBS_CONTENT="{whole}"' * bool(whole)
    return f'<String CONTENT="{content}"{more}/>'


def block(*lines, more=""):
    return f"<TextBlock {more}>{''.join(f'<TextLine>{line}</TextLine>' for line in lines)}</TextBlock>"


@pytest.mark.parametrize(
    ("blocks", "text"),
    [
        (block(word("(har", 1, "harvest") + "<HYP/>", word("vest),", 2, "harvest") + word("so")), "(harvest), so"),
        (block(word("sea-", 1, "sea-wall."), word("wall.", 2, "sea-wall.")), "sea-wall."),
        (block(word("har") + '<HYP CONTENT="-"/>', word("vest") + word(",")), "harvest,"),
        (block(word("the") + word("har-"), word("vest")), "the harvest"),
        (block(word("har", 1)) + block(word("7"), more='TAGREFS="n"') + block(word("vest", 2)), "harvest"),
        (block(word("vest", 2, "harvest") + word("came") + word("la", 1, "late")), "came late"),
        (block(word("It") + word("came")) + block(word("late.")) + block(word("Yes.")), "It came late.\nYes."),
        (block(word("Two."), more='ID="b"') + block(word("One."), more='ID="a"'), "One.\nTwo."),
        (block(word("船") + word("が"), word("来る")), "船が来る"),
    ],
)  # fmt: skip
def test_alto(read_file, blocks, text):
    tags = '<Tags><OtherTag ID="n" LABEL="NumberingZone"/></Tags>'
    order = '<ReadingOrder><ElementRef REF="a"/><ElementRef REF="b"/></ReadingOrder>'
    corpus = read_file("a.xml", f"<alto>{tags}{order}<Layout>{blocks}</Layout></alto>")
    assert (corpus.texts, corpus.formats) == ((text,), ("alto",))


def test_page_xml_gives_each_line_once_and_in_its_best_reading(read_file):
    said = '<TextEquiv index="{}"><Unicode>{}</Unicode></TextEquiv>'.format
    page = f"""<TextRegion type="drop-capital">{said(0, "T")}</TextRegion>
      <TextRegion>
        <TextLine custom="readingOrder {{index:1;}}"><Word>{said(0, "vest")}</Word><Word>{said(0, "came.")}</Word></TextLine>
        <TextLine custom="readingOrder {{index:0;}}"><Word>{said(0, "he")}</Word>{said(2, "be bar")}{said(1, "he har¬")}</TextLine>
      </TextRegion>
      <TextRegion custom="structure {{type:marginalia;}}"><TextLine>{said(0, "A gloss")}</TextLine></TextRegion>
      <TableRegion><TextRegion>{said(0, "A cell")}</TextRegion></TableRegion>"""
    corpus = read_file(
        "a.xml", f"<PcGts><Metadata><Creator>Bob</Creator></Metadata><Page>{page}</Page></PcGts>"
    )
    assert corpus.texts == ("The harvest came.\nA cell",)
    assert corpus.left_out["a.xml"].reasons == {"notes": 2}


def srt(*cues):
    return "".join(
        f"{n}\n00:00:{n:02},000 --> 00:00:{n:02},900 X1:4\n{cue}\n\n" for n, cue in enumerate(cues, 1)
    )


def vtt(*cues):
    timed = (
        f"cue {n}\n00:{n:02}.000 --> 00:{n:02}.900 line:0\n{cue}\n\nNOTE check\nthis\n\n"
        for n, cue in enumerate(cues)
    )
    return "WEBVTT - Ferries\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n" + "".join(timed)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (srt("It was in", "1984", "or\n12"), "It was in 1984 or 12"),
        (srt("No.", "No.", "No."), "No. No. No."),
        (srt("- Late?\n- Very.", "[gulls\ncrying] ANN: So (SIGHS) cold", "♪ la la ♪", "(door shuts)"), "Late?\nVery.\nSo cold"),
        (srt("One thing: go", "if 1 < 2 (or so)\\Nnow"), "One thing: go if 1 < 2 (or so) now"),
        (vtt("<c.loud>Fish</c> &amp; <00:01.500>chips", "<lang fr>là</lang> <ruby>船<rt>ふね</rt></ruby>"), "Fish & chips là 船"),
        (vtt(" \nwe<c> came</c>", "we came\n ", "we came\nhome<c> late</c>", "home late\n ", "home late\nagain"),
         "we came home late again"),
        (vtt(), ""),
    ],
)  # fmt: skip
def test_subtitles_are_the_spoken_words(read_file, file, text):
    assert read_file("a.txt", file).texts == (text,)


@pytest.mark.parametrize(
    "file",
    [
        vtt("<v Ann Lee>Late?</v> <v.loud Bob>Very.", "<v Ann Lee>Oh."),
        vtt("Ann Lee: Late?", "Bob: Very.", "Ann Lee: Oh."),
    ],
)
def test_speakers_are_named_in_a_warning_and_can_be_parted(read_file, file):
    whole, parted = read_file("a.vtt", file), read_file("a.vtt", file, split_at="speaker")
    assert whole.texts == ("Late?\nVery.\nOh.",)
    assert "--split-at speaker" in whole.warnings[0]
    assert (parted.ids, parted.texts) == (("a.vtt#Ann Lee", "a.vtt#Bob"), ("Late?\nOh.", "Very."))


def test_subtitles_with_no_times_are_refused(read_file):
    with pytest.raises(SamehandError, match="no time codes"):
        read_file("a.srt", "Only prose.")
