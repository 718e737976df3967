"""TEI and other XML."""

import re
from html.entities import name2codepoint

from lxml import etree

from samehand.corpus.batch import Batch
from samehand.corpus.decoding import Decoder
from samehand.corpus.formats.office import odf_prose
from samehand.corpus.formats.trees import GLUE, PARAGRAPH, Element, name, parse_xml, prose
from samehand.corpus.formats.web import decode_markup, html_prose
from samehand.corpus.options import ReadOptions
from samehand.corpus.source import Source
from samehand.corpus.wrapping import WRAP

_TEI_ROOTS = ("TEI", "TEI.2", "teiCorpus")
_EDITORIAL = {
    *("teiHeader", "front", "back", "note", "noteGrp", "fw", "del", "surplus", "figure", "desc", "gap"),
    *("facsimile", "standOff", "metamark", "witDetail", "interpGrp", "index", "rt", "speaker", "castList"),
}
_APPARATUS = _EDITORIAL | {"header", "meta", "metadata", "info", "footer", "footnote", "script", "style"}
_PREFERRED = ("corr", "orig", "abbr", "lem")  # of an editor's alternatives, the nearest to the author
_BLOCKS = {"p", "ab", "head", "div", "lg", "sp", "item", "row", "opener", "closer", "salute", "signed"}
_BLOCKS |= {"dateline", "trailer", "stage", "epigraph", "postscript"}
_INLINE = {"hi", "em", "emph", "emphasis", "i", "b", "u", "strong", "span", "a", "name", "q", "s", "w", "pc"}
_CONTAINERS = ("body", "text", "content")


def read_xml(source: Source, decoder: Decoder, options: ReadOptions) -> Batch:
    text, encoding = decode_markup(source, decoder)
    # Editions use HTML's names for characters, from a DTD that is never fetched.
    text = re.sub(r"&(\w+);", lambda found: _by_number(found[1]), text.lstrip())
    if not text:
        return Batch([""], encoding=encoding)
    root = parse_xml(text.encode(errors="ignore"), "utf-8")
    batch = Batch([], encoding=encoding)
    if next(root.iter(etree.Entity), None) is not None:
        batch.warnings.append("uses XML entities, which are never expanded, so their text is left out")
    if name(root) == "html":
        batch.texts = [html_prose(text)]
    elif "opendocument" in root.tag:
        batch.texts = [odf_prose(root)]
    elif name(root) in _TEI_ROOTS or "tei-c.org" in root.tag:
        works = [element for element in root.iter() if name(element) in ("TEI", "TEI.2")] or [root]
        batch.texts = [prose(work, _is_editorial, _tei_mark) for work in works]
        batch.keys = [str(number) for number in range(1, len(works) + 1)] if len(works) > 1 else None
        batch.format = "tei"
    else:
        batch.texts = [_any_prose(root)]
    return batch


def _by_number(entity: str) -> str:
    return f"&#{name2codepoint[entity]};" if entity in name2codepoint else f"&{entity};"


def _is_editorial(element: Element) -> bool:
    if name(element) in _EDITORIAL or element.get("type") in ("noteAnchor", "editorial"):
        return True
    parent = element.getparent()
    if name(parent) not in ("choice", "app"):
        return False
    alternatives = parent[:8]
    return element is not next((one for one in alternatives if name(one) in _PREFERRED), alternatives[0])


def _tei_mark(element: Element) -> str | None:
    tag = name(element)
    if tag in ("lb", "pb", "cb"):
        return GLUE if element.get("break") == "no" else WRAP if tag == "lb" else None
    if tag == "l":
        return "\n"
    return PARAGRAPH if tag.rstrip("1234567") in _BLOCKS else " " if tag in ("cell", "space") else None


def _any_prose(root: Element) -> str:
    """With no schema: the body if one is named, and a paragraph for each element outside a sentence."""
    sentences = {
        element
        for element in root.iter("*")
        if (element.text or "").strip() or any((child.tail or "").strip() for child in element)
    }

    def mark(element: Element) -> str | None:
        if name(element) in ("br", "l", "line"):
            return "\n"
        inline = name(element) in _INLINE or element.getparent() in sentences
        return PARAGRAPH if name(element) in _BLOCKS or not inline else _tei_mark(element)

    def unwanted(element: Element) -> bool:
        return name(element) in _APPARATUS or _is_editorial(element)

    bodies = []
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if (dropped := element is not root and unwanted(element)) or name(element).lower() in _CONTAINERS:
            walk.skip_subtree()
            bodies += [] if dropped else [element]
    # Text that lies bare in its container keeps its lines, as in a text file.
    return PARAGRAPH.join(
        prose(body, unwanted, mark) if len(body) else body.text or "" for body in bodies or [root]
    )
