"""The text layer of a PDF. It holds lines and their places, so paragraphs must be worked out."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from statistics import median
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from samehand.core.errors import name_some
from samehand.corpus import limits
from samehand.corpus.batch import Batch
from samehand.corpus.decoding import Decoder
from samehand.corpus.limits import Unreadable
from samehand.corpus.options import ReadOptions
from samehand.corpus.source import Source
from samehand.corpus.wrapping import STOPS, WRAP, first_word, join_wraps

_LINE = re.compile("[^\\s\2][^\r\n\2]*\2?")  # PDFium gives a hyphen at a line's end as code 2
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.|seite|página|pagina|strona) )?(?:0|[ivx]{1,5})(?: ?(?:/|of) ?0)?\W*"
)
_NO_LETTER = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


class _Line(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    lead: float  # the width of its first word
    base: float  # above the foot of the page
    size: float
    height: float  # of the page


def read_pdf(source: Source, decoder: Decoder, options: ReadOptions) -> Batch:
    pages, pictured, size = [], [], 0
    try:
        with closing(pypdfium2.PdfDocument(source.read(limits.LOADED_BYTES))) as document:
            for number in range(len(document)):
                with closing(document[number]) as page:
                    pages.append(_lines(page, number))
                    characters = sum(len(line.text) for line in pages[-1])
                    limits.check_size(size := size + characters, limits.TEXT_BYTES)
                    if characters < 40 and next(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), None) is not None:
                        pictured.append(number + 1)
    except pypdfium2.PdfiumError as error:
        if re.search("password|security", str(error), re.IGNORECASE):
            raise Unreadable("it is an encrypted PDF. Save a copy with no password") from None
        raise Unreadable("it is a damaged PDF. Get a fresh copy") from None
    if not size or len(pictured) == len(pages):
        raise Unreadable("it is a scanned PDF, with no text layer. Run OCR on it first")
    text = _paragraphs(_without_furniture(pages))
    if len(_NO_LETTER.findall(text)) > 0.2 * len(text):
        raise Unreadable("the fonts of this PDF do not say which letters they draw. Run OCR on it first")
    warning = f"has scanned pages or pictures, from which nothing was read: page {name_some(pictured)}"
    return Batch([text], warnings=[warning] if pictured else [])


def _lines(page: Any, number: int) -> list[_Line]:
    lines = []
    with closing(page.get_textpage()) as layer:
        handle = layer.raw
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(layer.count_chars()))
        characters = "".join(chr(code) if 1 < code < 0x110000 else "\ufffd" for code in codes)
        for found in _LINE.finditer(characters.replace("\ufffe", "\2")):
            text, start = found[0].rstrip(), found.start()
            word = len(first_word(text))
            first, word_end, middle, last = (
                layer.get_charbox(start + offset, loose=True)
                for offset in (0, word - 1, len(text[: len(text) // 2 + 1].rstrip()) - 1, len(text) - 1)
            )
            text = text.replace("\2", "-").encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            place = (first[0], last[2], word_end[2] - first[0], middle[1], middle[3] - middle[1])
            lines += [_Line(text, number, *place, page.get_height())] if text else []
    return lines


def _without_furniture(pages: Sequence[list[_Line]]) -> list[_Line]:
    """Without running heads and feet, page numbers, and footnotes in smaller type."""
    size = median(line.size for lines in pages for line in lines)
    ordered = [sorted(lines, key=lambda line: -line.base) for lines in pages]
    repeats = Counter(mark for lines in ordered for mark in {_mark(line) for line in lines[:2] + lines[-2:]})

    def is_furniture(line: _Line, inner: Sequence[_Line], outermost: bool) -> bool:
        gap = next((gap for other in inner if (gap := abs(other.base - line.base)) > size / 2), 0)
        edge = min(line.base, line.height - line.base) / line.height
        apart = gap > 1.6 * size
        if _PAGE_NUMBER.fullmatch(_mark(line)[0]):
            return edge < 0.08 or (apart and outermost and edge < 0.2)
        if repeats[_mark(line)] > 1 and edge < 0.2:
            return (apart and edge < 0.09) or repeats[_mark(line)] > 0.4 * len(pages)
        return (
            apart and edge < 0.09 and len(line.text) < 70 and line.text[-1] not in STOPS and gap > 2.2 * size
        )

    kept = []
    for lines, from_top in zip(pages, ordered, strict=True):
        dropped = set()
        for run in (from_top, from_top[::-1]):
            for depth, line in enumerate(run):
                footnote = run is not from_top and line.size < 0.87 * size and line.base < line.height / 2
                if not (
                    footnote or (depth < 3 and is_furniture(line, run[depth + 1 : depth + 4], depth == 0))
                ):
                    break
                dropped.add(line)
        kept += [line for line in lines if line not in dropped]
    return kept


def _mark(line: _Line) -> tuple[str, int]:
    """What a running head has in common with the next page's."""
    return re.sub(r"\d+", "0", line.text.lower()), round(line.base / 10)


def _paragraphs(lines: Sequence[_Line]) -> str:
    pairs = list(itertools.pairwise(lines))
    if not pairs or median(line.right - line.left for line in lines) < 2 * lines[0].size:
        return "\n".join(line.text for line in lines)  # turned or vertical text: the places say nothing
    steps = sorted(a.base - b.base for a, b in pairs if a.page == b.page and a.base - b.base > a.size / 2)
    leading = steps[len(steps) // 4] if steps else 0
    margins = _margins(lines)

    def fullness(line: _Line, following: _Line) -> float:
        """Over 1 if the next word would not have fitted."""
        room = margins[_column(line)] - line.left
        return (line.right - line.left + 0.25 * line.size + following.lead) / max(room, 1)

    unfinished = [fullness(a, b) > 0.85 for a, b in pairs if a.text[-1] not in STOPS]
    wide = max(line.right - line.left for line in lines) > 0.45 * lines[0].height
    if not wide and sum(unfinished) < 0.8 * len(unfinished):
        return "\n".join(line.text for line in lines)  # verse, or messages
    spaced = any(step > 1.2 * leading for step in steps)

    pieces = []
    for line, following in pairs:
        step = line.base - following.base if line.page == following.page else -leading
        indent = following.left - line.left
        runs_on = line.text[-1] not in STOPS or following.text[0].islower()
        if (
            abs(step) < line.size / 2 and following.left >= line.right - 1
        ):  # the same line, after a raised mark
            joint = " "
        elif step > 1.2 * leading or (step > 0 and not runs_on and 0.6 * line.size < indent < 5 * line.size):
            joint = "\n"
        else:
            least = 0.7 if runs_on else 0.8 if spaced and step > 0 else 0.99
            joint = WRAP if fullness(line, following) > least else "\n"
        pieces += [line.text, joint]
    return join_wraps("".join(pieces) + lines[-1].text, typeset=True)


def _column(line: _Line) -> int:
    return round(line.left / 40)


def _margins(lines: Sequence[_Line]) -> dict[int, float]:
    """For each left edge, how far right its lines go. An indented line shares its neighbours' margin."""
    rights: dict[int, list[float]] = {}
    for line in lines:
        rights.setdefault(_column(line), []).append(line.right)
    margins = {}
    for column in rights:
        near = sorted(right for other in (column - 1, column, column + 1) for right in rights.get(other, ()))
        margins[column] = near[len(near) * 95 // 100]  # a title may span two columns
    return margins
