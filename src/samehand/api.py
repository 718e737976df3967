"""`samehand.cluster`."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

from samehand.corpus import Corpus, DocumentId, from_texts, read_corpus
from samehand.errors import SamehandError
from samehand.knowledge import IdPairs, Knowledge
from samehand.methods import parse_method
from samehand.pipeline import analyse
from samehand.result import Result
from samehand.runtime import Run, available_cores

Texts = Iterable[str] | Mapping[Any, str] | str | PathLike[str]


def cluster(
    texts: Texts,
    *,
    method: str = "fusion",
    authors: int | None = None,
    must_link: IdPairs | None = None,
    cannot_link: IdPairs | None = None,
    known: Mapping[DocumentId, str] | None = None,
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
    knowledge = Knowledge(int(authors) if isinstance(authors, Integral) else authors)
    return Result(analyse([corpus], chosen, run, [knowledge.add(corpus, must_link, cannot_link, known)])[0])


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
        if not isinstance(text, str) and not _is_missing(text):
            raise SamehandError(f"The text with the id '{key}' must be a string, not {type(text).__name__}.")
        document = int(key) if isinstance(key, Integral) else str(key)
        documents[str(key)] = (document, text if isinstance(text, str) else "")
    if not documents:
        raise SamehandError("There are no texts. Give at least one.")
    ids, contents = zip(*documents.values(), strict=True)
    return from_texts(ids, contents)


def _is_missing(value: object) -> bool:
    """None, NaN or pandas.NA: an empty cell."""
    return repr(value) in ("None", "nan", "<NA>")
