"""Which questions a result answers, and the answers as JSON values and tables."""

from typing import Any, Literal

from samehand.core.analysis import Analysis
from samehand.core.knowledge import Expectation
from samehand.corpus import format_csv
from samehand.questions import changes
from samehand.questions.attribution import attribute
from samehand.questions.closest import closest_pairs
from samehand.questions.fit import Fit, Signature, check_class, rank_portfolio
from samehand.questions.works import work_verdicts

Question = Literal["attribution", "class", "portfolio", "pairs"]
TABLES = {
    "attribution": "authors.csv",
    "class": "signatures.csv",
    "portfolio": "fit.csv",
    "pairs": "pairs.csv",
}


def questions(known: bool, accounts: bool, expect: Expectation | None) -> list[Question]:
    """What the user's options ask, beyond the groups."""
    asked: dict[Question, bool] = {
        "attribution": known,
        "class": known,
        "portfolio": expect == "one",
        "pairs": accounts or expect == "strangers",
    }
    return [question for question, is_asked in asked.items() if is_asked]


def asked_of(analysis: Analysis) -> list[Question]:
    knowledge = analysis.knowledge
    return questions(bool(knowledge.known), bool(knowledge.accounts), knowledge.expect)


def summary(analysis: Analysis) -> dict[str, Any]:
    """JSON values for result.json."""
    asked, ids = asked_of(analysis), analysis.corpus.ids
    found: dict[str, Any] = {}
    if "attribution" in asked:
        found["names"] = [analysis.names.get(label) for label in range(len(analysis.groups))]
        found["attribution"] = {str(ids[position]): names for position, names in attribute(analysis).items()}
        found["misfits"] = [ids[position] for position in analysis.misfits]
    if "class" in asked and (check := check_class(analysis)):
        found["class_check"] = check._asdict() | {"signatures": [one._asdict() for one in check.signatures]}
    if verdicts := work_verdicts(analysis):
        found["works"] = [verdict._asdict() for verdict in verdicts]
    if "portfolio" in asked:
        found["fit"] = [fit._asdict() for fit in rank_portfolio(analysis)]
    if "pairs" in asked:
        closest = closest_pairs(analysis)
        found["closest_pairs"] = closest._asdict() | {"pairs": [pair._asdict() for pair in closest.pairs]}
    return found | changes.summary(analysis)


def file_names(known: bool, accounts: bool, expect: Expectation | None) -> list[str]:
    """What `files` may give."""
    return [TABLES[question] for question in questions(known, accounts, expect)] + ["accounts.csv"] * accounts


def files(analysis: Analysis) -> dict[str, bytes]:
    """Tables for the result's folder, by name."""
    asked, ids, tables = asked_of(analysis), analysis.corpus.ids, {}
    if "attribution" in asked:
        rows = (
            (ids[at], *candidate) for at, names in attribute(analysis).items() for candidate in names.items()
        )
        tables[TABLES["attribution"]] = format_csv(["document", "author", "probability"], rows)
    if "class" in asked and (check := check_class(analysis)):
        tables[TABLES["class"]] = format_csv(Signature._fields, map(_cells, check.signatures))
    if "portfolio" in asked:
        tables[TABLES["portfolio"]] = format_csv(Fit._fields, map(_cells, rank_portfolio(analysis)))
    if "pairs" in asked:
        header = ["first", "second", "score", "linked", "by_chance", "first_texts", "second_texts"]
        pairs = (_cells((*pair[:-1], *pair.texts)) for pair in closest_pairs(analysis).pairs)
        tables[TABLES["pairs"]] = format_csv(header, pairs)
    if verdicts := work_verdicts(analysis):
        first = ((*one[:3], *next(iter(one.attribution.items()), ("", None))) for one in verdicts)
        lines = (_cells((work, parts[0], len(parts), *rest)) for work, parts, *rest in first)
        tables["works.csv"] = format_csv(
            ["work", "first_part", "parts", "cluster", "author", "probability"], lines
        )
    if accounts := analysis.knowledge.accounts:
        titles = [analysis.titles[label] for label in analysis.labels]
        pooled = ((document, ids[at], titles[at]) for document, at in accounts.items())
        tables["accounts.csv"] = format_csv(["document", "account", "cluster"], pooled)
    return tables | changes.files(analysis)


def _cells(row: tuple) -> list:
    return [
        ("no", "yes")[cell] if isinstance(cell, bool) else round(cell, 4) if isinstance(cell, float) else cell
        for cell in row
    ]
