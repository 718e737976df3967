"""What answers are worth; the Federalist Papers; accounts linked at each least probability.

    python benchmarks/knowledge.py [PART...] [--folds DIR]      the texts are under $SAMEHAND_DATA

DIR holds the fold models that `heldout.py DIR fit` writes.
Without it the `answers` figures are not held out. The shipped model has seen none of the other texts.
"""

import argparse
import random
import time
from collections import defaultdict
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
from corpora import fold_model, locate, rows

import samehand
from samehand.corpus.pan import list_problems
from samehand.evaluation.metrics import bcubed

SHARE = 0.12
DRAWS = 5


@cache
def bloggers() -> list[list[str]]:
    posts = defaultdict(list)
    for row in rows("scale/blogs_25k"):
        posts[row["author"]].append(row["text"])
    return [texts for texts in posts.values() if len(set(texts)) == len(texts) >= 12]


def answers(folds: Path | None) -> None:
    answer_pan17(folds)
    answer_pan17(folds, expect="several", method="fusion:caution=0")


def answer_pan17(folds: Path | None, **options: str) -> None:
    found = defaultdict(list)
    for number, problem in enumerate(list_problems(locate("pan17-train"))):
        model = folds and fold_model(folds, f"pan17-train/{problem.language}")
        plain = samehand.cluster(problem.dataset / problem.folder, model=model, jobs=1, **options)
        author = {document: label for label, group in enumerate(problem.truth()) for document in group}
        truth = np.array([author[document] for document in plain.ids])

        def tell(result: samehand.Result, pairs: list, author: dict = author) -> samehand.Result:
            return result.refine(
                must_link=[(a, b) for a, b in pairs if author[a] == author[b]],
                cannot_link=[(a, b) for a, b in pairs if author[a] != author[b]],
            )

        pairs = list(combinations(plain.ids, 2))
        budget = round(SHARE * len(pairs))
        found["no answers"].append(bcubed(plain.labels, truth)[0])
        for draw in range(DRAWS):
            drawn = random.Random(f"{number} {draw}").sample(pairs, budget)
            found["random pairs"].append(bcubed(tell(plain, drawn).labels, truth)[0])
        result = plain
        for _ in range(budget):
            if question := result.next_question():
                result = tell(result, [question])
        found["chosen pairs"].append(bcubed(result.labels, truth)[0])
    print(
        f"pan17-train with {SHARE:.0%} of the pairs, {'held out' if folds else 'NOT held out'}",
        *options.values(),
        sep=", ",
    )
    for name, values in found.items():
        print(f"  {name}: F {np.mean(values):.3f}")


def federalist() -> None:
    papers = rows("federalist")
    known = {paper["id"]: paper["author"] for paper in papers if paper["status"] == "known"}
    result = samehand.cluster({paper["id"]: paper["text"] for paper in papers}, known=known, jobs=1)
    disputed = [result.attribution[paper["id"]] for paper in papers if paper["status"] == "disputed"]
    madison = [chances["Madison"] for chances in disputed]
    count = sum(next(iter(chances)) == "Madison" for chances in disputed)
    print(f"Federalist: {count} of {len(disputed)} to Madison, at {min(madison):.2f} to {max(madison):.2f}")
    print(f"  misfits: {result.misfits}")


def accounts() -> None:
    """Bloggers' posts dealt at random into two accounts, among bloggers who keep one."""
    rng = random.Random(0)
    print("Accounts: split, others, posts each; pairs linked and right at no threshold, 0.5 and 0.9")
    for split, others, size in ((100, 0, 6), (100, 0, 2), (20, 160, 6), (0, 200, 6)):
        posts = {
            (author, half, number): text
            for author, own in enumerate(rng.sample(bloggers(), split + others))
            for number, text in enumerate(rng.sample(own, size * (1 + (author < split))))
            for half in [number // size]
        }
        names = [f"{author} {half}" for author, half, _ in posts]
        cells = []
        for least in (None, 0.5, 0.9):
            result = samehand.cluster(list(posts.values()), group_by=names, min_probability=least, jobs=1)
            pairs = [pair for group in result.clusters for pair in combinations(map(str, group), 2)]
            cells.append(f"{len(pairs)} ({sum(a.split()[0] == b.split()[0] for a, b in pairs)} right)")
        print(f"  {split}, {others}, {size}: {', '.join(cells)}")


def refine() -> None:
    texts = [text for own in bloggers()[:60] for text in own[:5]]
    result = samehand.cluster(texts, jobs=1).refine(must_link=[(0, 1)])
    started = time.process_time()
    result.refine(cannot_link=[result.next_question()])
    print(f"A question and its answer among {len(texts)} posts: {time.process_time() - started:.2f} s of CPU")


def main() -> None:
    parts = {part.__name__: part for part in (answers, federalist, accounts, refine)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}; by default all")
    parser.add_argument("--folds", type=Path, metavar="DIR")
    asked = parser.parse_args()
    for name in asked.parts or parts:
        if name == "answers":
            answers(asked.folds)
        else:
            parts[name]()


if __name__ == "__main__":
    main()
