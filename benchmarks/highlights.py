"""Do the report's highlights carry the score? Needs $SAMEHAND_DATA. docs/report.md gives the figures."""

import random
import sys
from pathlib import Path

import numpy as np
from corpora import locate

import samehand

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from report.deletion import losses

rng, found = random.Random(0), []
for problem in sorted(locate("pan17-train").glob("problem*"))[::3]:
    texts = {path.name: path.read_text(encoding="utf-8") for path in sorted(problem.iterdir())}
    found.append(losses(texts, [link[:2] for link in samehand.cluster(texts).links(top=3)], rng))
for name, marked, chance in zip(("views' terms", "final score"), *np.concatenate(found, axis=2), strict=True):
    print(
        f"{name}: {marked.mean():.1f} lost with the highlights, {chance.mean():.1f} at random; "
        f"more in {np.sum(marked > chance)} of {len(marked)} pairs"
    )
