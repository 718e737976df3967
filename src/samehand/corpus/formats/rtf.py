"""Rich Text Format."""

import re
from dataclasses import dataclass, replace

from samehand.corpus import limits
from samehand.corpus.batch import Batch
from samehand.corpus.decoding import Decoder
from samehand.corpus.limits import Unreadable
from samehand.corpus.options import ReadOptions
from samehand.corpus.source import Source

_DEEPEST = 256
_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)|[\r\n]+", re.DOTALL
)
_NOT_PROSE = re.compile(
    "fonttbl|colortbl|stylesheet|info|pict|object|shp|(?:header|footer)[lrf]?|footnote|annotation|fldinst"
    "|listtext|pntext|listtable|listoverridetable|revtbl|xe|tc|nonshppict"
)
_CHARACTERS = (
    dict.fromkeys(("par", "line", "sect", "page", "row", "\n", "\r"), "\n")
    | dict.fromkeys(("tab", "cell", "emspace", "enspace", "~"), " ")
    | {"emdash": "—", "endash": "–", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"}
    | {"bullet": "•", "_": "-", "zwj": "\u200d", "zwnj": "\u200c"}
)
_CHARSETS = {77: "mac-roman", 128: "cp932", 129: "cp949", 134: "gb18030", 136: "cp950", 161: "cp1253"}
_CHARSETS |= {162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251"}
_CHARSETS |= {222: "cp874", 238: "cp1250"}
_PAGES = {"mac": "mac-roman", "pc": "cp437", "pca": "cp850"}


@dataclass
class _Group:
    aside: bool = False
    deleted: bool = False
    hidden: bool = False
    font: int = 0
    fallbacks: int = 1  # how many characters follow a Unicode one, for older readers


class _Parser:
    def __init__(self) -> None:
        self.groups = [_Group()]
        self.pieces: list[str] = []
        self.waiting = bytearray()  # bytes in the current font's code page
        self.code_page = "cp1252"
        self.font_pages: dict[int, str] = {}
        self.default_font = 0
        self.to_skip = 0

    def parse(self, data: bytes) -> str:
        position = 0
        while token := _TOKEN.match(data, position):
            position = token.end()
            word, number, code, symbol, brace, text = token.groups()
            if code or text or symbol in (b"\\", b"{", b"}"):
                self._add_bytes(bytes([int(code, 16)]) if code else text or symbol)
            elif word or symbol or brace:
                self._flush()
                if word == b"bin":
                    position += max(0, int(number or 0))
                elif brace:
                    self._nest(brace)
                    if len(self.groups) == 1:
                        # A character beyond the first 65,536 comes as two halves.
                        return (
                            "".join(self.pieces).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
                        )
                else:
                    self._obey((word or symbol).decode("latin-1"), int(number or 1))
        raise Unreadable("it is cut short. Get a fresh copy")

    def _nest(self, brace: bytes) -> None:
        self.to_skip = 0
        if brace == b"}":
            self.groups.pop()
        elif len(self.groups) > _DEEPEST:
            raise Unreadable(f"it is over the limit of {_DEEPEST} nested groups. Save it as text")
        else:
            self.groups.append(replace(self.groups[-1]))

    def _obey(self, word: str, number: int) -> None:
        group = self.groups[-1]
        if word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        elif word == "u":
            self._add(chr(number % 65536))
            self.to_skip = group.fallbacks
        elif word == "*" or _NOT_PROSE.fullmatch(word):
            group.aside = True
        elif word == "plain":
            group.deleted, group.hidden, group.font = False, False, self.default_font
        elif word == "deleted":
            group.deleted = bool(number)
        elif word == "v":
            group.hidden = bool(number)
        elif word == "uc":
            group.fallbacks = max(0, number)
        elif word == "f":
            group.font = number
        elif word == "deff":
            group.font = self.default_font = number
        elif word == "fcharset" and number in _CHARSETS:
            self.font_pages[group.font] = _CHARSETS[number]
        elif word == "ansicpg" and number:
            self.code_page = {10000: "mac-roman", 65001: "utf-8"}.get(number, f"cp{number}")
        elif word in _PAGES:
            self.code_page = _PAGES[word]

    def _add_bytes(self, data: bytes) -> None:
        self.waiting += data[self.to_skip :]
        self.to_skip = max(0, self.to_skip - len(data))

    def _flush(self) -> None:
        if self.waiting:
            page = self.font_pages.get(self.groups[-1].font, self.code_page)
            try:
                self._add(self.waiting.decode(page, "replace"))
            except LookupError:
                raise Unreadable(f"its code page, {page}, is not known. Save it as .docx") from None
            self.waiting.clear()

    def _add(self, text: str) -> None:
        group = self.groups[-1]
        if not (group.aside or group.deleted or group.hidden):
            self.pieces.append(text)


def read_rtf(source: Source, decoder: Decoder, options: ReadOptions) -> Batch:
    return Batch([_Parser().parse(source.read(limits.LOADED_BYTES))])
