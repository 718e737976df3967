"""HTML and Markdown."""

import re
from functools import cache
from typing import Any

from lxml import etree

from samehand.corpus import limits
from samehand.corpus.batch import Batch
from samehand.corpus.decoding import Decoder
from samehand.corpus.formats.trees import PARAGRAPH, Element, by_name, prose
from samehand.corpus.limits import Unreadable
from samehand.corpus.options import ReadOptions
from samehand.corpus.source import Source
from samehand.corpus.wrapping import is_wrapped

_BLOCKS = "p div h1 h2 h3 h4 h5 h6 li dt dd tr pre blockquote section article main center address hr table"
_MARKS = dict.fromkeys(_BLOCKS.split(), PARAGRAPH) | {"br": "\n", "td": " ", "th": " "}
_NOT_PROSE = {
    *("head", "title", "script", "style", "noscript", "template", "svg", "math", "iframe", "object"),
    *("nav", "header", "footer", "aside", "menu", "dialog", "button", "select", "textarea", "label"),
    *("figcaption", "video", "audio", "canvas", "del", "rt", "rp"),
}
_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "dialog"}
_ROLES |= {"doc-noteref", "doc-footnote", "doc-endnotes", "doc-pagebreak"}
_FURNITURE = re.compile(
    r"(?:site|page|main|top|post|entry|pg)?[-_]?(?:nav|navbar|navigation|menu|header|masthead|footer|sidebar"
    r"|breadcrumbs?|banner|ads?|advert\w*|cookies?(?:[-_]\w+)?|share|social|related|comments|byline|meta|toc"
    r"|pagination|pagenum|footnotes?|footnote-ref|fnanchor|sdfootnote\w*|boilerplate|sr-only|skip-link)"
)
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
_MAIL_EXTRAS = re.compile(
    r"gmail_(?:quote|signature|attr)|moz-(?:signature|cite-prefix)|yahoo_quoted|^signature"
)
_CHARSET = re.compile(rb"""<(?:meta[^<>]+charset|\?xml[^<>]+encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_FRONT_MATTER = re.compile(
    r"\A\s*(?:--- *\n(?=[\w-]+ ?:).*?\n(?:---|\.\.\.)|\+\+\+ *\n.*?\n\+\+\+) *(?:\n|\Z)", re.DOTALL
)
_FOOTNOTE = re.compile(
    r"^\[\^[\w-]{1,40}\]:.*(?:\n {2,}\S.*)*|\[\^[\w-]{1,40}\]| \{#[\w-]{1,80}\}$", re.MULTILINE
)


def decode_markup(source: Source, decoder: Decoder) -> tuple[str, str]:
    declared = _CHARSET.search(source.head)
    return decoder.decode(
        source.name, source.read(limits.TEXT_BYTES), declared[1].decode() if declared else None
    )


def read_html(source: Source, decoder: Decoder, options: ReadOptions) -> Batch:
    page, encoding = decode_markup(source, decoder)
    return Batch([html_prose(page)], encoding=encoding)


def read_markdown(source: Source, decoder: Decoder, options: ReadOptions) -> Batch:
    text, encoding = decoder.decode(source.name, source.read(limits.TEXT_BYTES))
    text = _FOOTNOTE.sub("", _FRONT_MATTER.sub("", re.sub("\r\n?", "\n", text.replace("\0", ""))))
    # Unless a margin made them, line breaks are the writer's, as they are in a text file.
    page = _markdown(breaks=not is_wrapped([line.strip() for line in text.split("\n")])).render(text)
    return Batch([html_prose(page)], encoding=encoding)


def html_prose(page: str, mail: bool = False) -> str:
    """The page's articles, or its main part, or else its body, without the furniture."""
    # Browsers put what follows a stray end tag back in the body, and libxml2 drops it.
    page = re.sub(r"(?i)</(?:body|html)\s*>|<(?:script|title|style|textarea)\b[^<>]*/>|\x00", "", page)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(page.encode(errors="ignore") or b" ", parser)
    if any("depth" in error.message for error in parser.error_log):
        raise Unreadable("its HTML is over the limit of 2,048 nested elements. Save it as text")
    if root is None:
        return ""
    unwanted = _is_quoted_or_furniture if mail else _is_furniture

    def text_of(elements: list[Element]) -> str:
        return PARAGRAPH.join(prose(part, unwanted, by_name(_MARKS), frozenset({"pre"})) for part in elements)

    whole = text_of([root])
    for tag in ("article", "main"):
        part = text_of(_outermost(root, tag))
        if len(part) > 0.3 * len(whole):  # a few teasers are not the page
            return part
    return whole


def _outermost(root: Element, tag: str) -> list[Element]:
    found = []
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if (unwanted := _is_furniture(element)) or element.tag == tag:
            walk.skip_subtree()
            found += [] if unwanted else [element]
    return found


def _is_furniture(element: Element) -> bool:
    if element.tag in _NOT_PROSE or (element.tag == "code" and element.getparent().tag == "pre"):
        return True
    if not element.attrib or element.tag in ("html", "body", "main", "article"):
        return False
    labels = f"{element.get('class', '')} {element.get('id', '')}".lower().split()
    return (
        element.get("hidden") is not None
        or element.get("role") in _ROLES
        or element.get("title") in ("header", "footer")  # as LibreOffice saves them
        or bool(_HIDDEN.search(element.get("style", "")))
        or any(_FURNITURE.fullmatch(label) for label in labels)
    )


def _is_quoted_or_furniture(element: Element) -> bool:
    labels = f"{element.get('class', '')} {element.get('id', '')}".strip().lower()
    return element.tag == "blockquote" or bool(_MAIL_EXTRAS.search(labels)) or _is_furniture(element)


@cache
def _markdown(breaks: bool) -> Any:
    from markdown_it import MarkdownIt

    # Writers indent paragraphs more often than they mean code by it.
    return MarkdownIt("commonmark", {"breaks": breaks}).enable(["table", "strikethrough"]).disable("code")
