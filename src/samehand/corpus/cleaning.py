"""One spelling for the same text, however it was stored. Every text passes through `clean`."""

import re
import unicodedata

from samehand.corpus.wrapping import unwrap

_LINE_END = re.compile("\r\n?|[\v\f\u2028\u2029]")
_SOFT_BREAK = re.compile("\xad *\n")
_SPACES = "\t\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
# The joiners U+200C and U+200D are not here: Persian, Hindi and emoji are spelt with them.
_INVISIBLE = re.compile(
    f"[{_SPACES}\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff"
    "\ufeff\ufffc\ufffe\uffff]"
)
# Codes 128 to 159 are Windows punctuation that some earlier program took for Latin-1.
_STAND_INS = dict.fromkeys(_SPACES, " ") | {
    chr(code): bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)
}
_PRINTERS_FORMS = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬆ": "st", "‐": "-", "‑": "-"}
_RUN_OF_SPACES = re.compile("  +")

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,9});")
_ATTRIBUTES = r"(?:\s+[\w-]+=[^<>]{1,500})?\s*/?>"
_BLOCK_TAG = re.compile(rf"</?(?:br|p|div|li|ul|ol|blockquote|h[1-6]){_ATTRIBUTES}", re.IGNORECASE)
_INLINE_TAG = re.compile(rf"</?(?:a|b|i|u|em|strong|span|font|img){_ATTRIBUTES}", re.IGNORECASE)

_GUTENBERG_START = re.compile(
    r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*\*\*|\*END\*? ?THE SMALL PRINT.*",
    re.IGNORECASE,
)
_GUTENBERG_END = re.compile(r"^[* ]*END OF (?:THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE | re.MULTILINE)
_GUTENBERG_CREDIT = re.compile(
    r"\A\s*(?:Produced by|(?:This )?E-?(?:text|book) (?:was )?(?:prepared|produced) by|Transcribed from)"
    r"(?:(?:.+\n){1,6}(?=\n)|.*)",
    re.IGNORECASE,
)

_QUOTES = re.compile("[“”„‟«»‹›″「」『』]|``|''")
_APOSTROPHES = re.compile("[‘’‚‛′´`ʼ]")
_DASHES = re.compile(r" ?(?:[‒–—―−]+|--+) ?| - |^- ", re.MULTILINE)
_ELLIPSES = re.compile(r"…|\. \. \.")
_PADDING = re.compile(r"(?<=[«‹(\[]) | (?=[»›)\],.;:!?])")


def clean(text: str) -> str:
    """NFC, single spaces, and one line for each paragraph, verse or message."""
    if "<" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", text))
    if "&" in text:
        text = _ENTITY.sub(_resolve_entity, text)
    if not text.replace("\n", "").isprintable():
        text = _SOFT_BREAK.sub("", _LINE_END.sub("\n", text))
        text = _INVISIBLE.sub(lambda found: _STAND_INS.get(found[0], ""), text)
    if not text.isascii():
        for form, letters in _PRINTERS_FORMS.items():
            text = text.replace(form, letters)
        text = unicodedata.normalize("NFC", text)
    if "  " in text:
        text = _RUN_OF_SPACES.sub(" ", text)
    if "GUTENBERG" in text or "Gutenberg" in text:
        text = _without_gutenberg(text)
    text = text.strip()
    return unwrap([line.strip() for line in text.split("\n")]) if "\n" in text else text


def fold_typography(text: str) -> str:
    """A clean text with one kind of quote, apostrophe, dash and ellipsis, and no padding round marks."""
    text = _PADDING.sub("", _ELLIPSES.sub("...", text))
    text = _APOSTROPHES.sub("'", _QUOTES.sub('"', text))
    # Single quotation marks, which stand outside words, become double ones.
    text = re.sub(r"(?<!\w)'|'(?!\w)", '"', text)
    return _DASHES.sub("—", text)


def _resolve_entity(found: re.Match[str]) -> str:
    from html import entities, unescape

    name = found[1]
    return unescape(f"&{name};") if name[0] == "#" else entities.html5.get(f"{name};", found[0])


def _without_gutenberg(text: str) -> str:
    if start := _GUTENBERG_START.search(text):
        text = _GUTENBERG_CREDIT.sub("", text[start.end() :])
    end = _GUTENBERG_END.search(text)
    return text[: end.start()] if end else text
