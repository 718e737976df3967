import base64

import pytest
from corpus import stored
from corpus.mails import BODIES
from corpus.stored import PARAGRAPHS, TEXT

FROM = "From: Ann <ann@example.org>\nSubject: SV: Ferries\n"


@pytest.mark.parametrize("body", BODIES, ids=range(len(BODIES)))
def test_a_mail_is_its_senders_own_words(read_file, body):
    assert read_file("a.eml", f"{FROM}\n{body}").texts == (BODIES[body],)


@pytest.mark.parametrize(
    ("kind", "body", "own"),
    [
        ("plain; format=flowed", "Two- \nand three, \n From here.\n-- \nAnn", "Two- and three, From here."),
        (
            "plain; format=flowed; delsp=yes",
            "Un \nbroken  \nword \n> Quoted \n> too\nNo.",
            "Unbroken word\nNo.",
        ),
        ("plain; format=flowed", "> Quoted \nNot quoted", "Not quoted"),
        (
            "html",
            '<style>p {}</style><div>One,\n<b>two</b></div><div class="gmail_quote"><div class="gmail_attr">'
            "On Mon, "
            "3 Mar 2025 at 10:02, Bob wrote:<br></div><blockquote><p>Late?</p></blockquote><div>Very.</div>"
            "</div>"
            '<div class="gmail_signature">Harbour Office</div>',
            "One, two\nVery.",
        ),
        (
            "html",
            "<p>No.<o:p></o:p></p><hr><p><b>Da:</b> Bob<br><b>Inviato:</b> 4 marzo 16:40<br><b>A:</b> Ann<p>"
            "Late?",
            "No.",
        ),
    ],
    ids=range(5),
)
def test_flowed_and_html_mail(read_file, kind, body, own):
    assert read_file("a.eml", f"Content-Type: text/{kind}\n\n{body}").texts == (own,)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("ks_c_5601-1987", "cp949", "배가 또 늦었다"),
        ("iso-8859-8-i", "iso8859-8", "המעבורת איחרה"),
        ("ISO-2022-JP", "iso2022_jp", "船はまた遅れた"),
        ("windows-874", "cp874", "เรือมาสาย"),
        ("unicode-1-1-utf-7", "utf-7", "Fähre zu spät"),
        ("iso-8859-1", "cp1252", "It’s the café"),
        ("koi8-r", "koi8-r", "Паром опоздал"),
    ],
)
def test_legacy_charsets_in_bodies_and_headers(read_file, label, codec, text):
    data = text.encode(codec)
    subject = f"=?{label}?B?{base64.b64encode(data).decode()}?="
    head = f"Content-Type: text/plain; charset={label}\nSubject: {subject}\n"
    corpus = read_file("a.eml", head.encode() + b"From: " + data + b" <a@example.org>\n\n" + data)
    assert corpus.texts == corpus.metadata["subject"] == (text,)
    assert corpus.metadata["from"] == (f"{text} <a@example.org>",)


def test_a_mailbox_gives_a_text_for_each_message(read_file):
    envelope = b"From zoe@example.org Mon Mar  3 10:02:00 2025\n"
    second = b"Content-Type: text/plain; charset=iso-8859-7\n\n>From here: \xed\xe1\xe9\n"
    corpus = read_file("in.mbox", envelope + stored.mail(PARAGRAPHS) + b"\n" + envelope + second)
    assert (corpus.ids, corpus.texts) == (("1", "2"), (TEXT, "From here: ναι"))
    assert corpus.metadata["from"] == ("Zoë <zoe@example.org>", "")


def test_a_lists_archive_has_one_sender_for_each_person(read_file):
    own = "From Monday we open at 10:30.\nNote: not before."
    senders = ["ann at example.org (Ann Lee)", "Lee <ANN@example.org>", "Bob via Ferries <list@example.org>"]
    archive = "".join(
        f"From a at example.org  Mon Mar  3 10:02:00 2025\nFrom: {who}\n\n{own}\n\n" for who in senders
    )
    corpus = read_file("2025-March.txt", archive)
    assert (corpus.texts, corpus.metadata["sender"]) == (
        (own,) * 3,
        ("ann@example.org", "ann@example.org", "Bob"),
    )
