"""What kind of file this is: by its first bytes where they tell, and otherwise by its name."""

import io
import re

from samehand.corpus import limits
from samehand.corpus.columns import names_text, names_text_or_id
from samehand.corpus.limits import Unreadable
from samehand.corpus.source import Source, open_zip, read_member

TABLES = ("csv", "json", "parquet", "xlsx", "ods", "xls")

_BY_SUFFIX = {
    suffix: kind
    for kind, suffixes in {
        "markdown": "md markdown mdown mkd rmd qmd",
        "html": "html htm xhtml",
        "xml": "xml tei fodt",
        "eml": "eml",
        "mbox": "mbox mbx",
        "csv": "csv tsv tab psv",
        "json": "json jsonl ndjson",
    }.items()
    for suffix in suffixes.split()
}
_BINARY = {"pdf", "docx", "odt", "xlsx", "ods", "parquet"}
_NOT_PROSE = set(
    "bat bib c cfg cpp css dtd go h ini ipynb java js lock log ps py r rng sh sql svg tex toml ts url "  # noqa: SIM905
    "webloc xsd xsl yaml yml bmp gif heic jpeg jpg mov mp3 mp4 png tif tiff wav webp npy npz exe".split()
)
_OTHER_ARCHIVES = {"7z", "bz2", "rar", "tar", "tgz", "xz", "zst"}
_MAIL_HEADER = re.compile(rb"^(from|to|date|subject|message-id|received|mime-version): ", re.I | re.M)
_MAILBOX = re.compile(rb"From \S+ .*\d\d:\d\d.*\n[\w-]+:")
_PAGE = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])", re.IGNORECASE)


def kind_of(source: Source, table_expected: bool = False) -> str:
    suffix = source.suffix
    if suffix in _NOT_PROSE:
        raise Unreadable(f".{suffix} is not a format that samehand reads")
    if suffix in _OTHER_ARCHIVES:
        raise Unreadable("the only archives that samehand reads are zip files. Unpack it")
    head = source.head.removeprefix(b"\xef\xbb\xbf")
    if head.startswith(b"%PDF-") or (suffix == "pdf" and b"%PDF-" in head):
        return "pdf"
    if head.startswith(b"PK\3\4"):
        return _package_kind(source)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return _old_office_kind(source)
    if head.startswith(b"PAR1") and (suffix == "parquet" or b"\0" in head):
        return "parquet"
    if head.lstrip().startswith(b"{\\rtf"):
        return "rtf"
    if _PAGE.match(head) and suffix not in ("xls", "xlsx"):
        return "html"
    if suffix in _BINARY:
        cause = "it is empty" if not head else f"it is damaged, or not really a .{suffix} file"
        raise Unreadable(f"{cause}. Get a fresh copy, or correct its name")
    return _BY_SUFFIX.get(suffix) or _text_kind(source, head, table_expected)


def _text_kind(source: Source, head: bytes, table_expected: bool) -> str:
    if head.startswith((b"<?xml", b"<TEI")):
        return "xml"
    if _MAILBOX.match(head):
        return "mbox"
    if re.match(rb"[\w-]+: ", head):
        headers = re.split(rb"\n\r?\n", head, maxsplit=1)[0]
        if len({name.lower() for name in _MAIL_HEADER.findall(headers)}) >= 3:
            return "eml"
    if not source.given:
        return "text"
    # Standard input has no name, and Excel saves tables as .txt.
    start = head.replace(b"\0", b"").decode(errors="ignore")
    if re.match(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*"', start):
        return "json"
    for line in start.splitlines()[:10]:
        cells = [cell for cell in re.split("[\t,;|]", line) if len(cell) < 30]
        named = sum(map(names_text_or_id, cells))
        if any(map(names_text, cells)) and (named > 1 or "\t" in line or not source.suffix):
            return "csv"
    return "csv" if table_expected or (not source.suffix and _is_grid(start)) else "text"


def _is_grid(start: str) -> bool:
    """A first line of short names with no spaces after its separators, as no sentence has."""
    return bool(re.match(r'"?[\w ]{0,30}"?(?:[\t,;|]"?\w[\w ]{0,30}"?)+\r?\n', start))


def _package_kind(source: Source) -> str:
    archive = open_zip(io.BytesIO(source.read(limits.LOADED_BYTES)))
    names = archive.namelist()
    if any(name.startswith("word/") for name in names):
        return "docx"
    if any(name.startswith("xl/") for name in names):
        return "xlsx"
    stated = read_member(archive, archive.getinfo("mimetype"), limits.MIB) if "mimetype" in names else b""
    if b"opendocument.text" in stated or b"opendocument.spreadsheet" in stated:
        return "odt" if b".text" in stated else "ods"
    raise Unreadable(
        "it is not a format that samehand reads. Save it as .docx or text, or as .zip if it is one"
    )


def _old_office_kind(source: Source) -> str:
    data = source.read(limits.LOADED_BYTES)
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise Unreadable("it is encrypted. Save a copy with no password")
    if source.suffix in ("xls", "xlsx"):
        return "xls"
    raise Unreadable("it is in an old Microsoft Office format. Save it as .docx, or a mail as .eml")
