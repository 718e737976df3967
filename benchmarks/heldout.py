"""Held-out figures of the default method: its recipe, refitted without the texts that it is tested on.

python benchmarks/heldout.py $SAMEHAND_DATA build/heldout --suite build/suite --extremes build/extremes

Fold models are kept in the output folder, one file for each source, and are reused. Delete them to refit.
"""

import argparse
import json
import random
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from samehand.core.evidence import condense
from samehand.corpus import Corpus, ReadOptions, from_texts, read_corpus
from samehand.corpus.pan import list_problems
from samehand.evaluation.metrics import average_precision, bcubed, calibration_error
from samehand.pipeline.methods import parse_method
from samehand.pipeline.steps import analyse
from samehand.runtime.run import Run, single_threaded_blas
from samehand.scoring.fusion.encoder import DEFAULT_ENCODER, Encoder
from samehand.scoring.fusion.model import format_models
from samehand.training import recipe
from samehand.training.sources import read_pools

PROBLEMS = 9000
PAN = ("pan17-train", "pan16-train")
UNUSUAL = {"ten strangers": (10, 1), "one author of 30": (1, 30), "six authors of 12 each": (6, 12)}
# Corpora that share their origin share a fold.
FOLDS = (
    ("fanfiction", "pan_en"),
    ("blogs_en", "literature_ja", "novels_pl", "novels_de", "pan_nl"),
    ("reviews_es", "novels_en", "sms_zh", "sms_en", "pan_gr"),
)


@dataclass
class Case:
    corpus: Corpus
    authors: np.ndarray
    source: str
    shape: str = ""


def training_pools(data):
    paths = [*sorted((data / "corpora").glob("*.jsonl.gz")), *(data / name for name in PAN)]
    return [pool for path in paths for pool in read_pools(path, ReadOptions())]


def outside(fold, examples):
    return [example for example in examples if re.sub(".*/", "pan_", example.source) not in fold]


def write_folds(examples, encoded, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for fold in FOLDS:
        models = recipe.fit_variants(outside(fold, examples), outside(fold, encoded), Run())
        for source in fold:
            (folder / f"{source}.json").write_bytes(format_models(models, {"without": fold}))


def read_cases(dataset):
    cases = []
    for problem, about in zip(
        list_problems(dataset), json.loads((dataset / "info.json").read_text()), strict=True
    ):
        corpus = problem.read()
        author = {name: number for number, group in enumerate(problem.truth()) for name in group}
        source = about.get("corpus", f"pan_{problem.language}")
        cases.append(
            Case(corpus, np.array([author[name] for name in corpus.ids]), source, about.get("shape", ""))
        )
    return cases


def answer(cases, method, folder):
    """Each case's analysis, by the model that saw nothing of its source."""
    found = {}
    for source in dict.fromkeys(case.source for case in cases):
        own = [case for case in cases if case.source == source]
        analyses = analyse(
            [case.corpus for case in own], parse_method(method), Run(model=folder / f"{source}.json")
        )
        found |= dict(zip(map(id, own), analyses, strict=True))
    return [found[id(case)] for case in cases]


def same_pairs(values, analysis):
    values = np.asarray(values)[analysis.scored]
    return condense(values == values[:, None])


def report(name, cases, analyses):
    hits = [same_pairs(case.authors, analysis) for case, analysis in zip(cases, analyses, strict=True)]
    rows = defaultdict(list)
    for case, analysis, same in zip(cases, analyses, hits, strict=True):
        low, high = analysis.grouping.author_range
        row = (
            bcubed(analysis.labels, case.authors)[0],
            average_precision(same, analysis.scores, same.sum()) or 0,
            np.mean(np.bincount(analysis.labels)[analysis.labels] > 1),
            low <= len(set(case.authors)) <= high,
            (high - low) / len(case.authors),
        )
        rows["all"].append(row)
        rows[case.source].append(row)
    hits, scores = np.concatenate(hits), np.concatenate([analysis.scores for analysis in analyses])
    sure = hits[scores > 0.8]
    print(f"\n{name}: ECE {calibration_error(hits, scores):.3f}; true above 0.8: {sure.sum()}/{len(sure)}")
    print(f"  {'':14} problems      F    MAP grouped  range holds  width")
    for source, values in rows.items():
        print(
            f"  {source:14} {len(values):8}",
            "{:6.3f} {:6.3f} {:7.3f} {:12.3f} {:6.2f}".format(*np.mean(values, 0)),
        )


def unusual_cases(pools, authors, texts_each):
    """Problems of a shape that the prior does not expect, from each corpus that can fill them."""
    rng = random.Random(0)
    for pool in pools:
        for length in () if pool.source.startswith("pan") else (400, 1500, 5000):
            stock = [[work[0][:length] for work in own if len(work[0]) > length / 2] for own in pool.authors]
            if len(stock := [own for own in stock if len(own) >= texts_each]) >= authors:
                texts = [text for own in rng.sample(stock, authors) for text in rng.sample(own, texts_each)]
                yield Case(
                    from_texts(range(len(texts)), texts), np.arange(len(texts)) // texts_each, pool.source
                )


def same_film_cases(data, count=40):
    """Six reviewers who each reviewed four of the same few films, with each text's film."""
    corpus, rng = read_corpus([data / "corpora" / "reviews_es.jsonl.gz"]), random.Random(0)
    by_author = defaultdict(dict)
    for position, (author, film) in enumerate(
        zip(corpus.metadata["author"], corpus.metadata["topic"], strict=True)
    ):
        by_author[author][film] = position
    prolific = [own for own in by_author.values() if len(own) >= 20]
    for _ in range(count):
        chosen = rng.sample(prolific, 6)
        reviewers = {
            film: sum(film in own for own in chosen) + rng.random() for own in chosen for film in own
        }
        positions = [own[film] for own in chosen for film in sorted(own, key=reviewers.get)[-4:]]
        picked = corpus.select(positions)
        yield Case(
            replace(picked, texts=tuple(text[:1500] for text in picked.texts)),
            np.arange(24) // 4,
            "reviews_es",
        )


def report_films(method, cases, analyses):
    shares = []
    for case, analysis in zip(cases, analyses, strict=True):
        author, film = same_pairs(case.authors, analysis), same_pairs(case.corpus.metadata["topic"], analysis)
        if (film & ~author).any():
            shares.append(np.mean(analysis.scores[film & ~author, None] > analysis.scores[author & ~film]))
    print(f"\n{method}: a same-film pair outranks a same-author pair {np.mean(shares):.1%} of the time")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("folds", type=Path)
    parser.add_argument("--suite", type=Path, required=True)
    parser.add_argument("--extremes", type=Path, required=True)
    parser.add_argument("--methods", nargs="+", default=["fusion", "fusion:topic=off"])
    arguments = parser.parse_args()
    pools, run = training_pools(arguments.data), Run()
    if not (arguments.folds / f"{FOLDS[-1][-1]}.json").exists():
        with single_threaded_blas():
            neural = "fusion-neural" in arguments.methods
            encoded = recipe.draw_encoded(pools, Encoder(DEFAULT_ENCODER), run) if neural else []
            write_folds(recipe.draw_examples(pools, PROBLEMS, run), encoded, arguments.folds)

    extremes = read_cases(arguments.extremes)
    sets = {
        "suite": read_cases(arguments.suite),
        **{name: read_cases(arguments.data / name) for name in PAN},
        **{shape: [case for case in extremes if case.shape == shape] for shape in ("strangers", "single")},
        **{name: list(unusual_cases(pools, *shape)) for name, shape in UNUSUAL.items()},
    }
    films = list(same_film_cases(arguments.data))
    for method in arguments.methods:
        for name, cases in sets.items():
            if method != "fusion-neural" or name == "pan17-train":  # encoding the others takes an hour
                report(f"{method} on {name}", cases, answer(cases, method, arguments.folds))
        if method != "fusion-neural":
            report_films(method, films, answer(films, method, arguments.folds))


if __name__ == "__main__":
    main()
