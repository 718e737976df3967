"""Excel and OpenDocument spreadsheets."""

import io
import re
from collections.abc import Callable, Iterator
from datetime import datetime

from samehand.corpus import limits
from samehand.corpus.grids.table import Table, from_rows
from samehand.corpus.limits import Unreadable
from samehand.corpus.source import Source, open_zip, read_member

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_MOST_CELLS = limits.CELLS // 4  # the reader lays a sheet out whole, empty cells too


def read(source: Source, kind: str, sought: Callable[[str], bool]) -> Iterator[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    data = source.read(limits.LOADED_BYTES)
    if kind != "xls":
        _check_extent(data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                rows = book.get_sheet_by_name(about.name).to_python()
                table = from_rows(([_as_typed(cell) for cell in row] for row in rows), sought, ragged=True)
                table.sheet = about.name
                yield table
    except PasswordError:
        raise Unreadable("it is encrypted. Save a copy with no password") from None
    except CalamineError as error:
        raise Unreadable(f"it is not a sound workbook ({error}). Save it again, or as CSV") from None


def _check_extent(data: bytes) -> None:
    archive = open_zip(io.BytesIO(data))
    for member in archive.infolist():
        if member.filename.startswith("xl/worksheets/") and member.filename.endswith(".xml"):
            rows = columns = 0
            for cell in _FILLED_CELL.finditer(read_member(archive, member, limits.STREAMED_BYTES // 2)):
                rows = max(rows, int(cell[2]))
                columns = max(columns, sum((a - 64) * 26**n for n, a in enumerate(reversed(cell[1]))))
            if rows * columns > _MOST_CELLS:
                raise Unreadable(
                    f"a sheet spans over {_MOST_CELLS:,} cells, which is the limit. "
                    "Clear any far-off cells, or save it as CSV"
                )


def _as_typed(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, bool):
        return str(cell).lower()
    return cell.isoformat(" ") if isinstance(cell, datetime) else str(cell)
