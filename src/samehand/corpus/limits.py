"""How much samehand will read, and the error for a file that it will not. docs/reading.md lists them."""

from samehand.core.errors import SamehandError

MIB = 1 << 20

TEXT_BYTES = 64 * MIB  # one text file, mail, table cell or line; a long novel has 3 MiB
LOADED_BYTES = 256 * MIB  # a file that must be held whole: PDF, RTF, a word processor's, a workbook, JSON
STREAMED_BYTES = 2048 * MIB  # a table, mailbox or archive, unpacked
COLLECTION_CHARACTERS = 4_000_000_000
PACKING_RATIO = 200  # prose packs about 3 to 1, and markup up to 50 to 1
PACKING_ALLOWANCE = 16 * MIB  # up to this size any ratio will do
FOLDER_DEPTH = 64
ARCHIVE_DEPTH = 3
NESTING = 256  # of XML, SGML and RTF; it is libxml2's own
TEXTS = 5_000_000
COLUMNS = 2_000
CELLS = 100_000_000


class Unreadable(SamehandError):
    """One file cannot be read. The message is the cause and the next step; the catcher adds the name."""


def too_deep(what: str) -> Unreadable:
    return Unreadable(f"it is over the limit of {NESTING} nested {what}. Save it as text")


def too_many_entities() -> Unreadable:
    return Unreadable("its entities expand past the limit. Replace them by their text")


def check_size(size: int, most: int) -> None:
    if size > most:
        raise Unreadable(f"it is over the size limit of {most // MIB:,} MiB. Cut it into smaller files")


def check_packing(unpacked: int, packed: int) -> None:
    if unpacked > max(PACKING_ALLOWANCE, PACKING_RATIO * packed):
        raise Unreadable(
            f"it unpacks to over {PACKING_RATIO} times its size, which is the limit. "
            "If you trust it, unpack it yourself"
        )
    check_size(unpacked, STREAMED_BYTES)


def check_table(rows: int, columns: int) -> None:
    if rows > TEXTS or columns > COLUMNS or rows * columns > CELLS:
        raise Unreadable(
            f"it is over the limit of {TEXTS:,} rows, {COLUMNS:,} columns or {CELLS:,} cells. "
            "Keep only the rows and columns that you need"
        )
