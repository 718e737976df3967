"""Each table format as named columns of strings."""

from collections.abc import Callable, Iterator

from samehand.corpus.decoding import Decoder
from samehand.corpus.grids.table import Table
from samehand.corpus.source import Source


def read_tables(
    source: Source, kind: str, decoder: Decoder, sought: Callable[[str], bool]
) -> Iterator[Table]:
    """The table in a file, or each one in a workbook. The names `sought` help to find the header row."""
    from samehand.corpus.grids import delimited, records, workbooks

    if kind == "csv":
        yield delimited.read(source, decoder.encoding_of(source), sought)
    elif kind == "json":
        yield records.read_json(source, decoder.encoding_of(source), sought)
    elif kind == "parquet":
        yield records.read_parquet(source)
    else:
        yield from workbooks.read(source, kind, sought)
