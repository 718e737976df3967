"""A result as figures, a table of scores and a graph, for other programs."""

import math
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from samehand.core.analysis import Analysis
from samehand.core.errors import SamehandError, name_some, suggest
from samehand.corpus import format_csv
from samehand.explain.explanation import explain
from samehand.explain.groups import Ties
from samehand.explain.labels import visible
from samehand.explain.overview import Overview
from samehand.pipeline import steps
from samehand.report.colouring import columns_of
from samehand.report.figures import draw_figures
from samehand.runtime.run import single_threaded_blas

FORMATS = ("svg", "png", "pdf")
LINKS_PER_TEXT = 5


def export_files(
    analysis: Analysis, formats: Sequence[str], column: str | None, pair: tuple[int, int] | None
) -> dict[str, bytes]:
    if unknown := [kind for kind in formats if kind not in FORMATS]:
        raise SamehandError(f"There is no format '{unknown[0]}'. Choose from {', '.join(FORMATS)}.")
    if column is not None and column not in (columns := columns_of(analysis)):
        has = (
            f"It has: {name_some(columns, 30)}."
            if columns
            else "Add some with 'samehand cluster --metadata'."
        )
        raise SamehandError(f"This result has no column '{column}'.{suggest(column, columns)} {has}")
    explanation = explain(steps.with_pair(analysis, *pair), *pair) if pair else None
    if explanation and not explanation.terms:
        raise SamehandError(
            f"{analysis.method} has no terms for this pair, so it has no waterfall. Leave out --pair."
        )
    with single_threaded_blas():
        overview = Overview(analysis)
        files = draw_figures(overview, list(dict.fromkeys(formats)), column, explanation)
    if analysis.evidence.pairs is None:
        files["scores.csv"] = score_table(analysis)
    return files | {"links.graphml": "".join(_graph(overview.ties)).encode()}


def score_table(analysis: Analysis) -> bytes:
    """A row and a column for each text, in input order. A pair without a score has an empty cell."""
    ids = analysis.corpus.ids
    table = np.full((len(ids), len(ids)), np.nan)
    texts = np.flatnonzero(analysis.rows >= 0)
    table[np.ix_(texts, texts)] = analysis.evidence.matrix(analysis.scores)[
        np.ix_(*[analysis.rows[texts]] * 2)
    ]
    rows = (
        [document, *(None if math.isnan(score) else score for score in row.tolist())]
        for document, row in zip(ids, table, strict=True)
    )
    return format_csv(["document", *map(str, ids)], rows)


def _graph(ties: Ties) -> Iterator[str]:
    """GraphML: every text, with its best links and its best link inside its group."""
    analysis = ties.analysis
    corpus = analysis.corpus
    keys = [
        ("label", "node", "label", "string"),
        ("group", "node", "group", "int"),
        ("author", "node", "known author", "string"),
        ("confidence", "node", "confidence", "double"),
        *((f"m{n}", "node", f"metadata: {name}", "string") for n, name in enumerate(corpus.metadata)),
        ("weight", "edge", "weight", "double"),
        ("inside", "edge", "same group", "boolean"),
        ("kind", "graph", "score kind", "string"),
    ]

    def data(**values: object) -> str:
        known = ((key, value) for key, value in values.items() if value is not None and value == value)
        return "".join(f'<data key="{key}">{escape(visible(value))}</data>' for key, value in known)

    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for key, owner, name, kind in keys:
        yield f'<key id="{key}" for="{owner}" attr.name={quoteattr(visible(name))} attr.type="{kind}"/>\n'
    yield f'<graph edgedefault="undirected">{data(kind=analysis.evidence.kind)}\n'
    for position, (group, confidence) in enumerate(
        zip(analysis.labels.tolist(), analysis.confidence.tolist(), strict=True)
    ):
        cells = {f"m{n}": column[position] or None for n, column in enumerate(corpus.metadata.values())}
        about = data(
            label=corpus.ids[position],
            group=group,
            author=analysis.names.get(group),
            confidence=confidence,
            **cells,
        )
        yield f'<node id="n{position}">{about}</node>\n'
    places = np.union1d(ties.strongest(LINKS_PER_TEXT), ties.best_inside[ties.best_inside >= 0])
    places = places[ties.scores[places] > 0]
    columns = (column[places].tolist() for column in (ties.first, ties.second, ties.scores, ties.inside))
    for first, second, score, inside in zip(*columns, strict=True):
        about = data(weight=score, inside=str(inside).lower())
        yield f'<edge source="n{first}" target="n{second}">{about}</edge>\n'
    yield "</graph>\n</graphml>\n"
