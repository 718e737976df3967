"""The strategies on the same texts, near the size at which one takes over from the other.

    SAMEHAND_DATA=... python benchmarks/scale_agreement.py [--texts N] [--only candidates]

Neither model was fitted on blogs_25k, nor the large one on the Japanese texts.
"""

import argparse
import random
import time
from collections import defaultdict

from scale import describe, read_rows

import samehand
from samehand.scoring.fusion import large

# A corpus, and how many texts each of its authors gives.
SAMPLES = {
    "blogs, all of each author": ("scale/blogs_25k", lambda rng: 99),
    "blogs, 1 to 6 each": ("scale/blogs_25k", lambda rng: rng.randint(1, 6)),
    "blogs, mostly one each": ("scale/blogs_25k", lambda rng: 1 if rng.random() < 0.8 else rng.randint(2, 4)),
    "Japanese literature": ("corpora/literature_ja", lambda rng: 99),
}
STRATEGIES = {"sampled": (10**9, 10**9), "all pairs": (0, 10**9), "candidates": (0, 0)}


def draw(corpus, share, count):
    rng, works = random.Random(0), defaultdict(dict)
    for row in read_rows(corpus):
        works[row["author"]].setdefault(row.get("work", row["id"]), row)
    authors = rng.sample([list(own.values()) for own in works.values()], len(works))
    return [row for own in authors for row in rng.sample(own, min(share(rng), len(own)))][:count]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=int, default=large.MOST_DENSE)
    parser.add_argument("--only", choices=STRATEGIES)
    parser.add_argument("--samples", type=int, default=3, help=f"the first so many of {len(SAMPLES)}")
    arguments = parser.parse_args()
    for name, (corpus, share) in list(SAMPLES.items())[: arguments.samples]:
        rows = draw(corpus, share, arguments.texts)
        print(name)
        for strategy, limits in STRATEGIES.items():
            large.MOST_SAMPLED, large.MOST_DENSE = limits
            if arguments.only in (None, strategy):
                start = time.process_time()
                result = samehand.cluster([row["text"] for row in rows])
                seconds = time.process_time() - start
                print(
                    f"  {strategy}, {seconds:.1f} s CPU:",
                    describe(result, [row["author"] for row in rows]),
                )


if __name__ == "__main__":
    main()
