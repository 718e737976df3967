"""`samehand train`: labelled texts in, a model file out."""

import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from samehand.core.errors import SamehandError
from samehand.core.version import __version__
from samehand.corpus import ReadOptions
from samehand.runtime.files import write_file
from samehand.runtime.run import Run, single_threaded_blas
from samehand.scoring.fusion.encoder import Encoder
from samehand.scoring.fusion.model import format_models, load_model
from samehand.training import recipe
from samehand.training.fit import fit
from samehand.training.sources import Pool, read_pools


def train(
    labelled: Sequence[Path],
    output: Path,
    run: Run,
    *,
    reading: ReadOptions,
    author_column: str,
    problems: int,
    encoder_name: str | None,
    check: bool,
) -> dict[str, Any]:
    """Fit and write a model. Returns its card, which holds no text and no author's name."""
    if os.path.lexists(output):
        try:
            load_model(output, "default")
        except SamehandError:
            raise SamehandError(
                f"{output} is not a samehand model, so it will not be replaced. Choose another name."
            ) from None
    encoder = Encoder(encoder_name) if encoder_name else None
    with run.progress.bar("Reading", None):
        pools = [pool for path in labelled for pool in read_pools(path, reading, author_column)]
    recipe.require_enough(pools)
    with single_threaded_blas():
        held_out = _check(pools, problems, run) if check else None
        examples = recipe.draw_examples(pools, problems, run)
        models = recipe.fit_variants(
            examples, recipe.draw_encoded(pools, encoder, run) if encoder else [], run
        )
    card = {
        "samehand": __version__,
        "sources": sorted({pool.source for pool in pools}),
        "problems": len(examples),
        "seed": run.seed,
        "encoder": encoder_name,
        "held_out": held_out,
    }
    write_file(output, format_models(models, card))
    return card


def _check(pools: Sequence[Pool], problems: int, run: Run) -> dict[str, Any]:
    """The recipe fitted on two thirds of the authors, and the shipped model, on the other third."""
    kept, held = recipe.hold_out(pools, run.seed)
    trial = fit(recipe.draw_examples(kept, problems, run), run.seed)
    examples = recipe.draw_examples(held, min(problems, recipe.MOST_CHECKS), run)
    if not examples:
        raise SamehandError(
            "Too few texts are left to check the model on. Give more texts, or add --no-check."
        )
    models = {"yours": trial, "shipped": load_model(None, "default")}
    return {name: asdict(recipe.judge(model, examples, run)) for name, model in models.items()}
