"""Fit the default method from nothing: `python -m samehand.model.training.rebuild CORPORA... -o model.json`.

It needs PyTorch, and Linux or macOS. docs/model-card.md describes the parts.
"""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from samehand.core.version import __version__
from samehand.model.cohort import TERMS
from samehand.model.comparison import FITTED_SIZE, MOST_FOR_ALL_PAIRS
from samehand.model.counting import TABLES
from samehand.model.encoder import DEFAULT_ENCODER
from samehand.model.layers import Weights
from samehand.model.training import calibration, fit_levels, fit_network, fit_terms
from samehand.model.training.examples import WITHOUT, Example, draw_example, draw_searched
from samehand.model.training.shapes import prior_table
from samehand.model.training.workshop import PROBLEMS, Workshop
from samehand.model.weights import format_model
from samehand.runtime.files import write_file
from samehand.runtime.run import Run, available_cores, single_threaded_blas

STEPS = 2000
# A large collection is one example of its shape, however many pairs it has. So most of them are cheap ones.
SEARCHED_SIZES = [
    *np.geomspace(FITTED_SIZE, 3000, 12).astype(int).tolist(),
    *np.geomspace(2500, MOST_FOR_ALL_PAIRS + 20, 146).astype(int).tolist(),
]


def rebuild(shop: Workshop, steps: int, encoder: str) -> Weights:
    """Each part is fitted once, on problems of its own, and is fixed when the next is."""
    seed, problems = shop.run.seed, shop.problems

    def some(share: float) -> Sequence[tuple]:
        return [()] * round(share * problems)

    def levels() -> Weights:
        return fit_levels.fit(
            shop.draw(fit_levels.Pairs, fit_levels.draw_pairs, w, some(0.33)), seed, steps * 5 // 4
        )

    def whitening() -> Weights:
        return fit_terms.fit_whitening(
            shop.draw(fit_terms.Products, fit_terms.draw_products, w, some(0.05)), seed, steps // 5
        )

    def terms() -> Weights:
        return fit_terms.fit_terms(
            shop.draw(fit_terms.Inputs, fit_terms.draw_inputs, w, some(0.22)), seed, steps
        )

    def search(w: Weights, batch: int) -> list[Example]:
        sizes = [(size,) for size in SEARCHED_SIZES if size <= problems * (2 if batch > 1 else 0.06)]
        return shop.draw(Example, draw_searched, w, sizes, batch)

    w: Weights = {
        "whitening": np.zeros((2, TABLES + 1), np.float32),
        "emphasis": np.ones((1, len(TERMS)), np.float32),
    }
    w = shop.fit("the prior", w, lambda: {"prior": prior_table()})
    for name, fit in (("the whitening", whitening), ("the terms", terms), ("the levels", levels)):
        w = shop.fit(name, w, fit)
    examples = shop.draw(Example, draw_example, w, some(1))
    shop.say(f"Fitting the network on {len(examples):,} problems")
    w = {**w, **fit_network.fit(w, examples, search, steps, shop.key("the network", w), shop.run)}
    w = calibration.fit(w, shop, encoder)
    return {name: table for name, table in w.items() if WITHOUT not in name}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", nargs="+", type=Path, help="tables with author, text, lang and genre")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument(
        "--cache", type=Path, default=Path("build/training"), help="empty it if the code changes"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--problems", type=int, default=PROBLEMS)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--encoder", default=DEFAULT_ENCODER, help="that of fusion-neural; '' for none")
    parser.add_argument("--jobs", type=int, default=available_cores())
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("samehand").setLevel(logging.INFO)
    torch.set_num_threads(1)  # batches get the cores, so the result does not depend on their number
    args.cache.mkdir(parents=True, exist_ok=True)
    shop = Workshop(args.corpora, Run(seed=args.seed, jobs=args.jobs, workdir=args.cache), args.problems)
    with single_threaded_blas():
        weights = rebuild(shop, args.steps, args.encoder)
    card = {"samehand": __version__, "sources": [path.name.split(".")[0] for path in shop.labelled]}
    card |= {key: vars(args)[key] for key in ("seed", "problems", "steps", "encoder")}
    write_file(args.output, format_model(weights, card))
    shop.say(f"Wrote {args.output}")


if __name__ == "__main__":
    main()
