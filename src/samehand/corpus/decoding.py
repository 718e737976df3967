"""From bytes to text, with a word to the user wherever that took a guess."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from samehand.core.errors import SamehandError, name_some
from samehand.corpus import limits
from samehand.corpus.codepages import Guesser
from samehand.corpus.limits import Unreadable
from samehand.corpus.source import Source

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What browsers and mail programs mean by these labels.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "euc_kr": "cp949",
}
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])
_GUESSED_BYTES = 1 << 18
_NOT_TEXT = "it is not text, nor a format that samehand reads"
_WINDOWS = "samehand-windows"


def _read_as_windows(error: UnicodeError) -> tuple[str, int]:
    """Stray bytes are nearly always pasted from Windows."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "ignore"), error.end


codecs.register_error(_WINDOWS, _read_as_windows)


class Undecided(Exception):
    """This file's code page must wait for the rest of the collection. Read it again after `settle`."""


class Decoder:
    def __init__(self, forced: str | None = None, patient: bool = False) -> None:
        self._forced = forced and _codec(forced)
        if forced and not self._forced:
            raise SamehandError(
                f"'{forced}' is not an encoding. Give --encoding a name such as utf-8, cp1252 or shift_jis."
            )
        self._patient = patient
        self._guesser = Guesser()
        self._doubts: dict[str, str] = {}
        self._damaged: dict[str, None] = {}

    def settle(self, known_texts: Sequence[str]) -> None:
        step = 1 + len(known_texts) // 60
        self._guesser.settle(text[:1000] for text in sorted(known_texts)[::step] if text)
        self._patient = False

    def decode(self, name: str, data: bytes, declared: str | None = None) -> tuple[str, str]:
        """The text and its encoding. `declared` is what the file says of itself."""
        if not self._forced and b"\0" not in data and b"\x1b" not in data:
            with suppress(UnicodeError):
                return data.decode().lstrip("\ufeff"), "utf-8"
        encoding = self._choose(name, [data], declared)
        try:
            return data.decode(encoding, _handler(encoding)).lstrip("\ufeff"), encoding
        except UnicodeError as error:
            raise _wrong_encoding(encoding, error) from None

    def encoding_of(self, source: Source) -> str:
        """Goes through the whole source, so that one past the limits is refused before any of it is kept."""
        chunks = source.chunks()
        encoding = self._choose(source.name, chunks, None)
        for _ in chunks:
            pass
        return encoding

    @property
    def warnings(self) -> list[str]:
        warnings = []
        if self._doubts:
            warnings.append(
                f"The encoding is a guess for {name_some(self._doubts.values())}. See the words with "
                "'samehand inspect', and give --encoding if they are wrong."
            )
        if self._damaged:
            warnings.append(
                f"Mostly UTF-8, but with stray bytes, which were read as cp1252: {name_some(self._damaged)}. "
                "Check these files, or give --encoding."
            )
        return warnings

    def _choose(self, name: str, chunks: Iterable[bytes], declared: str | None) -> str:
        chunks = iter(chunks)
        first = next(chunks, b"")
        if marked := next((encoding for mark, encoding in _MARKS if first.startswith(mark)), None):
            return marked
        if self._forced and self._forced.startswith(("utf-16", "utf-32", "utf-7", "iso2022", "hz")):
            return (self._forced == "utf-16" and _wide_encoding(first)) or self._forced
        start = first[:4096].rstrip(b"\0")
        if b"\0" in start and not _has_stray_zeros(start) and (wide := _wide_encoding(first)):
            return wide
        if b"\x1b$B" in start or b"\x1b$@" in start:
            return "iso2022_jp_ext"
        binary = len(start) - len(start.translate(None, _CONTROLS)) > 2 + len(start) // 50
        binary = binary and not _has_stray_zeros(start)

        sound, stray, sample = _survey(chain([first], chunks))
        if not stray and not binary:
            return "utf-8"
        if self._forced and not binary:
            if self._forced == "utf-8":
                raise _wrong_encoding("utf-8")
            return self._forced
        if sound > 2 * stray and not binary:
            self._damaged[name] = None
            return "utf-8"
        if declared and (label := _codec(declared)) and not label.startswith(("utf", "ascii")):
            with suppress(UnicodeError):
                sample.decode(label)
                return label
        return self._guess(name, first[:_GUESSED_BYTES] if binary else sample, binary)

    def _guess(self, name: str, sample: bytes, binary: bool) -> str:
        if self._patient and not binary:
            self._guesser.study(sample)
            raise Undecided
        guess = (Guesser() if binary else self._guesser).guess(sample)
        if binary and not (guess and guess.encoding.startswith("utf-16")):
            raise Unreadable(_NOT_TEXT)
        if guess is None:
            raise Unreadable("its encoding could not be told. If it is text, name it with --encoding")
        if guess.rival:
            self._doubts[name] = f"{name} (read as {guess.encoding}, may be {guess.rival})"
        return guess.encoding


def read_lines(source: Source, encoding: str) -> Iterator[str]:
    """A source's lines, with their ends, in bounded memory."""
    with source.open() as stream, io.TextIOWrapper(stream, encoding, _handler(encoding), newline="") as text:
        try:
            line = text.readline(limits.TEXT_BYTES + 1).lstrip("\ufeff")
            while line:
                limits.check_size(len(line), limits.TEXT_BYTES)
                yield line
                line = text.readline(limits.TEXT_BYTES + 1)
        except UnicodeError as error:
            raise _wrong_encoding(encoding, error) from None


def _survey(chunks: Iterable[bytes]) -> tuple[int, int, bytes]:
    """Counts of sound characters beyond ASCII and of stray bytes, as UTF-8, and a sample to guess from."""
    sound, stray, sample, last = 0, 0, b"", b""
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    for chunk in chain(chunks, [b""]):
        waiting = decoder.getstate()[0]
        if chunk.isascii() and not waiting:
            continue
        text = decoder.decode(chunk, final=not chunk)
        lost = len(waiting + chunk) - len(decoder.getstate()[0]) - len(text.encode(errors="ignore"))
        sound += len(text) - len(text.encode("ascii", "ignore")) - lost
        stray += lost
        if lost and not sample:
            piece = waiting + chunk if chunk else last
            sample = piece if len(piece) <= _GUESSED_BYTES else _lines_beyond_ascii(piece)
        last = chunk
    return sound, stray, sample


def _lines_beyond_ascii(chunk: bytes) -> bytes:
    lines = (line for line in chunk.splitlines(keepends=True) if not line.isascii())
    # The chunk may begin inside a character, so its first line goes if there are others.
    head = list(islice(lines, 2))
    return b"".join(chain(head[-1:], lines))[:_GUESSED_BYTES]


def _has_stray_zeros(start: bytes) -> bool:
    """Sound UTF-8 but for a few zero bytes, which some exports leave."""
    zeros = start.count(0)
    others = len(start) - len(start.translate(None, _CONTROLS)) - zeros
    return zeros < 0.1 * len(start) and not others and "\ufffd" not in start.decode(errors="replace")[:-1]


def _wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32 with no byte-order mark: the right reading has spaces, and no control codes."""
    found = {}
    for encoding in ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
        text = data[:4096].decode(encoding, "replace")[:-1].rstrip("\0")
        spaces, plain = len(re.findall("[\t\n ]", text)), len(re.findall("[!-~]", text))
        odd = len(re.findall("[\0-\x08\x0e-\x19\ue000-\uf8ff\ufffd]", text))
        spaces *= spaces >= data[:4096].count(b" ") / 4  # one stray zero must not make a space
        if (spaces or plain > 0.5 * len(text)) and odd <= 0.01 * len(text):
            found[encoding] = spaces, plain
    return max(found, key=found.__getitem__, default=None)


def _codec(label: str) -> str | None:
    try:
        name = codecs.lookup(label.strip().lower().replace("cp-", "cp").removeprefix("x-")).name
        b"ab  ".decode(name)  # refuses codecs such as hex, which do not give text
    except UnicodeError:
        pass
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(name, name).removesuffix("-sig")


def _handler(encoding: str) -> str:
    return _WINDOWS if encoding in ("utf-8", "cp1252") else "strict"


def _wrong_encoding(encoding: str, error: UnicodeError | None = None) -> Unreadable:
    reason = f" ({error.reason})" if isinstance(error, UnicodeDecodeError) else ""
    return Unreadable(f"it is not valid {encoding}{reason}. Name its encoding with --encoding")
