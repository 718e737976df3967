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
from samehand.core.corpus import Corpus, order_key
from samehand.core.evidence import Evidence
from samehand.core.grouping import Grouping
from samehand.core.knowledge import Knowledge
from samehand.core.version import __version__
from samehand.diagnostics.confounds import collection_warnings
from samehand.diagnostics.texts import caution
from samehand.pipeline.checks import check_answers, check_collection, check_resources, check_size
from samehand.pipeline.grouping import form_groups
from samehand.pipeline.methods import Method, build_method
from samehand.runtime.run import Run, single_threaded_blas


def analyse(
    corpora: Sequence[Corpus], method: Method, run: Run, knowledge: Sequence[Knowledge] | None = None
) -> list[Analysis]:
    """Score and group each collection. Whatever can be refused is refused before the long work."""
    knowledge = knowledge or [Knowledge()] * len(corpora)
    check_resources(method, run)
    run = replace(run, reference=_distinct_reference(run.reference, corpora))
    orders = [_scorable(corpus, method) for corpus in corpora]
    for corpus, order, known in zip(corpora, orders, knowledge, strict=True):
        check_collection(corpus, order, known, method, run)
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
        analyses = run.map(_conclude, work, "Forming groups")
    return [replace(one, reference=run.reference, reference_size=len(run.reference)) for one in analyses]


def regroup(analysis: Analysis, knowledge: Knowledge) -> Analysis:
    """The same evidence, grouped again in the light of other knowledge."""
    method = method_of(analysis)
    check_answers(analysis.corpus, analysis.scored, knowledge, method)
    with single_threaded_blas():
        return form_groups(replace(analysis, knowledge=knowledge), method)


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
    if knowledge.expect and not method.takes_expectation:
        warnings += (f"{method.name} has no prior for --expect to set. The default method has.",)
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
    return form_groups(ungrouped, method)


def _scorable(corpus: Corpus, method: Method) -> Ints:
    """The texts that the method can score, ordered by content so that names and order cannot matter."""
    check_size(corpus, method)
    usable = [position for position, text in enumerate(corpus.texts) if text and method.scorer.accepts(text)]
    return np.array(sorted(usable, key=corpus.order_keys.__getitem__), dtype=int)


def _distinct_reference(texts: Sequence[str], corpora: Sequence[Corpus]) -> tuple[str, ...]:
    """Each text once, by hash. One that is also in a collection is not by other people."""
    by_key = {order_key(text): text for text in sorted(texts) if text}
    return tuple(by_key[key] for key in sorted(set(by_key).difference(*(c.order_keys for c in corpora))))


def _versions() -> dict[str, str]:
    libraries: list[str] = [
        name for name in ("numpy", "numba", "scipy", "sklearn", "torch") if name in sys.modules
    ]
    versions = {name: getattr(sys.modules[name], "__version__", "") for name in libraries}
    return {"samehand": __version__, "python": platform.python_version(), **versions}
