"""Rows of cells to named columns: finding the header under whatever stands above it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from samehand.corpus import limits
from samehand.corpus.limits import Unreadable

HEAD_ROWS = 60  # the header is among these
Row = Sequence[str]


@dataclass
class Table:
    columns: dict[str, list[str]]
    encoding: str = ""
    sheet: str = ""
    warnings: list[str] = field(default_factory=list)  # each follows the file's name

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))


def is_blank(row: Row) -> bool:
    return not any(cell and not cell.isspace() for cell in row)


def find_header(head: Sequence[Row], sought: Callable[[str], bool]) -> int:
    """Which of these rows, none blank, is the first of the table proper."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in head]
    counts = Counter(filled)
    usual = max(counts, key=lambda width: (counts[width], width))
    named = [sum(len(cell) < 200 and sought(cell) for cell in row) for row in head]
    first_full = next(n for n, width in enumerate(filled) if width >= usual)
    # A title may be one of the names, as in "Reviews", but it stands alone.
    candidates = [n for n in range(len(head)) if named[n] and filled[n] >= min(2, usual)]
    # So may a cell of data, as in a column of genres, but it stands beside prose or comes again.
    cells = Counter(cell for row in set(map(tuple, head)) for cell in enumerate(row))
    candidates = [
        n
        for n in candidates
        if n <= first_full
        or all(
            len(cell) <= 80 and (cells[c, cell] == 1 or not sought(cell)) for c, cell in enumerate(head[n])
        )
    ]
    return max(candidates, key=lambda n: (named[n], filled[n] >= usual, -n), default=first_full)


def from_rows(rows: Iterable[Row], sought: Callable[[str], bool], ragged: bool = False) -> Table:
    """`ragged` lets a row be wider than the header, which in a text file means a stray separator."""
    rows = (row for row in rows if not is_blank(row))
    head = list(islice(rows, HEAD_ROWS))
    if not head:
        return Table({})
    head = head[find_header(head, sought) :]
    header, warnings = head[0], []
    if not any(map(sought, header)) and _is_data(header, head[1:]):
        header = [""] * max(map(len, head))
        warnings.append("seems to have no header row, so its first row was read as data")
    columns: list[list[str]] = [[] for _ in header]
    count = 0
    for row in chain(head, rows):
        if row == header:  # it comes again where files were joined
            continue
        count += 1
        if len(row) > len(columns) and not is_blank(row[len(columns) :]):
            if not ragged:
                raise Unreadable(
                    f"data row {count:,} has more cells than the header. "
                    "Put double quotes round cells that hold the separator"
                )
            columns += [[""] * (count - 1) for _ in row[len(columns) :]]
        limits.check_table(count, len(columns))
        for column, cell in zip(columns, chain(row, [""] * (len(columns) - len(row))), strict=False):
            column.append(cell)
    return Table(_name_columns(header, columns), warnings=warnings)


def _is_data(row: Row, others: Sequence[Row]) -> bool:
    """Headers are short. Where a survey's questions make them long, they are unlike the cells below."""
    longest = max(map(len, row))
    if longest > 200 or (longest > 40 and len(row) == 1):
        return True
    shapes = [[re.sub(r"\d+", "0", cell) for cell in cells] for cells in (row, *others[:1])]
    numbered = any(
        "0" in above and above == below for above, below in zip(shapes[0], shapes[-1], strict=False)
    )
    return longest > 40 and numbered


def _name_columns(header: Row, columns: list[list[str]]) -> dict[str, list[str]]:
    named: dict[str, list[str]] = {}
    for number, (cell, column) in enumerate(
        zip(chain(header, [""] * len(columns)), columns, strict=False), 1
    ):
        name = " ".join(cell.split())
        if name or not is_blank(column):
            name = name or f"column {number}"
            named[f"{name} ({number})" if name in named else name] = column
    return named
