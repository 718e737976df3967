"""Mail: what the sender wrote, without what they quoted or what their program added."""

import email
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.message import Message

from samehand.corpus import limits
from samehand.corpus.batch import Batch
from samehand.corpus.decoding import Decoder, read_lines
from samehand.corpus.limits import Unreadable
from samehand.corpus.options import ReadOptions
from samehand.corpus.source import Source
from samehand.corpus.wrapping import WRAP, join_wraps

_HEADERS = ("from", "date", "subject")
_ENVELOPE = re.compile(r"From \S+ .*\d\d?:\d\d")
_WROTE = (
    "wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|napisał|pisze|napsal|skrev|yazdı"
    "|έγραψε|написал|пишет|写道"
)
_ATTRIBUTION = re.compile(
    rf"^(?:(?:On|Am|Le|El|Il|Op|Em|W dniu|Στις) .{{0,150}}\d.{{0,150}}\n)?(?:.{{0,200}}\W)?(?:{_WROTE})"
    r"(?:\W.{0,80})?[:：] *\n(?=\s*>|\s*\Z)|^.{0,200}<\S{1,80}@\S{1,80}> ?: *\n(?=\s*>)",
    re.MULTILINE,
)
# From any of these lines on, the rest is another's mail, a signature or a footer.
_REST = re.compile(
    r"^(?:-- ?|_{10,}"
    r"|[- ]{2,40}(?:Original|Forwarded|Ursprüngliche|Weitergeleitete|Message d'origine|Mensaje original"
    r"|Messaggio originale|Oorspronkelijk).{0,80}--"
    r"|Begin forwarded message:"
    r"|\*?(?:From|Von|De|Da|Van|Od|Από|От) ?:.*\n(?:.+\n){0,3}?\*?(?:Sent|Date|To|Gesendet|Envoyé|Enviado"
    r"|Inviato|Verzonden|Datum|Отправлено)\b.{0,4}:.*"
    r"|On .{0,150}\d.{0,150}(?:\n.{0,100})?\bwrote:"
    r"|(?:Sent from (?:my|Mail|Outlook|Yahoo)|Get Outlook for|Von meinem|Envoyé de mon|Enviado desde mi)"
    r" .{0,40}"
    r"|(?:CONFIDENTIALITY NOTICE|DISCLAIMER|This e-?mail\b.{0,80}\b(?:confidential|intended)).*"
    r") *$",
    re.MULTILINE,
)
# A farewell is the writer's; the few short lines under it are a name and an address.
_UNDER_FAREWELL = re.compile(
    r"^((?:(?:best|kind|warm|with best) )?(?:regards|wishes)|best|cheers|(?:many )?thanks"
    r"|(?:yours )?sincerely|yours(?: truly| faithfully)?|mit freundlichen grüßen"
    r"|viele grüße|cordialement|saludos|met vriendelijke groet(?:en)?),? *\n"
    r"(?:\n?(?!P\.?S)(?![^\n]{25,}[a-z][.?!]$).{1,70}\n){1,8}\Z",
    re.MULTILINE | re.IGNORECASE,
)


def read_eml(source: Source, decoder: Decoder, options: ReadOptions) -> Batch:
    data = source.read(limits.TEXT_BYTES)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # saved again by an editor
        data = data.decode("utf-16", "replace").encode()
    return _read_messages(source.name, [data.removeprefix(b"\xef\xbb\xbf").lstrip()], decoder)


def read_mbox(source: Source, decoder: Decoder, options: ReadOptions) -> Batch:
    for _ in source.chunks():  # refuses one past the limits before any of it is kept
        pass
    wide = source.head.startswith((b"\xff\xfe", b"\xfe\xff"))
    lines = read_lines(source, "utf-16" if wide else "latin-1")  # Latin-1 leaves each message's bytes alone
    batch = _read_messages(source.name, _messages(lines, "utf-8" if wide else "latin-1"), decoder)
    if not batch.texts:
        raise Unreadable("it holds no mail")
    batch.keys = [str(number) for number in range(1, len(batch.texts) + 1)]
    return batch


def own_words(body: str) -> str:
    body = _ATTRIBUTION.sub("", re.sub("\r\n?", "\n", body) + "\n")
    if rest := _REST.search(body):
        body = body[: rest.start()]
    body = re.sub(r"(?m)^ {0,3}>.*", "", body).strip() + "\n"
    return body[:-1000] + _UNDER_FAREWELL.sub(lambda found: found[0].partition("\n")[0], body[-1000:])


def _messages(lines: Iterable[str], encoding: str) -> Iterator[bytes]:
    message = bytearray()
    for line in lines:
        if _ENVELOPE.match(line.removeprefix("ï»¿")):
            yield from [bytes(message)] if message.strip() else []
            message.clear()
        else:
            message += (line[1:] if line.startswith(">From ") else line).encode(encoding)
            limits.check_size(len(message), limits.TEXT_BYTES)
    yield from [bytes(message)] if message.strip() else []


def _read_messages(name: str, messages: Iterable[bytes], decoder: Decoder) -> Batch:
    metadata: dict[str, list[str]] = {header: [] for header in _HEADERS}
    batch = Batch([], metadata=metadata, format="mail")
    for data in messages:
        try:
            message = email.message_from_bytes(data)
            parts = list(_text_parts(message))
        except RecursionError:
            raise Unreadable("its parts are nested too deeply. Save the text alone") from None
        bodies = []
        for part in parts:
            payload = part.get_payload(decode=True)
            assert isinstance(payload, bytes)
            text, batch.encoding = decoder.decode(name, payload, part.get_content_charset())
            bodies.append(_plain_text(part, text))
        batch.texts.append(own_words("\n\n".join(bodies)))
        for header, cells in metadata.items():
            cells.append(_header(message, header))
        limits.check_table(len(batch.texts), len(metadata))
    return batch


def _text_parts(part: Message) -> Iterator[Message]:
    """The body: no attachment or enclosed mail, and of alternatives the plain one."""
    if part.get_content_disposition() == "attachment" or part.get_filename():
        return
    if part.get_content_type() in ("text/plain", "text/html"):
        yield from [part] if str(part.get_payload()).strip() else []
    elif part.get_content_maintype() == "multipart" and part.is_multipart():
        inner = [list(_text_parts(child)) for child in part.get_payload() if isinstance(child, Message)]
        found = [text for texts in inner for text in texts]
        plain = [text for text in found if text.get_content_subtype() == "plain"]
        yield from (plain or found) if part.get_content_subtype() == "alternative" else found


def _plain_text(part: Message, text: str) -> str:
    if part.get_content_subtype() == "html":
        from samehand.corpus.formats.web import html_prose

        return html_prose(text, mail=True)
    if str(part.get_param("format")).lower() != "flowed":
        return text
    # A line that ends in a space runs on, and a space may be stuffed before any line.
    joint = "" if str(part.get_param("delsp")).lower() == "yes" else WRAP
    text = re.sub(r"(?m)^ ", "", re.sub("\r\n?", "\n", text))
    return join_wraps(re.sub(r"(?m)^(?!>|-- $)(.*) \n(?=[^>\n])", lambda line: line[1] + joint, text))


def _header(message: Message, name: str) -> str:
    value = next((value for key, value in message.raw_items() if key.lower() == name), "")
    value = str(value).encode(errors="surrogateescape").decode(errors="replace")
    with suppress(HeaderParseError, LookupError, UnicodeError):  # then it is shown as it was written
        value = str(make_header(decode_header(value))) if value.isascii() else value
    return " ".join(value.split()).encode(errors="ignore").decode()
