"""What the page's scripts need, as JSON values of bounded size. Texts are numbered as in the Overview."""

import base64
from typing import Any

import numpy as np

from samehand.core.arrays import Array, Ints
from samehand.core.evidence import condense
from samehand.explain.context import Context
from samehand.explain.dendrogram import mean_across
from samehand.explain.labels import group_title, visible
from samehand.explain.overview import Overview
from samehand.explain.pairs import FLAGS, examine, terms_of
from samehand.explain.places import Reading
from samehand.explain.prose import KIND_TITLES
from samehand.explain.verbal import SCALE
from samehand.features.measures import MEASURES
from samehand.report.colouring import categorise, columns_of

MOST_EXAMINED = 3000  # pairs with their habits
MOST_WITH_TERMS = 20_000  # pairs
MOST_SPANS = 300_000
MOST_TEXT_BYTES = 4_000_000
LONGEST_EXCERPT = 30_000  # characters
MOST_COLUMNS = 100
FULL_SCORE, NO_SCORE = 65_534, 65_535


def build_payload(overview: Overview, context: Context) -> dict[str, Any]:
    analysis, positions = overview.analysis, overview.positions.tolist()
    corpus, knowledge = analysis.corpus, analysis.knowledge
    groups = set(overview.labels.tolist()).intersection(overview.groups)
    answers = [(*pair, same) for same in (True, False) for pair in knowledge.pairs(same)]
    texts = _excerpts([corpus.texts[position] for position in positions]) if context.has_texts else None
    examined = _pairs_to_examine(overview)
    return {
        "method": analysis.method,
        "probabilities": analysis.evidence.kind == "probability",
        "isSample": overview.is_sample,
        "words": {"scale": SCALE, "flags": FLAGS, "kinds": KIND_TITLES},
        "ids": [str(corpus.ids[position]) for position in positions],
        "names": overview.names,
        "hashes": [corpus.hashes[position][:16] for position in positions],
        "groups": overview.labels.tolist(),
        "titles": {group: group_title(analysis, group) for group in sorted(groups)},
        "earlier": [
            [str(corpus.ids[a]), str(corpus.ids[b]), same] for a, b, same in answers[:MOST_WITH_TERMS]
        ],
        "scores": _encode(_quantised(condense(overview.scores))),
        "texts": texts,
        "lengths": [len(corpus.texts[position]) for position in positions],
        **_pictures(overview),
        **_terms(overview, examined),
        **(_habits(overview, context, examined, texts) if texts else {}),
    }


def _pictures(overview: Overview) -> dict[str, Any]:
    depths, ticks = overview.axis
    bootstrap = overview.bootstrap
    columns = list(columns_of(overview.analysis).items())[:MOST_COLUMNS]
    return {
        "shades": overview.shades,
        "groupCount": overview.group_count,
        "merges": overview.spans.tolist(),
        "heights": _rounded(mean_across(np.nan_to_num(overview.scores), overview.spans), 7),
        "depths": _rounded(depths),
        "ticks": ticks,
        "support": bootstrap and _rounded(bootstrap.support),
        "consensus": bootstrap
        and {
            "order": bootstrap.order.tolist(),
            "stems": _rounded(bootstrap.stems),
            "forks": _rounded(np.array(bootstrap.forks)),
        },
        "points": _rounded(overview.points),
        "columns": [
            {"name": visible(name), **categorise([cells[p] for p in overview.positions])._asdict()}
            for name, cells in columns
        ],
    }


def _pairs_to_examine(overview: Overview) -> Ints:
    """All, if they are few. Otherwise those that the page links to, then every text's best, second best..."""
    size = len(overview)
    named = [
        [overview.numbers[link.first], overview.numbers[link.second]]
        for profile in overview.profiles
        for link in (profile.weakest, profile.outsider, *profile.bridges)
        if link and link.first in overview.numbers and link.second in overview.numbers
    ]
    table = np.nan_to_num(overview.scores, nan=-1) - np.eye(size)
    nearest = np.argsort(-table, axis=1, kind="stable")[:, : min(size - 1, 2 * MOST_EXAMINED // size + 1)]
    ranked = np.stack(np.broadcast_arrays(np.arange(size), nearest.T), axis=-1).reshape(-1, 2)
    pairs = np.sort(np.vstack([ranked[:size], np.array(named, dtype=int).reshape(-1, 2), ranked[size:]]))
    first_seen = np.sort(np.unique(pairs @ (size, 1), return_index=True)[1])
    return pairs[first_seen[:MOST_EXAMINED]]


def _terms(overview: Overview, examined: Ints) -> dict[str, Any]:
    size = len(overview)
    first, second = np.triu_indices(size, 1) if size * (size - 1) // 2 <= MOST_WITH_TERMS else examined.T
    known = overview.places[first, second] >= 0
    first, second = first[known], second[known]
    if not (terms := terms_of(overview.analysis, overview.places[first, second])):
        return {}
    return {
        "terms": [vars(term) for term in terms.terms],
        "termPairs": _encode((first * size + second).astype("<u4")),
        "termValues": _encode(terms.values.T.astype("<f4")),
        "onTopic": _encode(terms.rest_on_topic().astype("u1")),
    }


def _habits(overview: Overview, context: Context, pairs: Ints, texts: list[str]) -> dict[str, Any]:
    """`habits` names each habit, `pairs` lists each pair's with their values, and `places` has their uses."""
    places = overview.places[tuple(pairs.T)]
    if terms := terms_of(overview.analysis, places.clip(0)):
        terms.values[:, places < 0] = 0
    habits: dict[tuple[str, int], tuple[int, str, str, str]] = {}
    uses: list[dict[int, Ints]] = [{} for _ in texts]
    records: dict[int, dict[str, Any]] = {}
    copied: set[int] = set()
    for (a, b), found in zip(pairs.tolist(), examine(context, overview.positions[pairs], terms), strict=True):
        record = records[a * len(texts) + b] = {"habits": []}
        for label, use in found.uses:
            if (key := (use.view.name, use.feature)) not in habits:
                habits[key] = len(habits), label, use.view.name, use.view.term.kind
            habit = habits[key][0]
            uses[a][habit], uses[b][habit] = use.first, use.second
            record["habits"] += [habit, round(use.value, 3)]
        if len(found.copied[0]):
            habit = len(habits)
            habits["", habit] = habit, "in both texts, word for word", "", "copied"
            uses[a][habit], uses[b][habit] = found.copied
            copied.add(habit)
            record["habits"][:0] = habit, 0
            record["isCopy"] = bool(found.is_copy)
    return {
        "pairs": records,
        "habits": [habit[1:] for habit in habits.values()],
        "places": _places(context.reading, context.numbers(overview.positions).tolist(), uses, texts, copied),
        **(_measures(context, overview.positions) if terms else {}),
    }


def _places(
    reading: Reading, numbers: list[int], uses: list[dict[int, Ints]], texts: list[str], placed: set[int]
) -> list[dict[int, list[int]]]:
    """For each text and habit: the number of uses, then the starts and lengths of those that fit the page.

    The spans of the `placed` habits are in the whole texts already; the others' are in the reading.
    """
    counts = np.array([len(spans) for of_text in uses for spans in of_text.values()])
    most = LONGEST_EXCERPT
    while most > 1 and np.minimum(counts, most).sum() > MOST_SPANS:
        most //= 2

    def flat(number: int, habit: int, spans: Ints, shown: int) -> list[int]:
        inside = (spans[:most] if habit in placed else reading.within(number, spans[:most])).tolist()
        return [len(spans), *(n for start, stop in inside if start < shown for n in (start, stop - start))]

    return [
        {habit: flat(number, habit, spans, len(text)) for habit, spans in of_text.items() if len(spans)}
        for number, of_text, text in zip(numbers, uses, texts, strict=True)
    ]


def _measures(context: Context, positions: Ints) -> dict[str, Any]:
    (plain, z_scores), numbers = context.measures, context.numbers(positions)
    return {
        "measures": list(zip(MEASURES, context.units, _rounded(plain.mean(axis=0), 2), strict=True)),
        "measureValues": _rounded(plain[numbers], 2),
        "measureScores": _rounded(z_scores[numbers], 1),
    }


def _excerpts(texts: list[str]) -> list[str]:
    """The texts, cut to the longest length at which they fit."""
    longest = LONGEST_EXCERPT
    while sum(_stored_size(text[:longest]) for text in texts) > MOST_TEXT_BYTES:
        longest = longest * 3 // 4
    return [text[:longest] for text in texts]


def _stored_size(text: str) -> int:
    return len(text.encode()) + 5 * sum(map(text.count, '<"\\\n'))


def _quantised(scores: Array) -> Array:
    """Only 0 and 1 themselves, which are the user's answers, get the codes at the ends."""
    codes = np.where(
        (scores > 0) & (scores < 1), np.clip(scores * FULL_SCORE, 1, FULL_SCORE - 1), scores * FULL_SCORE
    )
    return np.nan_to_num(codes.round(), nan=NO_SCORE).astype("<u2")


def _encode(array: Array) -> str:
    return base64.b64encode(np.ascontiguousarray(array).tobytes()).decode()


def _rounded(array: Array, digits: int = 4) -> list[Any]:
    return array.astype(float).round(digits).tolist()
