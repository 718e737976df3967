import csv
import gzip
import io
import json
import sys
import tempfile
import unicodedata
from pathlib import Path

import pandas
import pytest
from corpus.stored import PARAGRAPHS, TEXT, delimited, ods, xlsx
from hypothesis import given
from hypothesis import strategies as st

from samehand import SamehandError
from samehand.corpus import format_csv, from_texts, read_columns, read_corpus

HEADER = ["id", "author", "text"]
ROWS = [["007", "Zoë", TEXT], ["1.50", "Bob", 'He said; "no", twice|thrice.'], ["x", "", PARAGRAPHS[0]]]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
TITLED = [["Reviews"], [""], ["Exported", "today"], ["ID ", "author", "TEXT"], ROWS[0], ["", ""], *ROWS[1:]]


TABLES = {
    "comma.csv": delimited([HEADER, *ROWS]),
    "titled.csv": delimited(TITLED, ";").encode("cp1252"),
    "hinted.csv": "sep=|\n" + delimited([HEADER, *ROWS], "|"),
    "joined.csv": delimited([HEADER, ROWS[0], HEADER, *ROWS[1:]], lineterminator="\r", quoting=csv.QUOTE_ALL),
    "escaped.csv": delimited([HEADER, *ROWS], doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "excel.txt": delimited([HEADER, *ROWS], "\t").encode("utf-16"),
    "packed.tsv.gz": gzip.compress(delimited([HEADER, *ROWS], "\t").encode()),
    "a.xlsx": xlsx(TITLED),
    "a.ods": ods(TITLED),
    "a.jsonl.gz": gzip.compress(LINES.replace('"1.50"', "1.50").encode()),
    "lines.json": LINES.encode("utf-8-sig"),
    "list.json": json.dumps(RECORDS, indent=1),
    "wrapped.json": json.dumps({"version": 1, "posts": RECORDS}),
    "keyed.json": json.dumps({name: {"author": author, "text": text} for name, author, text in ROWS}),
    "columns.json": pandas.DataFrame(RECORDS).to_json(),
    "split.json": pandas.DataFrame(RECORDS).to_json(orient="split"),
    "a.parquet": pandas.DataFrame(RECORDS).to_parquet(),
}


@pytest.mark.parametrize("name", TABLES)
def test_every_table_gives_the_same_rows(read_file, store, name):
    corpus = read_file(name, TABLES[name])
    ids, authors, texts = zip(*ROWS, strict=True)
    assert (corpus.ids, corpus.texts, corpus.metadata) == (ids, texts, {"author": authors})
    assert read_columns(store({}) / name, ["document", "author"]) == list(zip(ids, authors, strict=True))


@given(
    st.lists(st.text("ab é\"',;|\t\n\\", max_size=30), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]),
)
def test_any_cells_survive_any_separator(texts, separator, encoding):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.csv")
        path.write_bytes(delimited([("id", "text"), *enumerate(texts)], separator).encode(encoding))
        assert read_corpus([path]).texts == from_texts(range(len(texts)), texts).texts


@given(st.lists(st.text("=+-@' \t\r\n\"a,;é0", min_size=1, max_size=6), min_size=1, max_size=5))
def test_ids_are_never_formulas_and_come_back_whole(ids):
    data = format_csv(["document", "author"], [(name, -1.5) for name in ids])
    cells = [row[0] for row in csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "a.csv")).write_bytes(data)
        assert read_columns(path, ["document", "author"]) == [(name, "-1.5") for name in ids]


def test_excel_is_told_when_there_are_accents():
    assert format_csv(["a"], [["é"], [None]]) == b'\xef\xbb\xbfa\r\n\xc3\xa9\r\n""\r\n'


def test_a_whole_novel_fits_in_a_cell(read_file):
    novel = "\n".join([TEXT] * 2000)
    assert read_file("a.csv", delimited([["text"], [novel]])).texts == (novel,)


def test_the_one_column_of_prose_is_found_and_rows_are_numbered(read_file):
    rows = [["Sorte", "Beitrag"], ["review", PARAGRAPHS[0]], [], ["review", PARAGRAPHS[2]]]
    corpus = read_file("a.csv", delimited(rows))
    assert (corpus.ids, corpus.texts) == (("1", "2"), (PARAGRAPHS[0], PARAGRAPHS[2]))


def test_two_columns_of_prose_need_a_choice(read_file):
    table = delimited([["Nummer", "Pros", "Cons"], ["n1", *PARAGRAPHS[:2]]])
    with pytest.raises(SamehandError, match=r"Nummer, Pros, Cons.*--text-column"):
        read_file("a.csv", table)
    with pytest.raises(SamehandError, match="Did you mean 'Cons'"):
        read_file("a.csv", table, text_column="Con")
    corpus = read_file("a.csv", table, text_column="cons", id_column="1")
    assert (corpus.ids, corpus.texts) == (("n1",), (PARAGRAPHS[1],))


def test_a_missing_header_loses_no_row(read_file):
    corpus = read_file("a.csv", delimited(enumerate(PARAGRAPHS)))
    assert corpus.texts == tuple(PARAGRAPHS)
    assert "no header row" in corpus.warnings[0]


def test_unquoted_tables_keep_their_quotation_marks(read_file):
    assert read_file("a.tsv", 'id\ttext\n1\t"No\n2\tYes"\n').texts == ('"No', 'Yes"')
    assert read_file("b.tsv", 'id\ttext\n1\t"No," he said\n').texts == ('"No," he said',)
    assert read_file("c.csv", "text\nOne, two\nThree, four\n").texts == ("One, two", "Three, four")


def test_repeated_and_missing_ids_lose_no_text(read_file):
    corpus = read_file("a.csv", "id,text\na,One\na,Two\n,Three\n")
    assert (corpus.ids, corpus.texts) == (("a", "a (2)", "row 3"), ("One", "Two", "Three"))
    assert len(corpus.warnings) == 2


def test_numbers_in_a_workbook_are_ids_without_a_point(read_file):
    assert read_file("a.xlsx", xlsx([["id", "text"], [7, "One"]])).ids == ("7",)


def test_nested_and_missing_fields(read_file):
    corpus = read_file("a.jsonl", '{"text": "One", "user": {"name": "Ann"}}\n\n{"Text": null, "n": 2}\n')
    assert (corpus.texts, corpus.metadata) == (("One", ""), {"user.name": ("Ann", ""), "n": ("", "2")})


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", 'id,text\n1,One\n2,"Two\n3,Three\n', "quotes in the row at line 3"),
        ("a.csv", "id,text\n1,One\n2,Two, too\n3,Three\n", "row 2.*more cells than the header"),
        ("a.csv", "id,text\n", "no rows"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b"}\n{"text": \n', "line 3 is not valid JSON"),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-30], "cut short"),
        ("a.parquet", TABLES["a.parquet"][:-30], "not a sound Parquet"),
    ],
    ids=range(6),
)
def test_a_broken_table_is_refused_with_its_cause(read_file, name, data, cause):
    with pytest.raises(SamehandError, match=f"{name}.*{cause}"):
        read_file(name, data)


def test_parquet_names_its_extra(read_file, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(SamehandError, match=r"samehand\[parquet\]"):
        read_file("a.parquet", TABLES["a.parquet"])


def test_tables_about_the_texts(store):
    decomposed = unicodedata.normalize("NFD", "é")
    folder = store(
        {"pairs.csv": f"Same;Document 2;document_1\nyes; b ;{decomposed}\n", "none.csv": "document,author"}
    )
    assert read_columns(folder / "pairs.csv", ["document1", "document2", "same"]) == [("é", "b", "yes")]
    assert read_columns(folder / "none.csv", ["document", "author"]) == []
    with pytest.raises(SamehandError, match=r"pairs\.csv needs.*document, author.*Same, Document 2"):
        read_columns(folder / "pairs.csv", ["document", "author"])


def test_a_workbooks_escaped_line_ends_are_read_and_a_missing_string_is_refused(read_file):
    assert read_file("a.xlsx", xlsx([["text"], ["One_x000D_two"]])).texts == ("One\ntwo",)
    with pytest.raises(SamehandError, match="not a sound workbook"):
        read_file("b.xlsx", xlsx([["text"]], '<row><c t="s"><v>99</v></c></row>'))
