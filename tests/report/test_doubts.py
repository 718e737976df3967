"""The pages of a class, a portfolio and accounts. The scores are set here, so no fit plays a part."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from invented import invented_texts
from report import recount
from report.pages import fits, go, open_pair

import samehand
from samehand.cli.summary import print_summary
from samehand.core.grouping import Grouping
from samehand.core.notices import without_flags
from samehand.explain.explaining import explain
from samehand.explain.wording.leads import leads

TEXTS = invented_texts([4] * 3, words=300)[0]
ODD = "; the ".join(re.findall(r"\w+ \w+ \w+", TEXTS[11]))
JARGON = re.compile(r"prior|log-odds|\bviews?\b|--[a-z]")


def table(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.fixture(scope="module")
def flagging(tmp_path_factory):
    """A class in which the given texts are flagged. Text 3 has habits of its own."""
    rows = (
        {"id": f"{'attempt_' * 9}{n}", "text": ODD if n == 3 else text, "student": "ABC"[n // 4]}
        | {"assignment": f"Essay {n % 4}", "date": f"2026-03-{n + 10}", "created by": f"user{n}"}
        for n, text in enumerate(TEXTS)
    )
    analysis = samehand.cluster(
        table(tmp_path_factory.mktemp("class") / "in.jsonl", rows), known="student"
    )._analysis

    def flagging(*odd):
        genuine = np.where(np.isin(analysis.scored, odd), [[0.2], [0.02]], [[0.99], [0.5]])
        return replace(analysis, grouping=replace(analysis.grouping, genuine=genuine), misfits=odd)

    return flagging


def test_the_headline_says_when_chance_could_flag_as_many(flagging):
    """Twelve honest texts have a flag in 30% of classes, and three in under 1%."""
    [one], [three] = leads(flagging(3)), leads(flagging(3, 4, 8))
    assert one.headline.endswith("A (Essay 3). Chance alone could flag as many.") and "30%" in one.notes[0]
    assert "Chance" not in three.headline


def test_the_habits_that_differ_can_be_counted_again(flagging):
    analysis = flagging(3)
    texts = dict(zip(analysis.corpus.ids, analysis.corpus.texts, strict=True))
    doubt = explain(analysis, 3).doubt
    assert doubt.usual == analysis.corpus.ids[:3]
    habits = [one for one in doubt.departures if one.quotations]
    assert any("semicolon" in one.label for one in habits) and any(one.rate < one.usual for one in habits)
    for one in habits:
        sides = [analysis.corpus.texts[3]], [texts[name] for name in doubt.usual]
        assert [one.rate, one.usual] == pytest.approx([recount.per_thousand(one.label, own) for own in sides])
        for quoted, rate in zip(one.quotations, (one.rate, one.usual), strict=True):
            assert (
                "".join(quoted.example).strip("…").replace("¶", "\n") in texts[quoted.source]
                if rate
                else not quoted
            )


def test_a_flagged_text_has_one_printed_page(flagging, visit):
    analysis = flagging(3)
    page = visit(analysis, width=360)
    assert fits(page) and "attempt" not in page.inner_text(".cards")
    page.locator("#summary").get_by_text("Why").click()
    shown = page.inner_text("#doubt")
    for words in (
        "unlikely (20%)",
        "2% stand out",
        "semicolon",
        "2026-03-13",
        "user3",
        "Innocent",
        "do next",
    ):
        assert words in shown
    assert fits(page) and not JARGON.search(page.inner_text("#view"))
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1
    open_pair(page, analysis.corpus.ids[3], analysis.corpus.ids[0])
    assert "is unlike" in page.inner_text("#view .notice") and "100%" not in page.inner_text("#view")


def test_a_portfolio_shows_habits_after_its_warnings(visit, capsys):
    analysis = samehand.cluster([*TEXTS[:4], ODD], expect="one")._analysis
    odd = analysis.scored == 4
    scores = np.where(np.logical_or(*(odd[rows] for rows in analysis.evidence.pair_indices())), 0.1, 0.9)
    analysis = replace(
        analysis, grouping=Grouping(odd.astype(int), scores, warnings=("Mind this. Add --that.",))
    )
    page = visit(analysis)
    first = page.inner_text("#summary")
    assert first.index("Mind this.") < first.index("does not fit") and not JARGON.search(
        first + page.inner_text("#count")
    )
    page.locator("#summary").get_by_label("Why: 4").click()
    assert "semicolon" in page.inner_text("#doubt") and "expect 10%" in page.inner_text("#doubt")
    print_summary(analysis, None)
    printed = capsys.readouterr()
    assert "Add --that" in printed.err and not JARGON.search(printed.out)


def test_a_name_with_dashes_is_not_taken_for_a_flag():
    assert without_flags("Odd. See a--b. Give --split. Or not.") == "Odd. See a--b. Or not."


def test_every_and_more_leads_on(visit):
    texts = invented_texts([12, 2], words=60)[0]
    page = visit(samehand.cluster(texts, known=dict.fromkeys(range(10), "A"), must_link=[(0, 10), (0, 11)]))
    assert {"10", "11"} <= set(page.locator(".card .chips").first.locator("a").all_inner_texts())
    page.locator(".card .more a").first.click()
    assert page.locator(".members tbody tr").count() >= 12


def test_a_quotation_names_its_post_and_date_also_after_saving_and_adding(visit, tmp_path):
    rows = [
        {
            "id": f"p{n}",
            "text": f"😀 {text}",
            "user": "x" * 70 + "aabbcc"[n // 2],
            "created_at": f"2026-03-{n + 10}",
        }
        for n, text in enumerate(TEXTS)
    ]
    samehand.cluster(table(tmp_path / "old.jsonl", rows[::2]), group_by="user").save(tmp_path / "out")
    result = samehand.load(tmp_path / "out").add(table(tmp_path / "new.jsonl", rows[1::2]), group_by="user")
    posts = {f"post {row['id']}, {row['created_at']}": " ".join(row["text"].split()) for row in rows}
    page = visit(result, width=360)
    assert fits(page)
    open_pair(page, *result.ids[:2])
    page.locator("#habits li button").first.click()
    quoted = page.locator(".context .example").evaluate_all(
        "all => all.map(one => [one.dataset.post, one.textContent])"
    )
    assert quoted and all(" ".join(words.strip("…").split()) in posts[post] for post, words in quoted)
    assert page.locator(".text .post").count() == 8 and fits(page)
    traits = [
        one for one in result.refine(must_link=[result.ids[:2]]).explain(result.ids[0]).traits if one.example
    ]
    assert traits and all(one.example[1] in posts[one.post] for one in traits)
    go(page, search=f'"{TEXTS[5][40:90]}"')
    assert page.get_attribute(".found .example", "data-post") == "post p5, 2026-03-15"
    result.save(tmp_path / "bare", excerpts=False)
    assert "2026-03" not in (tmp_path / "bare" / "result.json").read_text()


@pytest.mark.parametrize(("score", "is_linked"), [(0.54, False), (0.8, True)])
def test_an_uncertain_pair_is_not_called_linked(score, is_linked):
    analysis = samehand.cluster(TEXTS[:3], group_by=["a", "b", "c"])._analysis
    [lead] = leads(replace(analysis, grouping=Grouping(np.array([0, 0, 1]), np.array([score, 0.1, 0.1]))))
    assert ("linked" in lead.rows[0]) == ("may be one person" in lead.headline) == is_linked
