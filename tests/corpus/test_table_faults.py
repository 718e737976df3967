"""Tables as people keep them, in which a row or a column is easily lost."""

import json

import pandas
import pytest
from corpus.stored import PARAGRAPHS, delimited, xlsx

ANSWERS = (
    "The bus was early, which nobody plans for.",
    "I had a puncture on the towpath.",
    "We walked the whole way home.",
)
A, B, C = ANSWERS
QUESTION = "Please describe your last journey, in your own words."
DAYS = ("2024-04-10 09:10:05", "2024-04-11 09:11:05", "2024-04-12 09:12:05")
REPLIES = [[day, "100", text] for day, text in zip(DAYS, ANSWERS, strict=True)]

HEADED = {
    "a name among the data": [
        ["Who", "Reach", "Answer"],
        ["Al", "Email", A],
        ["Bo", "Text", B],
        ["Cy", "Post", C],
    ],
    "two names among the data": [
        ["Who", "By", "As", "Why?"],
        ["Al", "Text", "File", A],
        ["Bo", "", "", B],
        ["Cy", "Fax", "Pdf", C],
    ],
    "an unnamed index": [["", "Who", "Answer"], ["0", "Al", A], ["1", "Bo", B], ["2", "Cy", C]],
    "only the answers named": [["", "Answer"], ["Al", A], ["Bo", B], ["Cy", C]],
    "a long question": [["Timestamp", "Score", QUESTION], *REPLIES],
    "a statement to answer": [["Timestamp", "Score", "My last journey was a pleasant one."], *REPLIES],
    "a question alone": [["What went wrong on the last journey that you made to work?"], [A], [B], [C]],
    "notes as wide as the table": [
        ["Survey", "Journeys"],
        ["By", "Ann"],
        ["id", "text"],
        ["a", A],
        ["b", B],
        ["c", C],
    ],
    "Qualtrics": [
        ["StartDate", "Progress", "Q1"],
        ["Start Date", "Progress", QUESTION],
        ['{"ImportId":"startDate"}', '{"ImportId":"progress"}', '{"ImportId":"QID1_TEXT"}'],
        *REPLIES,
    ],
    "Qualtrics in two rows": [
        ["StartDate", "Progress", "Q1"],
        ["Start Date", "Progress", QUESTION],
        *REPLIES,
    ],
    "codes above wordings": [["V1", "V2", "V3"], ["Beginn", "Fortschritt", "Wie war die Fahrt?"], *REPLIES],
    "SurveyMonkey": [["Start Date", "Collector ID", QUESTION], ["", "", "Open-Ended Response"], *REPLIES],
}
HEADLESS = {
    "names": [["Al", A], ["Bo", B], ["Cy", C]],
    "one column": [[A], [B], [C]],
    "a first row with a gap": [["Al", "", A], ["Bo", "Hull", B], ["Cy", "Leeds", C]],
    "a name in the first row": [["Al", "Text", A], ["Bo", "Email", B], ["Cy", "Text", C]],
    "a name only in the first row": [["Al", "Letter", A], ["Bo", "Email", B], ["Cy", "Phone", C]],
    "dates": REPLIES,
}


@pytest.mark.parametrize("shape", [*HEADED, *HEADLESS])
@pytest.mark.parametrize(("name", "stored"), [("a.csv", delimited), ("a.xlsx", xlsx)], ids=["csv", "xlsx"])
def test_every_row_of_data_is_a_text_and_no_header_is(read_file, shape, name, stored):
    corpus = read_file(name, stored((HEADED | HEADLESS)[shape]))
    assert corpus.texts == ANSWERS
    assert ["no header row" in warning for warning in corpus.warnings] == [True] * (shape in HEADLESS)


def test_a_first_row_that_may_be_either_is_pointed_out(read_file):
    [warning] = read_file("a.csv", delimited([["Al", "great place to stay"], ["Bo", A], ["Cy", B]])).warnings
    assert "first row taken for the header" in warning


def test_a_survey_column_can_be_chosen_by_its_wording(read_file):
    assert read_file("a.csv", delimited(HEADED["Qualtrics"]), text_column=QUESTION).texts == ANSWERS


def test_a_short_row_keeps_its_text(read_file):
    rows = [
        ["id", "place", "text", "year"],
        ["a", "Hull", A, "1"],
        ["b", B, "2"],
        ["c", "Leeds", C],
        ["d", "St Ives"],
    ]
    corpus = read_file("a.csv", delimited(rows))
    assert corpus.texts == (*ANSWERS, "")
    assert corpus.metadata == {"place": ("Hull", "", "Leeds", "St Ives"), "year": ("1", "2", "", "")}
    assert "3 data rows with fewer cells than the header (2, 3, 4)" in corpus.warnings[0]


def test_a_short_row_does_not_hide_the_separator(read_file):
    table = delimited([["Wer", "Ort", "Antwort"], ["Al", "Hull", A], ["Bo", B], ["Cy", "Leeds", C]])
    assert read_file("a.csv", table).texts == read_file("b.csv", f"```csv\n{table}```").texts == ANSWERS


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records", "values"])
@pytest.mark.parametrize("index", [None, ["x", "y", "z"]])
def test_pandas_layouts_need_no_usual_names(read_file, orient, index):
    frame = pandas.DataFrame({"wer": ["Al", "Bo", "Cy"], "Antwort": ANSWERS}, index=index)
    corpus = read_file("a.json", frame.to_json(orient=orient))
    assert corpus.texts == ANSWERS
    if index and orient in ("columns", "index", "split"):
        assert list(corpus.ids) == index


@pytest.mark.parametrize(
    "data",
    [
        f'{{"a": "{A}", "a": "{B}", "a (2)": "{C}"}}',
        f'{{"a": {{"text": "{A}"}}, "a": {{"text": "{B}"}}, "a": {{"text": "{C}"}}}}',
        f'{{"Al": ["{A}"], "Al": ["{B}", "{C}"]}}',
        f'{{"posts": [{{"text": "{A}"}}], "posts": [{{"text": "{B}"}}, {{"text": "{C}"}}]}}',
    ],
    ids=range(4),
)
def test_a_repeated_key_loses_no_text(read_file, data):
    corpus = read_file("a.json", data)
    assert corpus.texts == ANSWERS
    assert len(set(corpus.ids)) == 3
    assert "repeated key" in corpus.warnings[0]


def test_lists_are_columns_or_else_each_persons_texts(read_file):
    assert read_file("a.json", json.dumps({"wer": ["Al", "Bo", "Cy"], "Antwort": ANSWERS})).texts == ANSWERS
    corpus = read_file("a.json", json.dumps({"Al": [A], "Bo": [B, C]}))
    assert (corpus.texts, corpus.metadata) == (ANSWERS, {"key": ("Al", "Bo", "Bo")})


@pytest.mark.parametrize("name", ["a.txt", "chapter"])
@pytest.mark.parametrize(
    "start",
    [
        "\tLetter\n",
        "Letter\t4 May\n",
        "Every parcel, letter, and post, came late.\n",
        "Dear Ann,\nletter, post, file\n",
        "Part\tOne\n",
    ],
    ids=range(5),
)
def test_prose_with_tabs_and_commas_is_no_table(read_file, name, start):
    [text] = read_file(name, start + "".join(f"\t{paragraph}\n" for paragraph in PARAGRAPHS)).texts
    assert text.endswith(PARAGRAPHS[-1])


def test_a_second_column_of_prose_is_not_passed_over_in_silence(read_file):
    table = delimited([["text", "sequel"], [A, PARAGRAPHS[0]], [B, PARAGRAPHS[1]]])
    [warning] = read_file("a.csv", table).warnings
    assert "the column 'sequel'" in warning
    assert not read_file("a.csv", table, text_column="text").warnings
