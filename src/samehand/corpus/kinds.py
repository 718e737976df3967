"""What kind of file this is: by its first bytes where they tell, and otherwise by its name."""

import io
import re

from samehand.corpus import limits
from samehand.corpus.columns import names_text, names_text_or_id
from samehand.corpus.formats import FORMATS, Format
from samehand.corpus.limits import Unreadable
from samehand.corpus.source import Source, open_zip, read_member

_BY_SUFFIX = {suffix: kind for kind in FORMATS.values() for suffix in kind.suffixes.split()}
_NOT_PROSE = set(
    "bat bib c cfg cpp css dtd go h ini ipynb java js lock log ps py r rng sh sql svg tex toml ts url "  # noqa: SIM905
    "webloc xsd xsl yaml yml bmp gif heic jpeg jpg mov mp3 mp4 png tif tiff wav webp npy npz exe".split()
)
_OTHER_ARCHIVES = {"7z", "bz2", "rar", "tar", "tgz", "xz", "zst"}
_SIGNATURES = [kind for kind in FORMATS.values() if kind.signature]
_HINTS = [kind for kind in FORMATS.values() if kind.hint]


def kind_of(source: Source, table_expected: bool = False) -> Format:
    suffix = source.suffix
    if suffix in _NOT_PROSE:
        raise Unreadable(f".{suffix} is not a format that samehand reads")
    if suffix in _OTHER_ARCHIVES:
        raise Unreadable("the only archives that samehand reads are zip files. Unpack it")
    head = source.head.removeprefix(b"\xef\xbb\xbf")
    if head.startswith(b"PK\3\4"):
        return _package_kind(source)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return FORMATS[_old_office_kind(source)]
    if suffix == "pdf" and b"%PDF-" in head:
        return FORMATS["pdf"]
    for kind in _SIGNATURES:
        # Web applications save a table as a page, under Excel's suffix.
        if re.match(kind.signature, head) and (kind.name != "html" or suffix not in ("xls", "xlsx")):
            return kind
    if named := _BY_SUFFIX.get(suffix):
        if named.binary:
            cause = "it is empty" if not head else f"it is damaged, or not really a .{suffix} file"
            raise Unreadable(f"{cause}. Get a fresh copy, or correct its name")
        return named
    hinted = next((kind for kind in _HINTS if re.match(kind.hint, head)), None)
    return hinted or FORMATS[_text_kind(source, head, table_expected) if source.given else "text"]


def _text_kind(source: Source, head: bytes, table_expected: bool) -> str:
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


def _package_kind(source: Source) -> Format:
    archive = open_zip(io.BytesIO(source.read(limits.LOADED_BYTES)))
    signs = archive.namelist()
    if "mimetype" in signs:
        signs.append(read_member(archive, archive.getinfo("mimetype"), limits.MIB).decode("latin-1").strip())
    for kind in FORMATS.values():
        if kind.package and any(re.match(kind.package, sign) for sign in signs):
            return kind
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
