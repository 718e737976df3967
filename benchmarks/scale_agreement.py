"""The strategies on the same texts: where they meet, and on the way there.

    SAMEHAND_DATA=... python benchmarks/scale_agreement.py [TEXTS...]

No model was fitted on blogs_25k, nor the one for pooling on the Japanese texts or the English SMS.
"""

import random
import sys
from collections import defaultdict
from unittest.mock import patch

import numpy as np
from scale import read_rows

import samehand
from samehand.evaluation.metrics import bcubed
from samehand.scoring.fusion import large

# A corpus, and how many texts each of its authors gives.
SAMPLES = {
    "blogs, all of each author": ("scale/blogs_25k", lambda rng: 99),
    "blogs, 1 to 6 each": ("scale/blogs_25k", lambda rng: rng.randint(1, 6)),
    "blogs, mostly one each": ("scale/blogs_25k", lambda rng: 1 if rng.random() < 0.8 else rng.randint(2, 4)),
    "Japanese literature": ("corpora/literature_ja", lambda rng: 99),
    "English SMS": ("corpora/sms_en", lambda rng: 99),
}


def draw(corpus, share, count):
    rng, works = random.Random(0), defaultdict(dict)
    for row in read_rows(corpus):
        works[row["author"]].setdefault(row.get("work", row["id"]), row)
    authors = rng.sample([list(own.values()) for own in works.values()], len(works))
    return [row for own in authors for row in rng.sample(own, min(share(rng), len(own)))][:count]


def main(sizes):
    print(
        "| B-cubed F | texts | authors (stated) | all alone | all pairs | candidates |\n" + "|---" * 6 + "|"
    )
    for size in sizes:
        for name, (corpus, share) in SAMPLES.items():
            if len(rows := draw(corpus, share, size)) < size:
                continue
            texts, authors = [row["text"] for row in rows], [row["author"] for row in rows]
            result = samehand.cluster(texts)
            found = [np.arange(size), result.labels]
            with patch.object(large, "MOST_DENSE", 0):
                found.append(samehand.cluster(texts).labels)
            truth = np.unique(authors, return_inverse=True)[1]
            count = "{:,} ({:,} to {:,})".format(truth.max() + 1, *result.author_range)
            scores = " | ".join(f"{bcubed(labels, truth)[0]:.3f}" for labels in found)
            print(f"| {name} | {size:,} | {count} | {scores} |", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [large.MOST_DENSE, 500])
