"""A table of texts, a text to a row."""

from samehand.core.errors import counted, name_some
from samehand.corpus import columns
from samehand.corpus.batch import Batch
from samehand.corpus.columns import WhichColumn
from samehand.corpus.decoding import Decoder
from samehand.corpus.formats import Format
from samehand.corpus.limits import Unreadable
from samehand.corpus.options import ReadOptions
from samehand.corpus.source import Source
from samehand.corpus.table import Table
from samehand.corpus.tables import as_typed


def read_rows(source: Source, kind: Format, decoder: Decoder, options: ReadOptions) -> Batch:
    given = {columns.fold(name) for name in (options.text_column, options.id_column) if name}

    def sought(name: str) -> bool:
        return columns.fold(name) in given or columns.names_text_or_id(name)

    usable, refusals = [], []
    for table in filter(len, kind.read(source, decoder, sought)):
        try:
            if options.text_column:
                usable.append((table, columns.chosen(table, options.text_column, "--text-column")))
            else:
                # A table that lies among texts is more often about them than one of them.
                usable.append((table, columns.text_column(table, by_name_only=not source.given)))
        except WhichColumn as refusal:
            refusals.append(refusal)
    if not usable:
        raise refusals[0] if refusals else Unreadable("it has no rows of data")
    table, text = max(usable, key=lambda sheet: (columns.names_text(sheet[1]), len(sheet[0]) > 2))
    if others := [f"'{other.sheet}'" for other, _ in usable if other is not table]:
        table.warnings.append(
            f"was read from its sheet '{table.sheet}' alone, not from {name_some(others)}. "
            "Save each sheet that you need as a file of its own"
        )
    return _as_batch(table, text, options)


def _as_batch(table: Table, text: str, options: ReadOptions) -> Batch:
    if options.id_column:
        named = columns.chosen(table, options.id_column, "--id-column")
    else:
        named = columns.id_column(table, text) or ""
    if named:
        keys = list(map(as_typed, table.columns[named]))
        if missing := keys.count(""):
            table.warnings.append(f"has {counted(missing, 'row')} with no id, named by number, as in 'row 7'")
            keys = [key or f"row {number}" for number, key in enumerate(keys, 1)]
    else:
        keys = [str(number) for number in range(1, len(table) + 1)]
    metadata = {name: _shared(cells) for name, cells in table.columns.items() if name not in (text, named)}
    return Batch(table.columns[text], keys, metadata, encoding=table.encoding, warnings=table.warnings)


def _shared(cells: list[str]) -> list[str]:
    """A value that fills many rows is held once."""
    values = {cell: as_typed(cell) for cell in set(cells)}
    return [values[cell] for cell in cells]
