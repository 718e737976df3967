"""The table of formats. A new format is one reader in this folder and one row here."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Format:
    """How a format is recognised, strongest sign first. Of two rows that fit, the earlier wins.

    A reader is `(source, decoder, options) -> Batch`. A table's is `(source, decoder, sought)`, and gives
    each Table in the file; the names `sought` help it to find the header row.
    """

    name: str
    reader: str  # "module.function", imported only when the format is met
    signature: bytes = b""  # a pattern for the first bytes, which counts for more than the file's name
    package: str = ""  # in a zip: a pattern for a member's path, or for what its `mimetype` member says
    suffixes: str = ""
    hint: bytes = b""  # a pattern for the first bytes of a file whose suffix no row has
    binary: bool = False  # with this suffix and no signature, a file is damaged
    table: bool = False

    @property
    def read(self) -> Callable[..., Any]:
        module, function = self.reader.split(".")
        return getattr(import_module(f"{__name__}.{module}"), function)


_PAGE = rb"(?i)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])"
_HEADER = rb"(?:[^\r\n].*\n)*?(?:from|to|date|subject|message-id|received|mime-version): .*\n"

_ROWS = (
    # Documents
    Format("text", "plain.read_text"),
    Format("pdf", "pdf.read_pdf", signature=rb"%PDF-", suffixes="pdf", binary=True),
    Format("docx", "office.read_docx", package="word/", suffixes="docx", binary=True),
    Format("odt", "office.read_odt", package=r".*opendocument\.text", suffixes="odt", binary=True),
    Format("rtf", "rtf.read_rtf", signature=rb"\s*\{\\rtf"),
    Format("html", "web.read_html", signature=_PAGE, suffixes="html htm xhtml"),
    Format("markdown", "web.read_markdown", suffixes="md markdown mdown mkd rmd qmd"),
    Format("xml", "editions.read_xml", suffixes="xml tei fodt", hint=rb"<\?xml|<TEI"),
    # Mail and chats
    Format("mbox", "mail.read_mbox", suffixes="mbox mbx", hint=rb"From \S+ .*\d\d:\d\d.*\n[\w-]+:"),
    Format("eml", "mail.read_eml", suffixes="eml", hint=rb"(?i)(?=[\w-]+: )(?:%b){3}" % _HEADER),
    # Tables
    Format("csv", "delimited.read_delimited", suffixes="csv tsv tab psv", table=True),
    Format("json", "records.read_json", suffixes="json jsonl ndjson", table=True),
    Format("parquet", "records.read_parquet", rb"(?s)PAR1.*\0", suffixes="parquet", binary=True, table=True),
    Format("xlsx", "workbooks.read_xlsx", package="xl/", suffixes="xlsx", binary=True, table=True),
    Format("ods", "workbooks.read_ods", package=".*document.spread", suffixes="ods", binary=True, table=True),
    Format("xls", "workbooks.read_xls", table=True),
)
FORMATS = {row.name: row for row in _ROWS}
