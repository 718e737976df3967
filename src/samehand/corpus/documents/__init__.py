"""Each document format as the author's prose. A reader is imported only when its format is met."""

from importlib import import_module

from samehand.corpus import limits
from samehand.corpus.batch import Batch
from samehand.corpus.decoding import Decoder
from samehand.corpus.source import Source

# The module that has `read_KIND(source, decoder)`.
_HOMES = {
    "markdown": "web",
    "html": "web",
    "xml": "editions",
    "docx": "office",
    "odt": "office",
    "rtf": "rtf",
    "pdf": "pdf",
    "eml": "mail",
    "mbox": "mail",
}


def read_document(source: Source, kind: str, decoder: Decoder) -> Batch:
    if kind == "text":
        text, encoding = decoder.decode(source.name, source.read(limits.TEXT_BYTES))
        return Batch([text], encoding=encoding)
    return getattr(import_module(f"{__name__}.{_HOMES[kind]}"), f"read_{kind}")(source, decoder)
