import csv
import json
import re
from collections import Counter

import numpy as np
import pytest
from invented import invented_texts
from released import run

import samehand
from samehand import SamehandError
from samehand.features import windows
from samehand.model.weights import format_model, load_model

TEXTS = invented_texts([3, 3, 2, 2], words=3000)[0]
KNOWN = {"host": TEXTS[0:2], "guest": TEXTS[3:5], "third": TEXTS[6:8], "fourth": TEXTS[8:10]}
HAN = "的一是不了人我在有他这中大来上国个到说们为子和你地出道也时年得就那要下以生会自着去之过家学"
START, END = 5000, 9000
SPLICED = TEXTS[2][:START] + TEXTS[5][: END - START] + TEXTS[2][START:]


def assert_finds_the_guest(spans, host, guest, start=START, end=END):
    assert [span.author for span in spans] == [host, guest, host]
    assert (spans[1].start, spans[1].end) == pytest.approx((start, end), abs=windows.WINDOW)


def test_a_guest_is_found_and_named():
    found = samehand.rolling(SPLICED, KNOWN)
    assert_finds_the_guest(found.spans, "host", "guest")
    assert [0, *(span.end for span in found.spans)] == [*(span.start for span in found.spans), len(SPLICED)]
    assert all(SPLICED[span.start :].startswith(span.opening) for span in found.spans)
    assert all(0.5 < span.probability < 1 for span in found.spans)
    assert found.to_frame()["author"].tolist() == ["host", "guest", "host"]
    assert (
        samehand.rolling(SPLICED, {name: KNOWN[name][::-1] for name in reversed(KNOWN)}).spans == found.spans
    )


def test_a_guest_who_is_no_candidate_is_none_of_these():
    others = {name: works for name, works in KNOWN.items() if name != "guest"}
    assert_finds_the_guest(samehand.rolling(SPLICED, others).spans, "host", "none of these")


def test_one_candidate_is_given_their_own_stretch():
    found = samehand.rolling(SPLICED, {"guest": TEXTS[3:5]})
    assert_finds_the_guest(found.spans, "none of these", "guest")
    assert any("only candidate" in warning for warning in found.warnings)


def test_without_candidates_a_break_is_marked_only_where_there_is_one():
    assert_finds_the_guest(samehand.rolling(SPLICED).spans, "hand 1", "hand 2")
    assert [span.author for span in samehand.rolling(TEXTS[2]).spans] == ["hand 1"]


def test_offsets_index_the_string_as_it_was_given():
    padded = SPLICED.replace(" ", " \r\n ")
    start, end = (len(SPLICED[:at].replace(" ", " \r\n ")) for at in (START, END))
    assert_finds_the_guest(samehand.rolling(padded, KNOWN).spans, "host", "guest", start, end)


def test_the_window_can_be_chosen():
    found = samehand.rolling(SPLICED, KNOWN, window=len(re.findall("[a-z]+", SPLICED)) // 25)
    assert "25 windows" in found.methods
    assert_finds_the_guest(found.spans, "host", "guest")


@pytest.mark.parametrize("script", [{}, {"alphabet": HAN, "space": ""}], ids=["spaced", "unspaced"])
def test_a_second_author_may_have_half_of_the_text(script):
    first, second = invented_texts([1, 1], words=3000, seed=1, **script)[0]
    one, other = samehand.rolling(f"{first}\n{second}").spans
    assert one.author != other.author and abs(other.start - len(first)) < 200
    assert len(samehand.rolling(first).spans) == 1


def test_hands_that_take_turns_are_recognised_again():
    text = " ".join(TEXTS[work][start : start + 4000] for start in (0, 4000, 8000) for work in (2, 5))
    authors = [span.author for span in samehand.rolling(text).spans]
    assert len({*authors}) == 2 and authors == authors[:2] * 3


@pytest.mark.parametrize("join", [4130, 5260, 6390])
def test_a_span_opens_with_its_own_authors_words(join):
    host, guest = (re.sub(r"[^a-z ]+", ".", TEXTS[work]).replace(" .", ".") for work in (2, 5))
    host = host[: host.index(". ", join) + 2]
    _, second = samehand.rolling(host + guest[:7000]).spans
    assert 0 <= second.start - len(host) < 200


@pytest.mark.parametrize("text", ["a " * 2000, "." * 3000, "語" * 3000], ids=["word", "mark", "unspaced"])
@pytest.mark.parametrize("known", [None, KNOWN, {"a": "same", "b": "same"}], ids=["none", "real", "equal"])
def test_a_text_without_variety_is_one_stretch(text, known):
    [span] = samehand.rolling(text, known).spans
    assert 0 < span.probability < 1


@pytest.mark.parametrize(
    ("text", "known", "message"),
    [
        ("Too short.\nBy far.", KNOWN, "from 2,000"),
        (TEXTS[:2], KNOWN, "one text"),
        (SPLICED, {}, "from 1 to 40"),
        (SPLICED, {"host": [SPLICED], "guest": TEXTS[3:5]}, "no other text by host"),
        (SPLICED, {"host": [7]}, "The works of host"),
        (SPLICED, TEXTS[:2], "Nothing says who wrote"),
    ],
    ids=range(6),
)
def test_bad_input_says_what_is_wrong(text, known, message):
    with pytest.raises(SamehandError, match=message):
        samehand.rolling(text, known)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "hdp"}, "rolling cannot use 'hdp'"),
        ({"method": "delta"}, "two or more"),
        ({"method": "delta", "known": KNOWN, "window": 10**6}, "--window must be from 20 to"),
        ({"method": "delta", "known": KNOWN, "model": "mine.json"}, "does not use --model"),
        ({"window": 0}, "--window must be from 20 to"),
        ({"model": "absent.json"}, "does not exist"),
    ],
)
def test_bad_options_say_what_is_wrong(options, message):
    with pytest.raises(SamehandError, match=message):
        samehand.rolling(SPLICED, **options)


def test_the_model_decides(tmp_path):
    weights = dict(load_model(None))
    weights["two hands"] = weights["two hands"] - 100 * np.eye(1, weights["two hands"].shape[1])
    (tmp_path / "wary.json").write_bytes(format_model(weights, {}))
    assert len(samehand.rolling(SPLICED, model=tmp_path / "wary.json").spans) == 1


def test_the_number_of_cores_changes_nothing():
    assert samehand.rolling(SPLICED, KNOWN, jobs=1).spans == samehand.rolling(SPLICED, KNOWN, jobs=3).spans


@pytest.mark.parametrize("layout", ["{name}/{number}.xml", "{name}_{number}.xml", "{number}{name}.xml"])
def test_folders_and_file_names_outrank_a_header(tmp_path, layout):
    for name in ("host", "guest"):
        for number, work in enumerate(KNOWN[name]):
            (path := tmp_path / layout.format(name=name, number=number)).parent.mkdir(exist_ok=True)
            header = f"<fileDesc><titleStmt><author>Dr {name}</author></titleStmt></fileDesc>"
            path.write_text(
                f"<TEI><teiHeader>{header}</teiHeader><text><body><p>{work}</p></body></text></TEI>"
            )
    title = "" if layout.startswith("{name}") else "Dr "
    assert_finds_the_guest(samehand.rolling(SPLICED, tmp_path).spans, f"{title}host", f"{title}guest")


def test_delta_gives_each_window_its_distance_to_the_nearest_work(tmp_path):
    """Against Burrows's formula, with the word list and the z-scores' scale from the known works."""
    found = samehand.rolling(SPLICED, KNOWN, method="delta:mfw=30", window=205)
    found.save(tmp_path)
    rows = list(csv.DictReader((tmp_path / "windows.csv").open(encoding="utf-8-sig")))
    words, works = (
        re.findall("[a-z]+", SPLICED),
        [re.findall("[a-z]+", work) for own in KNOWN.values() for work in own],
    )
    listed = [word for word, _ in Counter(word for work in works for word in work).most_common(30)]
    known = np.array([[work.count(word) / len(work) for word in listed] for work in works])
    starts = [step * 205 // 10 for step in range(len(words)) if step * 205 // 10 + 205 <= len(words)]
    for row, start in zip(rows, starts, strict=True):
        rates = np.array([words[start : start + 205].count(word) / 205 for word in listed])
        distances = (abs(rates - known) / known.std(axis=0, ddof=1)).mean(axis=1).reshape(4, 2).min(axis=1)
        assert [float(row[name]) for name in KNOWN] == pytest.approx(distances, abs=1e-4)
    assert_finds_the_guest(found.spans, "host", "guest")
    assert {span.probability for span in found.spans} == {None}
    assert "mfw=30" in found.methods and "--window 205" in found.methods
    assert "How sure" not in (tmp_path / "rolling.html").read_text()


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rolling")
    with (folder / "known.csv").open("w", newline="") as file:
        rows = [(f"<{name}>", work) for name, works in KNOWN.items() for work in works]
        csv.writer(file).writerows([("author", "text"), *rows])
    (folder / "play.txt").write_text(SPLICED)
    arguments = ["rolling", folder / "play.txt", "--known", folder / "known.csv", "-o", folder / "out"]
    return folder / "out", json.loads(run(*map(str, arguments), "--json"))


def test_the_command_writes_what_it_prints(written):
    folder, printed = written
    assert json.loads((folder / "rolling.json").read_text()) == printed
    text, guest = (folder / "text.txt").read_text(), printed["spans"][1]
    assert guest["author"] == "<guest>" and text[guest["start"] :].startswith(guest["opening"])
    assert str(folder.parent) not in (folder / "rolling.html").read_text()
    assert "&lt;guest&gt;" in (folder / "rolling.svg").read_text()
    assert "samehand rolling play.txt --known" in printed["methods"]


def test_a_click_on_the_band_shows_the_passage(written, browser):
    page = browser.new_page()
    page.goto((written[0] / "rolling.html").as_uri())
    band = page.locator(".band div").nth(1)
    assert band.inner_text().startswith("<guest>")
    box = band.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    passage = page.locator(":target")
    assert passage.inner_text().strip() in TEXTS[5]
    assert 0 < passage.bounding_box()["y"] < page.viewport_size["height"]


@pytest.mark.parametrize("width", [360, 1200])
def test_the_axis_labels_stand_at_their_places(written, browser, width):
    page = browser.new_page(viewport={"width": width, "height": 700})
    page.goto((written[0] / "rolling.html").as_uri())
    band, labels = page.locator(".band").bounding_box(), page.locator(".ticks span").all()
    assert len(labels) > 2 and "approximate" in page.inner_text("main")
    for label in labels:
        box, share = label.bounding_box(), int(label.inner_text().replace(",", "")) / len(SPLICED)
        assert box["x"] + box["width"] / 2 == pytest.approx(band["x"] + share * band["width"], abs=1)
    assert page.evaluate("document.documentElement.scrollWidth") == width
