"""The questions that users bring. Each trial draws a case, asks samehand, and marks the answer."""

import math
from collections import Counter
from itertools import combinations
from statistics import fmean, mode

import numpy as np
from cases import REFERENCE_AUTHORS, Case
from corpora import TooSmall, labelled
from measures import SURE, Figures, f_score, misplaced
from peer_delta import cosine_delta, nearest_is_right, ward_groups

import samehand

NOBODY = "none of these"
QUOTATION, LONG_WORK = 600, 40_000  # characters
STRONG_RATIO = 10
STEP = 100  # characters between the places at which a rolling attribution is marked


def attribution(case: Case) -> Figures:
    """Who wrote this, of 1 to 8 candidates with 3 or 8 signed texts each? In half the cases, none of them."""
    candidates = case.rng.choice((1, 2, 4, 8))
    by_candidate = case.rng.random() < 0.5
    each = case.rng.choice((3, 8))
    *signed, [by_outsider] = case.draw([each + 1, *[each] * (candidates - 1), 1], REFERENCE_AUTHORS)
    by_first = signed[0].pop()
    numbers, texts = labelled(signed)
    known = {place: _name(number) for place, number in enumerate(numbers)}
    result = case.cluster([*texts, by_first if by_candidate else by_outsider], known=known)

    chances = {name: chance or 0.0 for name, chance in result.attribution[len(texts)].items()}
    ranking, author = list(chances), _name(0) if by_candidate else NOBODY
    named = [name for name in ranking if name != NOBODY]
    figures = {
        "first choice right": ranking[0] == author,
        f"first choice right, {'several' if candidates > 1 else 'one candidate'}": ranking[0] == author,
        "stated for it": chances[ranking[0]],
    }
    if by_candidate:
        figures["true author named at 0.9"] = chances.get(author, 0) >= SURE
        if candidates > 1:
            figures["true author leads the candidates"] = named[:1] == [author]
    else:
        figures["outsider named at 0.9"] = any(chances[name] >= SURE for name in named)
    return figures


def portfolio(case: Case) -> Figures:
    """Are these 5 to 8 texts one person's? In half the cases, an outsider's text is added."""
    own, foreign = case.draw([case.rng.randint(5, 8), 1], REFERENCE_AUTHORS)
    with_outsider = case.rng.random() < 0.5
    result = case.cluster(own + foreign if with_outsider else own)
    apart = result.labels != mode(result.labels[: len(own)])
    figures = {"own texts set apart": apart[: len(own)].mean()}
    if with_outsider:
        *fits, outsiders = (fmean(result.score(a, b) for b in result.ids if b != a) for a in result.ids)
        figures["outsider fits worst"] = outsiders < min(fits)
        figures["outsider set apart"] = apart[-1]
    return figures


def prompt(case: Case) -> Figures:
    """From 6 to 30 strangers on one subject."""
    subject = case.choose([subject for subject in case.subjects if len(subject) >= 6])
    texts = case.at_most(case.rng.choice((6, 12, 30)), list(subject.values()))
    result = case.cluster([case.excerpt(text) for text in texts])
    [(_, _, highest)] = result.links(top=1)
    return {"misplaced": misplaced(np.arange(len(texts)), result.labels), "a link at 0.9": highest >= SURE}


def crossed(case: Case) -> Figures:
    """From 4 to 8 people, each on the same two subjects."""
    popular = [subject for subject in case.subjects if len(subject) >= 4]
    one, other = case.choose([(a, b) for a, b in combinations(popular, 2) if len(a.keys() & b) >= 4])
    people = case.at_most(case.rng.randint(4, 8), sorted(one.keys() & other))
    truth, texts = labelled([[case.excerpt(one[name]), case.excerpt(other[name])] for name in people])
    result = case.cluster(texts)
    outranked = [
        result.score(2 * a + subject, 2 * b + subject) >= result.score(2 * a, 2 * a + 1)
        for a, b in np.ndindex(len(people), len(people))
        for subject in (0, 1)
        if a != b
    ]
    return {
        "F": f_score(truth, result.labels),
        "misplaced": misplaced(truth, result.labels),
        "subject outranks author": fmean(outranked),
    }


def disturbed(case: Case) -> Figures:
    """Six authors of 3 texts, and 3 strangers. Then a shared quotation, 8 copies, or one more text."""
    *authors, [quoted], newcomer = case.draw([3] * 6 + [1] * 5)
    truth, texts = labelled(authors)
    quotation, copies = case.excerpt(quoted, QUOTATION), case.rng.choices(texts, k=8)
    quoting = texts[:-3] + [_insert(quotation, text) for text in texts[-3:]]
    plain, with_quotation, with_copies, with_newcomer = (
        case.cluster(variant).labels[: len(texts)]
        for variant in (texts, quoting, texts + copies, texts + newcomer)
    )
    return {
        "F": f_score(truth, plain),
        "strangers linked": len(set(plain[-3:])) < 3,
        "strangers linked, quoting": len(set(with_quotation[-3:])) < 3,
        "same groups with copies": f_score(plain, with_copies),
        "same groups with one more": f_score(plain, with_newcomer),
    }


def accounts(case: Case) -> Figures:
    """Forty people's accounts of three texts. In half the cases, five of the people keep two."""
    doubles = case.rng.choice((0, 5))
    people, texts = labelled(case.draw([6] * doubles + [3] * (40 - doubles)))
    names = [f"u{place // 3:02}" for place in range(len(texts))]
    result = case.cluster(texts, group_by=names)
    owners = [people[names.index(str(name))] for name in result.ids]
    figures = {f"misplaced, {doubles} doubles": misplaced(owners, result.labels)}
    if doubles:
        reunited = list(Counter(zip(owners, result.labels, strict=True)).values()).count(2)
        figures["doubles found"] = reunited / doubles
    return figures


def compare(case: Case) -> Figures:
    """One text against three, with 20 reference authors: the same writer, a stranger, or one who quotes."""
    known, [questioned], [quoted] = case.draw([4, 1, 1], reference_authors=20)
    by_known = known.pop()
    kind = case.rng.choice(("same", "different", "quoting"))
    if kind == "same":
        questioned = by_known
    elif kind == "quoting":
        quotation = case.excerpt(quoted, QUOTATION)
        questioned, known[0] = _insert(quotation, questioned), _insert(quotation, known[0])
    reference = {f"r{number}": texts for number, texts in enumerate(case.reference)}
    answer = samehand.compare([questioned], known, reference, model=case.model)
    ratio = answer.likelihood_ratio
    if kind == "same":
        return {"cost, same": math.log2(1 + 1 / ratio), "stated Cllr": answer.cllr}
    if kind == "quoting":
        return {"ratio over 10, quoting strangers": ratio > STRONG_RATIO}
    return {
        "cost, different": math.log2(1 + ratio),
        "stated Cllr": answer.cllr,
        "ratio over 10, strangers": ratio > STRONG_RATIO,
    }


def works(case: Case) -> Figures:
    """From 2 to 4 long works, uncut, by each of 3 to 12 authors. Cosine Delta answers too."""
    shelves = ([text for text in texts if len(text) >= LONG_WORK] for texts in case.authors)
    able = [shelf for shelf in shelves if len(shelf) > 1]
    if len(able) < 3:
        raise TooSmall
    authors = case.at_most(case.rng.randint(3, 12), able)
    truth, texts = labelled([case.at_most(4, shelf) for shelf in authors])
    result, delta = case.cluster(texts), cosine_delta(texts)
    return {
        "F": f_score(truth, result.labels),
        "F, told the count": f_score(truth, case.cluster(texts, authors=len(authors)).labels),
        "F, told the count: Delta": f_score(truth, ward_groups(delta, len(authors))),
        "nearest is right": nearest_is_right(truth, -result.matrix()),
        "nearest is right: Delta": nearest_is_right(truth, delta),
    }


def rolling(case: Case) -> Figures:
    """A guest's stretch in a host's long text. Each of four candidates has two other long works."""
    case.length = LONG_WORK
    candidates = case.draw([3, 3, 2, 2])
    by_host, by_guest = candidates[0].pop(), candidates[1].pop()
    share = case.rng.uniform(0.3, 0.7)
    stretch = case.excerpt(by_guest, case.rng.choice((8000, 16000)))
    text, start = _insert(stretch, by_host, share), _space_after(by_host, share)
    known = {_name(number): texts for number, texts in enumerate(candidates)}

    said = np.full(len(text), None)
    for span in samehand.rolling(text, known, model=case.model).spans:
        said[span.start : span.end] = span.author
    said = said[::STEP][: len(text) // STEP]
    guests = slice(start // STEP, (start + len(stretch)) // STEP)
    return {
        "guest's stretch right": np.mean(said[guests] == _name(1)),
        "host's stretches right": np.mean(np.delete(said, guests) == _name(0)),
    }


def _name(author: int) -> str:
    return f"author {author}"


def _space_after(text: str, share: float) -> int:
    return text.find(" ", int(len(text) * share))


def _insert(passage: str, text: str, share: float = 0.5) -> str:
    place = _space_after(text, share)
    return text[:place] + " " + passage + text[place:]


CLUSTERING = (attribution, portfolio, prompt, crossed, disturbed, accounts, works)
TRIALS = {trial.__name__: trial for trial in (*CLUSTERING, compare, rolling)}
# Which trials each of the runner's options means something to.
TAKEN_BY = {"reference": (attribution, portfolio), "expect": CLUSTERING, "method": CLUSTERING}
