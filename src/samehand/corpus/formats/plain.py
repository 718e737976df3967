"""Plain text."""

from samehand.corpus import limits
from samehand.corpus.batch import Batch
from samehand.corpus.decoding import Decoder
from samehand.corpus.options import ReadOptions
from samehand.corpus.source import Source


def read_text(source: Source, decoder: Decoder, options: ReadOptions) -> Batch:
    text, encoding = decoder.decode(source.name, source.read(limits.TEXT_BYTES))
    return Batch([text], encoding=encoding)
