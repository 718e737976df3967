"""`samehand.cluster`."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from samehand.core.corpus import DocumentId
from samehand.core.knowledge import Expectation, IdPairs, Knowledge
from samehand.corpus.inputs import Texts
from samehand.questions.clustering import cluster_texts
from samehand.questions.given import Given
from samehand.result import Result
from samehand.runtime.run import Run, available_cores


def cluster(
    texts: Texts,
    *,
    method: str = "fusion",
    authors: int | None = None,
    expect: Expectation | None = None,
    reference: Texts | None = None,
    must_link: IdPairs | None = None,
    cannot_link: IdPairs | None = None,
    known: Mapping[DocumentId, str] | None = None,
    closed: bool = False,
    group_by: Mapping[DocumentId, Any] | Sequence[Any] | str | None = None,
    min_probability: float | None = None,
    model: str | PathLike[str] | None = None,
    controls: str | PathLike[str] | Sequence[str] | None = None,
    seed: int = 0,
    jobs: int | None = None,
) -> Result:
    """Group texts by author.

    texts: a list (ids are positions), a dict of id to text, a pandas Series, or a path.
    method: a name with any options, as in "hdp:prior=dense". `samehand methods` lists them.
    authors: the number of authors, if you know it.
    expect: what you believe beforehand; strong evidence overrules it. "strangers": most people wrote
        one text each. "several": many wrote a few each. "few": a few wrote many each. "one": one wrote all.
    reference: texts of the same kind by other people, to show what is ordinary. They are never grouped.
    must_link, cannot_link: pairs of ids known to be by one author, or by two.
    known: the author's name for some ids.
    closed: every text is by one of the known authors.
    group_by: each text's account, by id or in the texts' order; for a path, a column's name.
        An account's texts are pooled, and the result's ids are the accounts.
    min_probability: keep only the groups that are this sure.
    model: a file from `samehand train`.
    controls: for `mhrnn`, texts by other people, or their path.
    jobs: how many cores to use; all, by default or with -1.
    """
    run = Run(
        seed=seed,
        jobs=available_cores() if jobs is None or jobs == -1 else jobs,
        model=None if model is None else Path(model),
        controls=Path(controls) if isinstance(controls, str | PathLike) else controls,
    )
    knowledge = Knowledge(authors, min_probability=min_probability, expect=expect, closed=closed)
    given = Given(
        known=known, group_by=group_by, must_link=must_link, cannot_link=cannot_link, reference=reference
    )
    return Result(cluster_texts(texts, method, knowledge, given, run))
