"""Reading order for Arabic and Hebrew in a PDF, from where the letters stand.

PDFium's own order differs between its versions, and it turns a ligature's letters round with the line.
"""

import re
import unicodedata
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

_LETTERS = "\u05d0-\u05f4\u0620-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")

_SHAPES = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")  # a letter's form in one place of a word
_LAM_ALEF = re.compile("ل[اأإآ]")
# In a line of glyphs spelt as R, L, a digit or the character itself: the stretches that run the other way.
_LEFT_TO_RIGHT_RUN = re.compile(r"L(?:[^R]*[L0])?|0(?:[.,:/-]?0)*")
_RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^L]*R)?")
_OPENING, _CLOSING = "([{«", ")]}»"
_WORD_GAP = 0.15  # of the type's height; the narrowest space is about 0.2
_SAME_PLACE = 0.01  # points


@dataclass
class Glyph:
    text: str
    left: float
    right: float


def in_reading_order(lines: Sequence[Sequence[Glyph]], size: float, from_right: bool) -> list[str]:
    """The text of a page's lines, each given as its characters in PDFium's order."""
    joined = [_with_ligatures(line) for line in lines]
    turned = _are_turned(joined)
    return [_read(line, turned, size, from_right) for line in joined]


def _is_mark(glyph: Glyph) -> bool:
    return all(unicodedata.category(character) == "Mn" for character in glyph.text)


def _with_ligatures(characters: Sequence[Glyph]) -> list[Glyph]:
    """The letters of a ligature share one box."""
    glyphs: list[Glyph] = []
    for one in characters:
        last = glyphs[-1] if glyphs else None
        if last and abs(last.left - one.left) + abs(last.right - one.right) < _SAME_PLACE:
            last.text += one.text
        else:
            glyphs.append(Glyph(one.text, one.left, one.right))
    return glyphs


def _are_turned(lines: Sequence[Sequence[Glyph]]) -> bool:
    """Lam and alef can join in one order only, so they show how all of a page's ligatures came out."""
    texts = [glyph.text for line in lines for glyph in line if len(glyph.text) > 1]
    if votes := sum(bool(_LAM_ALEF.search(text[::-1])) - bool(_LAM_ALEF.search(text)) for text in texts):
        return votes > 0
    steps = [b.left < a.left for line in lines for a, b in pairwise(line) if RIGHT_TO_LEFT.match(a.text)]
    return sum(steps) > len(steps) / 2


def _read(line: Sequence[Glyph], turned: bool, size: float, from_right: bool) -> str:
    glyphs = sorted(
        (glyph for glyph in line if not _is_mark(glyph)), key=lambda glyph: glyph.left + glyph.right
    )
    for glyph in glyphs:
        if turned and RIGHT_TO_LEFT.search(glyph.text):
            glyph.text = glyph.text[::-1]
    lefts = [glyph.left for glyph in glyphs]
    for mark in filter(_is_mark, line if glyphs else ()):
        glyphs[max(0, bisect(lefts, (mark.left + mark.right) / 2) - 1)].text += mark.text
    pieces = []
    for glyph, following in pairwise([*glyphs, Glyph("", -float("inf"), 0)]):
        pieces += [glyph.text, " "] if following.left - glyph.right > _WORD_GAP * size else [glyph.text]
    pieces = _turn(pieces[::-1], _LEFT_TO_RIGHT_RUN) if from_right else _turn(pieces, _RIGHT_TO_LEFT_RUN)
    text = _SHAPES.sub(lambda shapes: unicodedata.normalize("NFKC", shapes[0]), "".join(pieces))
    return _with_brackets_facing_in(" ".join(text.split()))


def _turn(pieces: list[str], runs: re.Pattern[str]) -> list[str]:
    for run in runs.finditer("".join(map(_direction, pieces))):
        turned = pieces[run.start() : run.end()][::-1]
        pieces[run.start() : run.end()] = (
            _turn(turned, _LEFT_TO_RIGHT_RUN) if runs is _RIGHT_TO_LEFT_RUN else turned
        )
    return pieces


def _direction(piece: str) -> str:
    return (
        "R"
        if RIGHT_TO_LEFT.search(piece)
        else "L"
        if piece[0].isalpha()
        else "0"
        if piece[0].isdigit()
        else piece[0]
    )


def _with_brackets_facing_in(text: str) -> str:
    """A mirrored bracket may be stored as either of the pair, so its neighbours must say which it is."""
    text = re.sub(r"(?<!\S)[)\]}»](?=\w)", lambda found: _OPENING[_CLOSING.index(found[0])], text)
    return re.sub(r"(?<=\S)[(\[{«](?![\w\"“'])", lambda found: _CLOSING[_OPENING.index(found[0])], text)
