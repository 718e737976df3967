"""Tables whose rows name their own fields: JSON, JSON Lines and Parquet."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from samehand.corpus import limits
from samehand.corpus.decoding import Decoder, read_lines
from samehand.corpus.limits import Unreadable
from samehand.corpus.source import Source
from samehand.corpus.table import Table, from_rows

# Numbers stay as they were typed, and a line break inside a string is no reason to stop.
_parse = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False).decode


def read_json(source: Source, decoder: Decoder, sought: Callable[[str], bool]) -> list[Table]:
    encoding = decoder.encoding_of(source)
    try:
        if _is_json_lines(source, encoding):
            table = _from_records(_parse_lines(read_lines(source, encoding)))
        else:
            text = source.read(limits.LOADED_BYTES).decode(encoding, "replace").lstrip("\ufeff")
            table = _from_value(_parse(text), sought) if text.strip() else Table({})
    except json.JSONDecodeError as error:
        raise _invalid(error, error.lineno) from None
    except RecursionError:
        raise Unreadable("its JSON is nested too deeply. Flatten it to a list of objects") from None
    table.encoding = encoding
    return [table]


def read_parquet(source: Source, decoder: Decoder, sought: Callable[[str], bool]) -> list[Table]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise Unreadable("Parquet needs an extra. Run: pip install 'samehand[parquet]'") from None

    def records(file: Any) -> Iterator[Any]:
        size = 0
        for batch in file.iter_batches(batch_size=64):
            size += batch.nbytes  # a value that is stored once may fill a million rows
            limits.check_size(size, limits.STREAMED_BYTES)
            yield from batch.to_pylist()

    try:
        file = parquet.ParquetFile(io.BytesIO(source.read(limits.STREAMED_BYTES)))
        about = file.metadata
        limits.check_table(about.num_rows, about.num_columns)
        unpacked = sum(about.row_group(number).total_byte_size for number in range(about.num_row_groups))
        limits.check_packing(unpacked, source.size)
        return [_from_records(records(file))]
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise Unreadable(f"it is not a sound Parquet file ({error}). Export it again") from None


def _is_json_lines(source: Source, encoding: str) -> bool:
    """By content, since each of the two formats is often saved under the other's name."""
    if source.head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"[{"):
        return False
    lines = list(islice((line for line in read_lines(source, encoding) if not line.isspace()), 2))
    try:
        return len(lines) == 2 and _parse(lines[0]) is not None
    except json.JSONDecodeError:
        return False


def _parse_lines(lines: Iterable[str]) -> Iterator[Any]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip("\x1a \t\r\n"):
                yield _parse(line.lstrip("\ufeff"))
        except json.JSONDecodeError as error:
            raise _invalid(error, number) from None


def _invalid(error: json.JSONDecodeError, line: int) -> Unreadable:
    return Unreadable(
        f"line {line:,} is not valid JSON ({error.msg}: column {error.colno}). Repair that line"
    )


def _from_value(value: Any, sought: Callable[[str], bool]) -> Table:
    """The shapes in which people and pandas keep a table."""
    if isinstance(value, list):
        if value and all(isinstance(row, list) for row in value):
            return from_rows(([_as_cell(cell) for cell in row] for row in value), sought, ragged=True)
        return _from_records(value)
    if not isinstance(value, dict) or not value:
        return Table({})
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return _from_value([value["columns"], *value["data"]], sought)
    lists = [rows for rows in value.values() if isinstance(rows, list) and rows and isinstance(rows[0], dict)]
    one_record = any(sought(key) and isinstance(cell, str) and " " in cell for key, cell in value.items())
    if len(lists) == 1 and not one_record:  # {"meta": ..., "posts": [...]}
        return _from_records(lists[0])
    nested = all(isinstance(inner, list | dict) for inner in value.values())
    if any(map(sought, value)) and not nested:
        return _from_records([value])
    if any(map(sought, value)):  # a column under each name
        rows: dict[str, dict[str, Any]] = {}
        for name, cells in value.items():
            for key, cell in cells.items() if isinstance(cells, dict) else enumerate(cells):
                rows.setdefault(str(key), {})[name] = cell
        return _from_records(rows.values())
    if all(isinstance(inner, dict) for inner in value.values()):
        return _from_records({"id": key} | inner for key, inner in value.items())
    if all(isinstance(inner, str | None) for inner in value.values()):
        return _from_records({"id": key, "value": text} for key, text in value.items())
    raise Unreadable('its JSON is not a table. Write a list such as [{"id": "a", "text": "..."}]')


def _from_records(records: Iterable[Any]) -> Table:
    columns: dict[str, list[str]] = {}
    by_key: dict[str, list[str]] = {}  # "Text" in one row and "text" in another are one column
    spellings: dict[str, str] = {}
    count = 0
    for record in records:
        if not record and not isinstance(record, str):
            continue
        for key, value in _fields(record) if isinstance(record, dict) else [("text", record)]:
            if (column := by_key.get(key)) is None:
                column = by_key[key] = columns.setdefault(
                    spellings.setdefault(key.casefold(), _sound(key)), []
                )
            if len(column) < count:
                column += [""] * (count - len(column))
            if len(column) == count:
                column.append(value if type(value) is str else _as_cell(value))
        count += 1
        limits.check_table(count, len(columns))
    for column in columns.values():
        column += [""] * (count - len(column))
        column[:] = map(_sound, column)
    return Table(columns)


def _fields(record: dict[str, Any]) -> Iterable[tuple[str, Any]]:
    """{"user": {"name": ...}} gives the column user.name."""
    if dict not in map(type, record.values()):
        return record.items()
    return chain.from_iterable(
        _fields({f"{key}.{name}": inner for name, inner in value.items()})
        if isinstance(value, dict)
        else [(key, value)]
        for key, value in record.items()
    )


def _as_cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)  # paragraphs, or tags
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None or value != value else str(value)


def _sound(cell: str) -> str:
    """JSON can spell half of a character, which no file can hold."""
    return cell if cell.isascii() else cell.encode(errors="ignore").decode()
