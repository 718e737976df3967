"""The labelled texts under $SAMEHAND_DATA, their folds, and drawing from them. See docs/data.md.

Published figures depend on the order of the random draws here, in grid.py, cases.py and trials.py.
"""

import gzip
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

Authors = list[list[str]]  # each author's texts
Subjects = list[dict[str, str]]  # for each subject, a text by each author who wrote on it

PAN_SETS = ("pan16-train", "pan17-train")
LEAST_ON_SUBJECT = 700  # characters; a shorter text says little of its subject
FEWEST_WORDS_TO_TRIM = 21  # with fewer spaces, as in Japanese, the "word" at an end may be most of the text


@dataclass(frozen=True)
class Fold:
    corpora: str  # their names
    pan_language: str

    @property
    def sources(self) -> list[str]:
        """As the training names them."""
        return [*self.corpora.split(), *(f"{name}/{self.pan_language}" for name in PAN_SETS)]


# Corpora that share books share a fold. PAN's texts recur across a language's problems.
FOLDS = (
    Fold("blogs_en blogs_hi novels_de novels_long_de novels_ro plays_de reviews_es sms_zh", "gr"),
    Fold("answers_en essays_es fanfiction mail_en novels_en novels_it novels_long_en novels_sl", "nl"),
    Fold("literature_ja news_pt novels_es novels_long_pl novels_no novels_pl reviews_en sms_en", "en"),
)
CORPORA = sorted(name for fold in FOLDS for name in fold.corpora.split())
SAME_BOOKS = {"novels_whole_de": "novels_long_de"}


def fold_model(folder: Path, source: str) -> Path:
    """The model that saw nothing of a source, such as `blogs_en` or `pan17-train/gr`."""
    source = SAME_BOOKS.get(source, source)
    [number] = (number for number, fold in enumerate(FOLDS) if source in fold.sources)
    return folder / f"{number}.json"


def locate(name: str) -> Path:
    """Where a corpus, a check, a PAN set or `controls/LANGUAGE` lies."""
    if not (root := os.environ.get("SAMEHAND_DATA")):
        sys.exit("Set SAMEHAND_DATA to the folder of labelled texts. docs/data.md describes it.")
    path = Path(root, "corpora" if name in CORPORA else "", name if name in PAN_SETS else f"{name}.jsonl.gz")
    if not path.exists():
        sys.exit(f"{path} does not exist. docs/data.md says where it comes from.")
    return path


def rows(name: str) -> list[dict[str, str]]:
    with gzip.open(locate(name)) as lines:
        return [json.loads(line) for line in lines]


@dataclass(frozen=True)
class Source:
    name: str
    kinds: list[Authors]  # for each language and genre, since a problem mixes neither
    subjects: Subjects


def read_source(name: str, rng: Random) -> Source:
    """One text stands for each work: two cuts of a book share too much to count as a same-author pair."""
    kinds: dict[tuple[str, str], dict[str, dict[str, list[str]]]] = {}
    subjects: dict[str, dict[str, str]] = {}
    for row in rows(name):
        works = kinds.setdefault((row["lang"], row["genre"]), {}).setdefault(row["author"], {})
        works.setdefault(row.get("work") or row["id"], []).append(row["text"])
        if row.get("topic") and len(row["text"]) >= LEAST_ON_SUBJECT:
            subjects.setdefault(row["topic"], {}).setdefault(row["author"], row["text"])
    return Source(
        name,
        [[list(map(rng.choice, works.values())) for works in kinds[kind].values()] for kind in sorted(kinds)],
        list(subjects.values()),
    )


class TooSmall(Exception):
    """The corpus has too few authors, or too few long enough texts, for what was asked."""


def excerpt(text: str, length: int, rng: Random) -> str:
    """Whole words from anywhere in the text, within 30% of `length` characters."""
    wanted = int(length * rng.uniform(0.7, 1.3))
    if (spare := len(text) - wanted) <= 0:
        return text
    start = rng.randrange(spare)
    stretch = text[start : start + wanted]
    if stretch.count(" ") + 1 < FEWEST_WORDS_TO_TRIM:
        return stretch
    return stretch[stretch.index(" ") + 1 : stretch.rindex(" ")]


def pick(authors: Authors, counts: Sequence[int], length: int, rng: Random) -> Authors:
    """For each count, that many excerpts by an author of its own. The largest count comes first."""
    free = [[text for text in texts if len(text) >= length // 2] for texts in authors]
    rng.shuffle(free)
    picked = []
    for count in sorted(counts, reverse=True):
        able = next((texts for texts in free if len(texts) >= count), None)
        if able is None:
            raise TooSmall
        free.remove(able)
        picked.append(rng.sample(able, count))
    return [[excerpt(text, length, rng) for text in texts] for texts in picked]


def labelled(authors: Authors) -> tuple[list[int], list[str]]:
    """Each text's author, and the texts, in one order."""
    numbers = [number for number, texts in enumerate(authors) for _ in texts]
    return numbers, [text for texts in authors for text in texts]
