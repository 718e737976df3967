"""What each part of the default method is worth, with the fold models that heldout.py wrote.

python benchmarks/ablation.py $SAMEHAND_DATA build/heldout build/suite

Views are switched off by zeroing their weights; nothing is refitted.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from heldout import read_cases

from samehand.core.constraints import Constraints
from samehand.core.evidence import condense
from samehand.evaluation.metrics import average_precision, bcubed
from samehand.features.views import VIEWS
from samehand.partition import Request
from samehand.partition.posterior import Posterior
from samehand.runtime.run import Run, single_threaded_blas
from samehand.scoring.fusion.comparison import compare_texts
from samehand.scoring.fusion.model import load_model
from samehand.scoring.fusion.prior import prior_counts


def variants(model, comparison, authors):
    """Each variant's labels and scores."""

    def group(evidence, count=None):
        grouping = Posterior().partition(evidence, Request(Constraints.close(authors), count))
        return grouping.labels, grouping.scores

    evidence = model.evidence(comparison)
    found = {"everything": group(evidence)}
    families = {view.name: view.family for view in VIEWS} | {"measures": "measures"}
    for family in dict.fromkeys(families.values()):
        kept = {name: own * (families[name] != family) for name, own in model.small.weights.items()}
        without = replace(model, small=replace(model.small, weights=kept))
        found[f"without {family}"] = group(without.evidence(comparison))
    found["ranked without the sampler"] = found["everything"][0], evidence.scores
    prior = prior_counts(len(authors))
    flat = evidence.state["author_counts"] / prior
    for name, belief in (
        ("the count from its prior alone", prior),
        ("without that prior", flat / flat.sum()),
    ):
        found[name] = group(replace(evidence, state={"author_counts": belief}))
    found["the true count given"] = group(evidence, len(set(authors)))
    return found


def main(data, folds, suite):
    def measure(case, run):
        model, same = (
            load_model(folds / f"{case.source}.json", "default"),
            case.authors == case.authors[:, None],
        )
        hits = condense(same)
        return {
            name: (bcubed(labels, case.authors)[0], average_precision(hits, scores, hits.sum()))
            for name, (labels, scores) in variants(
                model, compare_texts(case.corpus.texts, run), case.authors
            ).items()
        }

    with single_threaded_blas():
        sets = [
            Run().map(measure, read_cases(path))
            for path in (suite, data / "pan17-train", data / "pan16-train")
        ]
    print("| F / MAP | the suite | `pan17-train` | `pan16-train` |\n|---|---|---|---|")
    for name in sets[0][0]:
        cells = ("{:.3f} / {:.3f}".format(*np.mean([row[name] for row in rows], axis=0)) for rows in sets)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
