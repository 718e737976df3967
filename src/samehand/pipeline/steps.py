"""Collections in, analyses out: the steps that every method shares."""

from __future__ import annotations

import platform
import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from samehand.core import settings
from samehand.core.analysis import Analysis
from samehand.core.arrays import Ints
from samehand.core.errors import SamehandError, counted
from samehand.core.evidence import Evidence
from samehand.core.knowledge import Knowledge
from samehand.core.version import __version__
from samehand.corpus import Corpus
from samehand.diagnostics.confounds import collection_warnings, grouping_warnings
from samehand.diagnostics.texts import caution
from samehand.partition import Grouping, Request
from samehand.pipeline.methods import Method, build_method
from samehand.runtime.run import Run, derive_seed, single_threaded_blas


def analyse(
    corpora: Sequence[Corpus], method: Method, run: Run, knowledge: Sequence[Knowledge] | None = None
) -> list[Analysis]:
    """Score and group each collection. Whatever can be refused is refused before the long work."""
    knowledge = knowledge or [Knowledge()] * len(corpora)
    _check_resources(method, run)
    orders = [_scorable(corpus, method) for corpus in corpora]
    for corpus, order, known in zip(corpora, orders, knowledge, strict=True):
        _request(corpus, order, known, method, run.seed)
        _check_partitioner(corpus, method, run)
    run.check_scheduler()

    with single_threaded_blas():
        # Scorers get neither names nor metadata, so none can use them.
        anonymous = [
            Corpus(
                tuple(range(len(order))),
                tuple(corpus.texts[position] for position in order),
                language=corpus.language,
                genre=corpus.genre,
            )
            for corpus, order in zip(corpora, orders, strict=True)
            if len(order) > 1
        ]
        found = iter(method.scorer.score(anonymous, run) if anonymous else ())
        evidence = [
            next(found) if len(order) > 1 else Evidence(len(order), np.empty(0), method.scorer.kind)
            for order in orders
        ]
        work = [(*parts, method) for parts in zip(corpora, orders, evidence, knowledge, strict=True)]
        return run.map(_conclude, work, "Forming groups")


def regroup(analysis: Analysis, knowledge: Knowledge) -> Analysis:
    """The same evidence, grouped again in the light of other knowledge."""
    method = method_of(analysis)
    with single_threaded_blas():
        return _group(replace(analysis, knowledge=knowledge), method)


def with_pair(analysis: Analysis, a: int, b: int) -> Analysis:
    """An analysis whose evidence covers this pair, if the method can score it."""
    evidence, grouping = analysis.evidence, analysis.grouping
    i, j = sorted((int(analysis.rows[a]), int(analysis.rows[b])))
    if i < 0 or i == j or evidence.position(i, j) is not None:
        return analysis
    texts = [analysis.corpus.texts[analysis.scored[row]] for row in (i, j)]
    evidence = method_of(analysis).scorer.add_pair(evidence, i, j, texts)
    if grouping.scores is not None and (place := evidence.position(i, j)) is not None:
        verdict = analysis.constraints.verdicts(np.array([a]), np.array([b]))[0]
        score = verdict > 0 if verdict else evidence.scores[place]
        grouping = replace(grouping, scores=np.insert(grouping.scores, place, score))
    return replace(analysis, evidence=evidence, grouping=grouping)


def method_of(analysis: Analysis) -> Method:
    return build_method(
        analysis.method, {key: settings.show(value) for key, value in analysis.settings.items()}
    )


def _conclude(work: tuple[Corpus, Ints, Evidence, Knowledge, Method], run: Run) -> Analysis:
    corpus, order, evidence, knowledge, method = work
    warnings = (*corpus.warnings, *caution(corpus, order, method.name), *collection_warnings(corpus))
    alone = Grouping(np.arange(len(order)))
    ungrouped = Analysis(
        corpus,
        order,
        evidence,
        alone,
        knowledge,
        method.name,
        method.settings,
        run.seed,
        _versions(),
        warnings,
    )
    return _group(ungrouped, method)


def _group(analysis: Analysis, method: Method) -> Analysis:
    request = _request(analysis.corpus, analysis.scored, analysis.knowledge, method, analysis.seed)
    if analysis.evidence.size < 2:
        return analysis
    grouping = method.partitioner.partition(analysis.evidence, request)
    if not request.constraints.hold_in(grouping.labels):
        raise SamehandError(
            f"{method.name} found no groups that keep all the answers. Try the default method."
        )
    traps = grouping_warnings(analysis.corpus, replace(analysis, grouping=grouping).labels)
    return replace(analysis, grouping=replace(grouping, warnings=(*grouping.warnings, *traps)))


def _scorable(corpus: Corpus, method: Method) -> Ints:
    """The texts that the method can score, ordered by content so that names and order cannot matter."""
    most = method.scorer.most_texts
    if most is not None and len(corpus) > most:
        raise SamehandError(
            f"{method.name} takes at most {most:,} texts, and this collection has {len(corpus):,}. "
            "Use the default method, or fewer texts."
        )
    usable = [position for position, text in enumerate(corpus.texts) if text and method.scorer.accepts(text)]
    return np.array(sorted(usable, key=corpus.order_keys.__getitem__), dtype=int)


def _request(corpus: Corpus, order: Ints, knowledge: Knowledge, method: Method, seed: int) -> Request:
    constraints, authors = knowledge.constraints(corpus), knowledge.authors
    who = f"{method.name}, with the partitioner {method.partitioner_name},"
    if constraints and not method.partitioner.takes_constraints:
        raise SamehandError(f"{who} cannot use constraints or known authors. The default method can.")
    constraints = constraints.select(order)
    if authors is not None:
        if not method.partitioner.takes_authors:
            raise SamehandError(f"{who} cannot be given the number of authors. Leave that option out.")
        if not isinstance(authors, int | np.integer) or not 1 <= authors <= constraints.block_count:
            raise SamehandError(
                f"The number of authors must be from 1 to {constraints.block_count} for "
                f"{counted(len(order), 'usable text')}{' and these answers' if constraints else ''}, "
                f"not {authors!r}."
            )
    return Request(
        constraints, authors, derive_seed(seed, [corpus.order_keys[position] for position in order])
    )


def _check_resources(method: Method, run: Run) -> None:
    for resource in ("model", "controls"):
        if getattr(run, resource) is not None and resource not in method.scorer.uses:
            raise SamehandError(f"{method.name} does not use --{resource}. Leave it out, or change --method.")


def _check_partitioner(corpus: Corpus, method: Method, run: Run) -> None:
    if not method.partitioner.takes_grown_groups and not method.scorer.scores_all_pairs(corpus, run):
        raise SamehandError(
            f"The partitioner {method.partitioner_name} needs all pairs, and these {len(corpus):,} texts "
            "are too many for that. Leave the partitioner out."
        )


def _versions() -> dict[str, str]:
    libraries: list[str] = [
        name for name in ("numpy", "numba", "scipy", "sklearn", "torch") if name in sys.modules
    ]
    versions = {name: getattr(sys.modules[name], "__version__", "") for name in libraries}
    return {"samehand": __version__, "python": platform.python_version(), **versions}
