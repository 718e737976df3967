"""report.html, driven in headless Chromium."""

import csv

import numpy as np
import pytest
from invented import invented_texts

import samehand
from samehand.core.analysis import Analysis
from samehand.core.evidence import Evidence
from samehand.core.grouping import Grouping
from samehand.core.knowledge import Knowledge
from samehand.corpus import from_texts
from samehand.explain.verbal import in_words
from samehand.report.page import payload, render_page

A, B, OTHER = "letter-06.txt", "letter-16.txt", "letter-08.txt"


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def visit(tab, tmp_path):
    """Open a result's report. A script error, a dialog or a request for anything else fails the test."""
    faults, path = [], tmp_path / "report.html"
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
        "request": lambda request: request.url == path.as_uri() or faults.append(request.url),
    }

    def visit(source, width=1280):
        if not isinstance(source, bytes):
            source = render_page(source if isinstance(source, Analysis) else source._analysis)
        path.write_bytes(source)
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(path.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield visit
    tab.evaluate("localStorage.clear()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def report(demo_folder):
    return (demo_folder / "report.html").read_bytes()


def choose(page, a, b):
    page.select_option("#first", label=a)
    page.select_option("#second", label=b)


def show_every_picture(page):
    for button in page.get_by_role("tab").all():
        button.dispatch_event("click")
        assert page.locator("figure:visible .drawing svg").count()
        assert "NaN" not in page.locator("figure:visible").inner_html()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_first_screen_has_the_findings(visit, report, demo):
    page = visit(report)
    assert all(str(end) in page.inner_text("h1") for end in demo.author_range)
    confidence = dict(zip(demo.ids, demo.confidence, strict=True))
    for card, group in zip(
        page.locator(".card").all(), (g for g in demo.clusters if len(g) > 1), strict=True
    ):
        assert in_words(np.mean([confidence[member] for member in group])) in card.inner_text()
        assert {link.get_attribute("title") for link in card.locator(".name").all()} <= set(group)
        assert card.bounding_box()["y"] < 700
    provenance = page.text_content("#provenance")
    assert all(digest in provenance for digest in demo._analysis.corpus.sources.values())


def test_a_pair_shows_what_explain_gives(visit, report, demo):
    page = visit(report)
    for a, b in ((A, B), (OTHER, A)):
        choose(page, a, b)
        found = demo.explain(a, b)
        assert in_words(found.score) in page.inner_text("#verdict")
        figures = page.locator(".fall .sum td:last-child").all_inner_texts()
        *steps, total = (float(figure.replace("−", "-")) for figure in figures)
        assert total == pytest.approx(found.log_odds, abs=0.006) and sum(steps) == pytest.approx(
            total, abs=0.03
        )
        text = demo._analysis.corpus.texts[demo.ids.index(a)]
        marked = sorted(
            {place for habit in found.habits for span in habit.spans[0] for place in range(*span)}
        )
        assert page.locator(".text").first.text_content() == text
        assert "".join(page.locator(".text").first.locator("mark").all_text_contents()) == "".join(
            text[p] for p in marked
        )
    choose(page, A, B)
    page.locator("#habits button", has_text="a space before “?”").first.click()
    assert set(page.locator(".text mark").all_text_contents()) == {" ?"}


def test_the_slider_says_what_changes(visit, report, demo):
    page, count = visit(report), len(demo.clusters)
    boxes = page.locator(".heat .box")
    assert boxes.count() == sum(len(group) > 1 for group in demo.clusters)
    page.focus("#slider")
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#changes").count("Joined") == 1
    page.fill("#slider", str(count + 1))
    assert page.inner_text("#changes").count("loses") == 1
    page.keyboard.press("End")
    assert boxes.count() == 0
    page.keyboard.press("Home")
    assert boxes.count() == 1
    page.click("#reset")
    assert "as reported" in page.inner_text("#changes")


def test_the_keyboard_reaches_pairs_and_pictures(visit, report, demo):
    page = visit(report)
    page.focus(".heat .cells")
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert (page.input_value("#first"), page.input_value("#second")) == ("1", "3")
    page.focus("#tab-heatmap")
    page.keyboard.press("ArrowRight")
    assert page.locator("#dendrogram .support").count() == len(demo.ids) - 2


def test_hostile_ids_and_texts_stay_text_and_answers_come_back(visit, tmp_path, samehand_command):
    ids = [
        "</script><script>alert(1)</script>",
        '=SUM("a,b")',
        "<img src=x>",
        "مقالة-" * 30,
        "猫" * 90,
        "__proto__",
    ]
    texts = [f"𝒳😀 </script><!-- <svg onload=alert(1)> {text}" for text in invented_texts([3, 3])[0]]
    table = tmp_path / "in.csv"
    with table.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [("id", "text", "<i>kind"), *zip(ids, texts, ["<hr>", "b"] * 3, strict=True)]
        )
    result = samehand.cluster(table)
    page = visit(result, width=360)
    show_every_picture(page)
    page.select_option("#colour-by", label="<i>kind")
    assert page.locator(".legend li").all_inner_texts() == ["<hr>", "b"]
    choose(page, *ids[:2])
    assert page.locator(".text").first.text_content() == texts[0]
    assert page.locator("script").count() == 2 and page.locator("img, hr").count() == 0
    marks = set(page.locator(".text").first.locator("mark").all_text_contents())
    assert any(texts[0][slice(*habit.spans[0][-1])] in marks for habit in result.explain(*ids[:2]).habits)

    page.click("#different")
    choose(page, ids[1], ids[3])
    page.click("#same")
    page.reload()
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(tmp_path / "constraints.csv")
    samehand_command("cluster", table, "--constraints", tmp_path / "constraints.csv", "-o", tmp_path / "out")
    again = samehand.load(tmp_path / "out")
    assert (again.score(*ids[:2]), again.score(ids[1], ids[3])) == (0, 1)

    assert page.locator("#contradiction").is_hidden()
    choose(page, ids[0], ids[3])
    page.click("#same")
    assert page.locator("#contradiction").is_visible()


@pytest.mark.parametrize(
    ("texts", "options", "words"),
    [
        (invented_texts([5])[0], {"authors": 1}, "one group"),
        (invented_texts([1] * 5)[0], {"authors": 5}, "Every text is left alone"),
        (["same words here"] * 3 + ["", "?"], {}, "identical"),
        (invented_texts([2])[0], {}, "thin"),
        (["one text"], {}, "this text"),
        (["", ""], {}, "Empty"),
        (invented_texts([3, 3, 1])[0], {"known": {0: "Ann", 6: "Bo"}}, "1 signed"),
    ],
)
def test_odd_collections(visit, texts, options, words):
    page = visit(samehand.cluster(texts, **options))
    assert words in page.inner_text("#summary")
    show_every_picture(page)


@pytest.mark.parametrize("method", ["delta", "logentropy", "singletons"])
def test_a_similarity_is_never_shown_as_a_probability(visit, method):
    page = visit(samehand.cluster(invented_texts([3, 3, 3])[0], method=method))
    show_every_picture(page)
    assert page.locator("#tab-consensus").count() == (method == "delta")
    shown = page.text_content("main")
    assert "gives no probabilities" in shown and "%" not in shown and "likely" not in shown


def test_without_the_texts_the_terms_remain(visit, demo, tmp_path):
    demo.save(tmp_path / "out", excerpts=False)
    page = visit((tmp_path / "out" / "report.html").read_bytes())
    assert page.locator(".fall").is_visible() and page.locator(".text").count() == 0
    assert "--inputs" in page.inner_text("#habits")


def test_a_pair_that_the_page_leaves_out_names_the_command(visit, demo, monkeypatch):
    monkeypatch.setattr(payload, "MOST_EXAMINED", 20)
    monkeypatch.setattr(payload, "MOST_WITH_TERMS", 20)
    page = visit(demo)
    choose(page, "letter-02.txt", "letter-03.txt")
    assert "samehand explain DIR letter-02.txt letter-03.txt" in page.inner_text("#habits")


def test_print_has_every_picture_and_group(visit, report):
    page = visit(report)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("figure:visible").count() == 4 and page.locator("details:not([open])").count() == 0
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator("figure:visible").count() == 1


def made_up(size, sparse):
    """Pairs of alike texts, with scores that no scorer had to compute."""
    texts = [f"{n} {text}" for n, text in enumerate(invented_texts([10], words=20)[0] * (size // 10))]
    corpus = from_texts([f"text {n}" for n in range(size)], texts)
    first, second = (np.arange(size - 1), np.arange(1, size)) if sparse else np.triu_indices(size, 1)
    scores = np.where(first // 2 == second // 2, 0.9, 0.1) * np.random.default_rng(0).uniform(
        0.9, 1, len(first)
    )
    evidence = Evidence(size, scores, "probability", pairs=np.stack([first, second]) if sparse else None)
    grouping = Grouping(np.arange(size) // 2)
    return Analysis(corpus, np.arange(size), evidence, grouping, Knowledge(), "fusion", {}, 0, {}, ())


def test_two_thousand_long_texts_stay_under_20_mb(visit):
    analysis = made_up(2000, sparse=False)
    assert sum(map(len, payload._excerpts(["<é猫" * 50_000] * 2000))) * 11 / 3 <= payload.MOST_TEXT_BYTES
    source = render_page(analysis)
    assert len(source) + payload.MOST_TEXT_BYTES + 12 * payload.MOST_SPANS < 20_000_000
    page = visit(source)
    assert page.locator("#first option").count() == 2000
    page.check("#zoom")
    assert page.locator(".heat .rows bdi").count() == 2000


def test_a_larger_collection_is_summarised(visit):
    source = render_page(made_up(20_000, sparse=True))
    assert len(source) < 1_000_000
    page = visit(source)
    assert "10,000 groups" in page.inner_text("#summary") and "too large" in page.inner_text("#pictures")
    show_every_picture(page)
