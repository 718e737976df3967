"""Tables in and out."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from samehand.corpus.options import ReadOptions


def read_columns(
    path: Path, names: Sequence[str], options: ReadOptions | None = None
) -> list[tuple[str, ...]]:
    """The named columns of a table such as a truth or constraints file, a tuple for each row."""
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return [tuple(row[name] for name in names) for row in csv.DictReader(lines)]


def format_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV file that stays text in a spreadsheet. None is an empty cell."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(header)
    writer.writerows(rows)
    return buffer.getvalue().encode()
