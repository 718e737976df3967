"""The answer to each of the user's questions, as words and a short table for the terminal and the page."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from samehand.core.analysis import Analysis
from samehand.core.corpus import FILE_PROPERTIES, DocumentId, part_name
from samehand.core.errors import counted
from samehand.core.knowledge import NOBODY
from samehand.diagnostics.signatures import FALSE_ALARMS, UNLIKE
from samehand.explain.pairs import passages
from samehand.explain.wording.labels import as_handed_in
from samehand.explain.wording.verbal import MOST_NAMED, all_or_one, in_words, percent, unit
from samehand.questions.attribution import Candidates, attribute
from samehand.questions.closest import closest_pairs
from samehand.questions.findings import TABLES, Question, asked_of
from samehand.questions.fit import check_class, rank_portfolio
from samehand.questions.works import work_verdicts

MOST_ROWS = 100  # that are shown at once
UNFLAGGED_ROWS = 3  # shown after the leads, so that one can see how far those stand out
RUNNERS_UP = 3
BY_LUCK = 0.05  # so many flags are put down to chance, if honest classes have them this often
FILE_NOTE = "What a file says of its own making is not evidence: a template or a shared computer changes it."


class Lead(NamedTuple):
    question: Question
    headline: str
    notes: list[str]
    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]  # each starts with a text's id, or with two
    shown: int = MOST_ROWS  # the rows after so many are a step away

    @property
    def table(self) -> str:
        """The file that holds them all."""
        return TABLES[self.question]


def leads(analysis: Analysis) -> list[Lead]:
    """The first is the one to lead with. Empty where the user asked only for groups."""
    ways = {"attribution": _attribution, "class": _class, "portfolio": _portfolio, "pairs": _pairs}
    return [lead for question in asked_of(analysis) if (lead := ways[question](analysis))]


def cautions(analysis: Analysis) -> list[str]:
    """The warnings to read before the answer. Where signatures are the question, misfits are the answer."""
    is_class = len(analysis.knowledge.known) >= (analysis.rows >= 0).sum()
    return [warning for warning in analysis.warnings if not (is_class and warning.startswith(UNLIKE))]


def _attribution(analysis: Analysis) -> Lead | None:
    if not (found := attribute(analysis)):
        return None
    ids, closed = analysis.corpus.ids, analysis.knowledge.closed
    noun, columns, what = unit(analysis), [unit(analysis)], {at: [str(ids[at])] for at in found}
    verdicts = work_verdicts(analysis)
    if works := [one for one in verdicts if one.attribution]:
        hands = Counter(one.work for one in verdicts)
        firsts_of = {analysis.corpus.position(one.parts[0]): one for one in works}
        found = {position: one.attribution for position, one in firsts_of.items()}
        what = {
            at: [str(ids[at]), one.work, _name_parts(one.parts, one.work) if hands[one.work] > 1 else "whole"]
            for at, one in firsts_of.items()
        }
        noun = "work" if len({one.work for one in works}) == len(works) else "section"
        columns = ["first part", "work", "which parts"]
    if len(found) == 1:
        [(position, chances)] = found.items()
        name, chance = next(iter(chances.items()))
        writer = "someone who is not a known author" if name == NOBODY else name
        how_sure = "" if chance is None else f": {in_words(chance)}"
        headline = f"{what[position][bool(works)]} points to {writer}{how_sure}."
    else:
        firsts = Counter(next(iter(chances)) for chances in found.values())
        nobody = firsts.pop(NOBODY, 0)
        shares = [f"{name} ({count:,})" for name, count in firsts.most_common(MOST_NAMED)]
        if rest := [count for _, count in firsts.most_common()[MOST_NAMED:]]:
            shares.append(f"{counted(len(rest), 'other author')} ({sum(rest):,})")
        shares += [f"none of the known authors ({nobody:,})"] * bool(nobody)
        headline = f"The {len(found):,} unsigned {noun}s point to {', '.join(shares)}."
    notes = [
        "You said that it must be one of the known authors. If it is not, these figures mislead."
    ] * closed + ["The parts of a work share one verdict, unless they plainly differ."] * bool(works)
    rows = [(*what[position], _candidates(chances, closed)) for position, chances in found.items()]
    return Lead("attribution", headline, notes, (*columns, "likely authors"), rows)


def _name_parts(parts: Sequence[DocumentId], work: str) -> str:
    """As in "#1 to #3, #5", where they are numbered."""
    names = [part_name(part, work) for part in parts]
    if not all(re.fullmatch(r"#\d+", name) for name in names):
        return ", ".join(names)
    runs = (
        [name for _, name in run]
        for _, run in groupby(enumerate(names), lambda one: int(one[1][1:]) - one[0])
    )
    return ", ".join(run[0] + f" to {run[-1]}" * (len(run) > 1) for run in runs)


def _candidates(chances: Candidates, closed: bool) -> str:
    if None in chances.values():
        return next(iter(chances))
    return ", ".join(
        f"{name} {percent(chance or 0)}"
        for rank, (name, chance) in enumerate(chances.items())
        if (not closed if name == NOBODY else rank == 0 or (rank < RUNNERS_UP and (chance or 0) >= 0.01))
    )


def _class(analysis: Analysis) -> Lead | None:
    if not (check := check_class(analysis)):
        return None
    flagged, checked = check.flagged, counted(len(check.signatures), f"signed {unit(analysis)}")
    if flagged:
        verb = "does not fit its author's" if len(flagged) == 1 else "do not fit their authors'"
        names = [as_handed_in(analysis.corpus, analysis.corpus.position(one.document)) for one in flagged]
        headline = f"{len(flagged):,} of {checked} {verb} other work{_named(names)}."
        if _at_least(len(flagged), check.by_chance) > BY_LUCK:
            headline += " Chance alone could flag as many."
        notes = [
            _honest_flags(check.by_chance),
            "A new genre, or help, can make a text unlike its author's others too.",
        ]
    else:
        headline, notes = f"None of {checked} stands out from its author's other work.", []
    if check.differing:
        notes.append(
            f"These authors have only two texts, and the two differ: {', '.join(check.differing)}. "
            "Nothing shows which is the odd one."
        )
    if check.unchecked:
        notes.append(f"Not checked, for want of other work to compare: {counted(check.unchecked, 'text')}.")
    columns = {
        "signed": [one.author for one in flagged],
        # A result from an earlier release has its fit on a scale of its own.
        "by its signer": ["" if one.unusual is None else in_words(one.fit) for one in flagged],
        "honest work this odd": [
            "" if one.unusual is None else percent(max(one.unusual, 1e-9)) for one in flagged
        ],
        "resembles": [one.resembles or "" for one in flagged],
    }
    noted = _file_properties(analysis, [one.document for one in flagged])
    notes += [FILE_NOTE] * bool(noted)
    columns = {title: cells for title, cells in (columns | noted).items() if any(cells)}
    rows = list(zip((str(one.document) for one in flagged), *columns.values(), strict=True))
    return Lead("class", headline, notes, (unit(analysis), *columns), rows)


def _named(names: Sequence[object]) -> str:
    """Too many for a headline are left to its table."""
    return f": {all_or_one(names)}" if len(names) <= MOST_NAMED else ""


def _at_least(count: int, expected: float) -> float:
    """The chance of so many rare events, by Poisson's distribution."""
    from scipy.special import gammainc

    return float(gammainc(count, expected))


def _honest_flags(expected: float) -> str:
    rate = f"Up to {100 * FALSE_ALARMS:.0f} honest texts in 100 are flagged"
    if expected < 2:
        return f"{rate}, so {percent(-math.expm1(-expected))} of honest classes of this size have a flag."
    return f"{rate}, so an honest class of this size has about {expected:,.0f} flags."


def _file_properties(analysis: Analysis, documents: Sequence[DocumentId]) -> dict[str, list[str]]:
    corpus = analysis.corpus
    columns = {name: corpus.metadata[name] for name in FILE_PROPERTIES if name in corpus.metadata}
    shown = {name: [cells[corpus.position(one)] for one in documents] for name, cells in columns.items()}
    return {name: cells for name, cells in shown.items() if any(cells)}


def _portfolio(analysis: Analysis) -> Lead | None:
    if not (fits := rank_portfolio(analysis)):
        return None
    names = [as_handed_in(analysis.corpus, analysis.corpus.position(fit.document)) for fit in fits]
    apart = [name for name, fit in zip(names, fits, strict=True) if fit.set_apart]
    texts = counted(len(fits), unit(analysis))
    if not apart:
        headline = f"All {texts} could be one person's. {names[0]} fits least well."
    elif 2 * len(apart) >= len(fits):
        headline = f"These {texts} do not look like one person's. {names[0]} fits least well."
    else:
        verb = "does" if len(apart) == 1 else "do"
        headline = f"{len(apart):,} of {texts} {verb} not fit the rest{_named(apart)}."
    notes = ["One text always fits worst, also when one person wrote them all."]
    if not analysis.reference_size:
        notes.append("Texts of the same kind by other people, as a reference, would make this check sharper.")
    noted = _file_properties(analysis, [fit.document for fit in fits]) if apart else {}
    notes += [FILE_NOTE] * bool(noted)
    rows = [
        (str(fit.document), show_score(analysis, fit.fit), "set apart" * fit.set_apart, *cells)
        for fit, *cells in zip(fits, *noted.values(), strict=True)
    ]
    title = "one author" if analysis.evidence.kind == "probability" else "likeness"
    header = (unit(analysis), f"{title} with another, on average", "", *noted)
    shown = min(MOST_ROWS, len(apart) + 2 * UNFLAGGED_ROWS)
    return Lead("portfolio", headline, notes, header, rows, shown)


def _pairs(analysis: Analysis) -> Lead | None:
    closest = closest_pairs(analysis)
    copies = [" and ".join(map(str, same)) for same in passages.summary(analysis)["copies"]]
    copied = f"Some are copies of each other, whoever wrote them{_named(copies)}. " if copies else ""
    if not closest.pairs:
        return Lead("pairs", copied.strip(), [], (), []) if copies else None
    linked, accounts = closest.linked, bool(analysis.knowledge.accounts)
    among = f"{counted(closest.compared, 'pair')} of {unit(analysis)}s"
    claim = "one person" if accounts else "by one person"
    if linked:
        named = f": {linked[0].first} and {linked[0].second}" * (len(linked) == 1)
        headline = f"{copied}Of {among}, {len(linked):,} may be {claim}{named}."
    else:
        headline = f"{copied}Of {among}, none stands out as {claim}."
    has_luck = closest.pairs[0].by_chance is not None
    note = (
        "“By luck” is the chance that, among as many strangers, some two would come this close."
        if has_luck
        else "There are too few pairs to say how close strangers come by luck."
    )
    rows = [
        (
            str(pair.first),
            str(pair.second),
            show_score(analysis, pair.score),
            *([] if pair.by_chance is None else [percent(min(-math.expm1(-pair.by_chance), 0.999))]),
            *[f"{pair.texts[0]:,} and {pair.texts[1]:,}"] * accounts,
            "linked" * pair.linked,
        )
        for pair in closest.pairs
    ]
    title = "one person" if analysis.evidence.kind == "probability" else "score"
    header = (unit(analysis), "and", title, *["by luck"] * has_luck, *["posts"] * accounts, "")
    return Lead("pairs", headline, [note], header, rows, min(MOST_ROWS, len(linked) + UNFLAGGED_ROWS))


def show_score(analysis: Analysis, score: float) -> str:
    return in_words(score) if analysis.evidence.kind == "probability" else f"{score:.3f}"
