"""Helpers for the tests that drive report.html."""

from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
from invented import invented_texts

from samehand.core.analysis import Analysis
from samehand.core.evidence import Evidence
from samehand.core.grouping import Grouping
from samehand.core.knowledge import Knowledge
from samehand.corpus import from_texts

A, B, OTHER = "letter-06.txt", "letter-16.txt", "letter-08.txt"


def address_of(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).fragment, keep_blank_values=True))


def go(page, **address):
    """As if the address were pasted into an open page."""
    page.goto(f"{page.url.partition('#')[0]}#{urlencode(address)}")


def open_pair(page, a, b):
    go(page, **{"pair": a, "and": b})


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def show_every_picture(page):
    for button in page.get_by_role("tab").all():
        button.dispatch_event("click")
        assert page.locator(".figure:visible .drawing svg").count()
        assert "NaN" not in page.locator(".figure:visible").inner_html() and fits(page)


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
