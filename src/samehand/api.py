"""`samehand.cluster`."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from samehand.core.errors import SamehandError
from samehand.core.knowledge import IdPairs, Knowledge, as_name, is_missing
from samehand.corpus import Corpus, DocumentId, from_texts, read_corpus
from samehand.pipeline.methods import Method, parse_method
from samehand.pipeline.steps import analyse
from samehand.questions import given
from samehand.questions.accounts import pool
from samehand.result import Result
from samehand.runtime.run import Run, available_cores

Texts = Iterable[str] | Mapping[Any, str] | str | PathLike[str]


def cluster(
    texts: Texts,
    *,
    method: str = "fusion",
    authors: int | None = None,
    must_link: IdPairs | None = None,
    cannot_link: IdPairs | None = None,
    known: Mapping[DocumentId, str] | None = None,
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
    must_link, cannot_link: pairs of ids known to be by one author, or by two.
    known: the author's name for some ids.
    group_by: each text's account, by id or in the texts' order; for a path, a column's name.
        An account's texts are pooled, and the result's ids are the accounts.
    min_probability: keep only the groups that are this sure.
    model: a file from `samehand train`.
    controls: for `mhrnn`, texts by other people, or their path.
    jobs: how many cores to use; all, by default or with -1.
    """
    chosen = parse_method(method)
    run = Run(
        seed=seed,
        jobs=available_cores() if jobs is None or jobs == -1 else jobs,
        model=None if model is None else Path(model),
        controls=Path(controls) if isinstance(controls, str | PathLike) else controls,
    )
    corpus = as_corpus(texts)
    accounts: dict[str, int] = {}
    if group_by is not None:
        corpus, accounts = pool(corpus, _accounts(corpus, group_by))
    count = int(authors) if isinstance(authors, Integral) else authors
    knowledge = Knowledge(count, accounts=accounts, min_probability=min_probability)
    check_usable(knowledge, chosen)
    return Result(analyse([corpus], chosen, run, [knowledge.add(corpus, must_link, cannot_link, known)])[0])


def check_usable(knowledge: Knowledge, method: Method) -> None:
    if knowledge.min_probability is not None and method.scorer.kind != "probability":
        raise SamehandError(
            f"{method.name} gives no probabilities, so it cannot keep only the sure groups. "
            "Leave the least probability out, or use the default method."
        )


def _accounts(corpus: Corpus, group_by: Any) -> list[str]:
    if isinstance(group_by, str):
        return given.column(corpus, group_by, "group_by")
    if hasattr(group_by, "items"):
        by_position = {corpus.position(document): account for document, account in group_by.items()}
        cells = [by_position.get(position) for position in range(len(corpus))]
    else:
        cells = list(group_by) if isinstance(group_by, Iterable) else []
    if len(cells) != len(corpus):
        raise SamehandError(
            f"group_by needs an account for each of the {len(corpus):,} texts, not {len(cells):,}."
        )
    return list(map(as_name, cells))


def as_corpus(texts: Any) -> Corpus:
    if isinstance(texts, str) and ("\n" in texts or len(texts) > 1000):
        raise SamehandError("A single string is taken as a path. Give texts as a list of strings.")
    if isinstance(texts, str | PathLike):
        return read_corpus([Path(texts)])
    if hasattr(texts, "columns") or not isinstance(texts, Iterable):
        raise SamehandError(
            f"Texts must be a list, a dict, a path or one column of a table, not a {type(texts).__name__}."
        )
    documents: dict[str, tuple[DocumentId, str]] = {}
    for key, text in texts.items() if hasattr(texts, "items") else enumerate(texts):
        if str(key) in documents:
            raise SamehandError(f"Two texts have the id '{key}'. Give each its own.")
        if not isinstance(text, str) and not is_missing(text):
            raise SamehandError(f"The text with the id '{key}' must be a string, not {type(text).__name__}.")
        document = int(key) if isinstance(key, Integral) else str(key)
        documents[str(key)] = (document, text if isinstance(text, str) else "")
    if not documents:
        raise SamehandError("There are no texts. Give at least one.")
    ids, contents = zip(*documents.values(), strict=True)
    return from_texts(ids, contents)
