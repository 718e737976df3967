"""From evidence and knowledge to groups, and the doubts about them. No text is scored here."""

from dataclasses import replace

import numpy as np

from samehand.core.analysis import ONE_HAND, Analysis
from samehand.core.arrays import renumber
from samehand.core.constraints import Constraints
from samehand.core.errors import SamehandError
from samehand.core.grouping import Grouping
from samehand.diagnostics.confounds import grouping_warnings
from samehand.diagnostics.shape import shape_warnings
from samehand.diagnostics.shared import answers_against_copies
from samehand.diagnostics.signatures import signature_warnings
from samehand.partition import Request
from samehand.partition.pruning import keep_sure
from samehand.partition.signatures import Fits, check_signatures
from samehand.partition.standing import allow_for_hubs, has_hubs, sharpen_portfolio
from samehand.pipeline.methods import Method
from samehand.pipeline.works import assemble, inherited_scores
from samehand.runtime.run import Run, derive_seed


def form_groups(analysis: Analysis, method: Method, run: Run) -> Analysis:
    """The analysis with the grouping that its evidence and knowledge call for."""
    grouping, confounds = Grouping(np.arange(analysis.evidence.size)), []
    if analysis.evidence.size > 1:
        unanswered = Request(Constraints.close(analysis.scored.tolist()), expect=analysis.knowledge.expect)
        analysis = replace(analysis, evidence=method.scorer.infer(analysis.evidence, unanswered, run))
        if works := analysis.works:
            works = assemble(analysis, works.of_row, works.apart, works.analysis.evidence, grouping)
            works = replace(works, analysis=form_groups(works.analysis, method, run))
            analysis = replace(analysis, works=works)
        grouping = _follow_works(analysis, method, run) if works else _partition(analysis, method, run)
        confounds = grouping_warnings(analysis.corpus, replace(analysis, grouping=grouping).labels)
    misfits = _misfits(analysis)
    warnings = (
        *grouping.warnings,
        *shape_warnings(analysis.works.analysis if analysis.works else replace(analysis, grouping=grouping)),
        *confounds,
        *signature_warnings(analysis, misfits),
        *answers_against_copies(analysis),
    )
    return replace(analysis, grouping=replace(grouping, warnings=warnings), misfits=tuple(misfits))


def is_portfolio_case(analysis: Analysis) -> bool:
    """One author is expected, and a reference shows what is ordinary."""
    return analysis.knowledge.expect == "one" and analysis.reference_size > 0


def _partition(analysis: Analysis, method: Method, run: Run) -> Grouping:
    evidence, knowledge = analysis.evidence, analysis.knowledge
    constraints = analysis.constraints.select(analysis.scored)
    seed = derive_seed(analysis.seed, [analysis.corpus.order_keys[position] for position in analysis.scored])
    request = Request(
        constraints,
        (authors := _author_count(analysis)) and min(authors, constraints.block_count),
        seed,
        knowledge.expect,
    )
    evidence = method.scorer.infer(evidence, request, run)
    if is_portfolio_case(analysis) and evidence.steady is not None:
        evidence = sharpen_portfolio(evidence)
    grouping = method.partitioner.partition(evidence, request)
    if knowledge.accounts and knowledge.expect == "strangers" and has_hubs(evidence):
        evidence = allow_for_hubs(evidence)
        grouping = replace(
            method.partitioner.partition(evidence, request), author_range=grouping.author_range
        )
    if grouping.scores is None and evidence is not analysis.evidence:
        grouping = replace(grouping, scores=evidence.scores)
    if not constraints.hold_in(grouping.labels):
        raise SamehandError(
            f"{method.name} found no groups that keep all the answers. Try the default method."
        )
    if not (least := knowledge.min_probability):
        return grouping
    scores = evidence.scores if grouping.scores is None else grouping.scores
    sure = keep_sure(renumber(grouping.labels), constraints.blocks, evidence.pair_indices(), scores, least)
    return replace(grouping, labels=sure)


def _follow_works(analysis: Analysis, method: Method, run: Run) -> Grouping:
    assert analysis.works is not None
    evidence, (first, second) = analysis.evidence, analysis.evidence.pair_indices()
    scores = (
        inherited_scores(analysis.works, first, second) if evidence.kind == "probability" else evidence.scores
    )
    if not (works := analysis.by_work):
        inherited = replace(evidence, scores=scores, author_counts=None, scenarios=None, state={})
        grouping = _partition(replace(analysis, evidence=inherited), method, run)
        return replace(grouping, scores=scores if grouping.scores is None else grouping.scores)
    verdicts, whole = analysis.constraints.select(analysis.scored).verdicts(first, second), works.analysis
    is_sure_enough = (analysis.knowledge.min_probability or 0) <= ONE_HAND
    return Grouping(
        whole.labels[works.of_row] if is_sure_enough else analysis.constraints.blocks[analysis.scored],
        np.where(verdicts == 0, scores, verdicts > 0),
        author_range=whole.grouping.author_range,
    )


def signature_fits(analysis: Analysis) -> tuple[list[str], Fits | None]:
    """The known authors in the order of their numbers, and how each row fits them."""
    known = analysis.knowledge.known
    names = sorted(set(known.values()))
    if (works := analysis.by_work) and names == sorted(set(works.analysis.knowledge.known.values())):
        # A part always fits the rest of its work, so each has its work's fit with the author's others.
        if (fits := signature_fits(works.analysis)[1]) is None:
            return names, None
        is_signed = np.isin(analysis.scored, list(known))
        own, rival, flagged = fits.own[works.of_row], fits.rival[works.of_row], fits.flagged[works.of_row]
        parts_per_work = is_signed.sum() / len(works.analysis.knowledge.known)
        return names, Fits(
            np.where(is_signed, own, np.nan), rival, flagged & is_signed, fits.by_chance * parts_per_work
        )
    numbers = {name: number for number, name in enumerate(names)}
    author_of = np.array(
        [numbers[known[p]] if p in known else -1 for p in analysis.scored.tolist()], dtype=int
    )
    return names, check_signatures(analysis.evidence, author_of)


def _misfits(analysis: Analysis) -> dict[int, str | None]:
    """The signed texts unlike their author's others, each with the author that it is nearer, if any."""
    names, fits = signature_fits(analysis)
    if fits is None:
        return {}
    found = zip(analysis.scored[fits.flagged].tolist(), fits.rival[fits.flagged].tolist(), strict=True)
    return {position: names[rival] if rival >= 0 else None for position, rival in sorted(found)}


def _author_count(analysis: Analysis) -> int | None:
    """With a closed set of candidates, as many groups as there are of them puts every text with one."""
    known = analysis.knowledge.known
    if analysis.knowledge.closed:
        return len({name for position, name in known.items() if analysis.rows[position] >= 0}) or None
    return analysis.knowledge.authors
