"""What answers are worth; the Federalist Papers and Caesar, on which scholars agree; the step at 300 texts.

python benchmarks/knowledge.py [PART...]      the texts are under $SAMEHAND_DATA
"""

import argparse
import random
import time
from collections import defaultdict
from itertools import combinations

import numpy as np
from sources import locate, read_source, rows

import samehand
from samehand.core.metrics import bcubed
from samehand.corpus.pan import list_problems

SHARE = 0.12
DRAWS = 5


def answers() -> None:
    answer_pan17()
    answer_pan17(expect="several", method="fusion:caution=0")


def answer_pan17(**options: str) -> None:
    found = defaultdict(list)
    for number, problem in enumerate(list_problems(locate("pan17-train"))):
        plain = samehand.cluster(problem.dataset / problem.folder, jobs=1, **options)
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
    print(f"pan17-train with {SHARE:.0%} of the pairs", *options.values(), sep=", ")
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


def caesar() -> None:
    books = defaultdict(dict)
    for book in rows("caesar"):
        books[book["role"]][book["id"]] = book["text"]
    texts, known = books["signed"] | books["questioned"], dict.fromkeys(books["signed"], "Caesar")
    for title, reference in (("alone", None), ("with other Latin prose", list(books["reference"].values()))):
        found = samehand.cluster(texts, known=known, reference=reference, jobs=1).attribution
        print(f"Caesar, {title}:", ", ".join(f"{book} {own['Caesar']:.2f}" for book, own in found.items()))


def refine() -> None:
    [blogs] = read_source("scale/blogs_25k", random.Random(0))
    texts = [text for own in blogs.authors if len(own) >= 5 for text in own[:5]][:300]
    result = samehand.cluster(texts, jobs=1).refine(must_link=[(0, 1)])
    started = time.process_time()
    result.refine(cannot_link=[result.next_question()])
    print(f"A question and its answer among {len(texts)} posts: {time.process_time() - started:.2f} s of CPU")


def step() -> None:
    """The most texts of which all pairs are scored, and one more. Thirty bloggers sign half of theirs."""
    [blogs] = read_source("scale/blogs_25k", rng := random.Random(0))
    found, truth = defaultdict(list), np.arange(301) % 30
    known = {at: str(truth[at]) for at in range(150)}
    for _ in range(2 * DRAWS):
        people = rng.sample([own for own in blogs.authors if len(own) > 10], 30)
        for size in (300, 301):
            texts = [people[at % 30][at // 30] for at in range(size)]
            plain = samehand.cluster(texts, jobs=1)
            chances = plain.refine(known=known).attribution
            right = np.mean([next(iter(own)) == str(truth[at]) for at, own in chances.items()])
            found[size].append((bcubed(plain.labels, truth[:size])[0], right))
    for size, figures in found.items():
        print("{} posts: F {:.3f}; first choice right {:.3f}".format(size, *np.mean(figures, axis=0)))


def main() -> None:
    parts = {part.__name__: part for part in (answers, federalist, caesar, refine, step)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}; by default all")
    for name in parser.parse_args().parts or parts:
        parts[name]()


if __name__ == "__main__":
    main()
