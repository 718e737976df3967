"""Word and OpenDocument text. Headers, footers, notes and comments lie elsewhere or are left out."""

import io
import re

from lxml import etree

from samehand.corpus import limits
from samehand.corpus.batch import Batch
from samehand.corpus.decoding import Decoder
from samehand.corpus.formats.trees import Element, by_name, name, parse_xml, prose
from samehand.corpus.limits import Unreadable
from samehand.corpus.options import ReadOptions
from samehand.corpus.source import Source, open_zip, read_member

_WORD_UNWANTED = {"del", "moveFrom", "drawing", "pict", "object", "Fallback", "pPr", "rPr", "rt", "oMath"}
_WORD_CHARACTERS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_ODF_UNWANTED = {
    *("tracked-changes", "annotation", "note", "frame", "table-of-content", "alphabetical-index"),
    *("ruby-text", "hidden-text", "forms", "number"),
}
_ODF_MARKS = {"p": "\n", "h": "\n", "line-break": "\n", "s": " ", "tab": " "}


def read_docx(source: Source, decoder: Decoder, options: ReadOptions) -> Batch:
    pieces = []
    walk = etree.iterwalk(_main_part(source, r"word/document\d*\.xml"), events=("start", "end"))
    for event, element in walk:
        tag = name(element)
        if event == "end":
            # With its mark deleted, a paragraph runs on into the next.
            if tag == "p" and element.find("{*}pPr/{*}rPr/{*}del") is None:
                pieces.append("\n")
        elif tag in _WORD_UNWANTED or _is_hidden_or_generated(tag, element):
            walk.skip_subtree()
        else:
            pieces.append(element.text or "" if tag == "t" else _WORD_CHARACTERS.get(tag, ""))
    return Batch(["".join(pieces)])


def read_odt(source: Source, decoder: Decoder, options: ReadOptions) -> Batch:
    return Batch([odf_prose(_main_part(source, r"content\.xml"))])


def odf_prose(root: Element) -> str:
    body = root.find("{*}body")
    return "" if body is None else prose(body, lambda part: name(part) in _ODF_UNWANTED, by_name(_ODF_MARKS))


def _is_hidden_or_generated(tag: str, element: Element) -> bool:
    if tag == "r":
        hidden = element.find("{*}rPr/{*}vanish")
        return hidden is not None and not {"0", "false"} & set(hidden.values())
    return tag == "sdt" and element.find("{*}sdtPr/{*}docPartObj") is not None  # contents, a cover page


def _main_part(source: Source, pattern: str) -> Element:
    archive = open_zip(io.BytesIO(source.read(limits.LOADED_BYTES)))
    members = {member.filename: member for member in archive.infolist()}
    manifest = members.get("META-INF/manifest.xml")
    if manifest and b"encryption-data" in read_member(archive, manifest, limits.TEXT_BYTES):
        raise Unreadable("it is encrypted. Save a copy with no password")
    main = next((member for path, member in members.items() if re.fullmatch(pattern, path)), None)
    if main is None:
        raise Unreadable("its text is missing, so it is damaged. Get a fresh copy")
    return parse_xml(read_member(archive, main, limits.TEXT_BYTES))
