"""What the class check, the closest pairs, `search`, `add` and the warnings of `compare` are worth.

    python benchmarks/casework.py [PART...] [--folds DIR]      the texts are under $SAMEHAND_DATA

DIR holds the fold models, 0.json to 2.json. Without it `classes` and `strangers` are not held out.
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
from corpora import fold_model, rows
from drawing import collections, writers

import samehand
from samehand.evaluation.metrics import bcubed


def classes(folds: Path | None) -> None:
    """Three texts by each student. In every other class, an outsider wrote the first."""
    for students in (6, 25):
        tally = Counter()
        for number, (corpus, ([outsider], *people)) in enumerate(
            islice(collections([1] + [3] * students, random.Random(0)), 80)
        ):
            texts = [text for own in people for text in own]
            texts[0] = outsider if number % 2 else texts[0]
            known = {place: str(place // 3) for place in range(len(texts))}
            result = samehand.cluster(texts, known=known, model=folds and fold_model(folds, corpus))
            if number % 2:
                tally["outsider flagged"] += 0 in result.misfits
            else:
                tally["flags in an honest class"] += len(result.misfits)
                tally["put down to chance"] += result.class_check.by_chance
        show(f"{students} students", tally, 40)


def strangers(folds: Path | None) -> None:
    """Thirty texts by different people. In every other collection, one person wrote the first two."""
    tally = Counter()
    for number, (corpus, people) in enumerate(islice(collections([2] + [1] * 29, random.Random(0)), 160)):
        texts = [text for own in people for text in own]
        result = samehand.cluster(
            texts[:-1] if number % 2 else texts[1:],
            expect="strangers",
            model=folds and fold_model(folds, corpus),
        )
        pairs = result.closest_pairs.pairs
        if number % 2:
            tally["true pair is closest"] += pairs[0][:2] == (0, 1)
            tally["true pair is linked"] += any(pair[:2] == (0, 1) and pair.linked for pair in pairs)
        else:
            tally["all strangers: some pair linked"] += any(pair.linked for pair in pairs)
            tally["by chance under 0.1"] += pairs[0].by_chance < 0.1
            tally["under 0.5"] += pairs[0].by_chance < 0.5
    show("30 texts", tally, 80)


def search(_: object, queries: int = 150) -> None:
    """New posts against the 25,000 of scale/blogs_25k. A third are by bloggers who were taken out."""
    people, rng = [list(own) for own in writers("scale/blogs_25k")], random.Random(0)
    chosen = rng.sample([author for author, own in enumerate(people) if len(own) > 1], queries)
    asked = {author: people[author].pop() for author in chosen}
    absent = set(chosen[::3])
    texts = {
        f"{a} {n}": text for a, own in enumerate(people) if a not in absent for n, text in enumerate(own)
    }
    started = time.process_time()
    result = samehand.cluster(texts)
    whole, started = time.process_time() - started, time.process_time()
    found = {author: result.search(text) for author, text in asked.items()}
    print(f"A run: {whole:.1f} CPU s. A search: {(time.process_time() - started) / queries:.2f} s")
    right, stated = np.zeros((queries, 10), bool), np.zeros(queries)
    for row, author in enumerate(chosen):  # a query that is all quotation has no matches
        for rank, (name, score) in enumerate(found[author]):
            right[row, rank], stated[row] = name.split()[0] == str(author), max(stated[row], score)
    present = ~np.isin(chosen, list(absent))
    print(f"Author first {right[present, 0].mean():.2f}, in the ten {right[present].any(axis=1).mean():.2f}")
    print(f"First match right {right[:, 0].mean():.2f}, stated {stated.mean():.2f}")
    print("Absent author matched at 0.5 and at 0.9:", [np.mean(stated[~present] >= p) for p in (0.5, 0.9)])


def add(_: object) -> None:
    """A tenth of 100 bloggers' posts is added to a result of the rest."""
    posts = [(a, text) for a, own in enumerate(writers("scale/blogs_25k")[:100]) for text in own]
    truth, texts = zip(*random.Random(0).sample(posts, len(posts)), strict=True)
    cut = len(texts) * 9 // 10
    for name, result in (
        ("add", samehand.cluster(texts[:cut]).add(texts[cut:])),
        ("new run", samehand.cluster(texts)),
    ):
        print(f"{name}: F {bcubed(result.labels, np.array(truth))[0]:.3f}")


def unfit(_: object, cases: int = 40) -> None:
    """`compare` on two strangers, with a reference that does not suit them."""
    rng, prompts = random.Random(0), defaultdict(dict)
    for row in rows("essays_es"):
        prompts[row["topic"]][row["author"]] = row["text"]

    def between(*pairs: tuple[str, str]) -> tuple[list[str], list[list[str]]]:
        case, others = (writers(name) for name in rng.choice(pairs))
        reference = rng.sample([own for own in others if len(own) > 1], 20)
        return [own[0][:2000] for own in rng.sample(case, 2)], [own[:2] for own in reference]

    def pupils(same_prompt: bool) -> tuple[list[str], list[list[str]]]:
        prompt = rng.choice([name for name, essays in prompts.items() if len(essays) > 40])
        both, others = rng.sample(sorted(prompts[prompt]), 2), defaultdict(list)
        for name, essays in prompts.items():
            for pupil in sorted(essays.keys() - both) if (name == prompt) == same_prompt else ():
                others[pupil].append(essays[pupil])
        able = [own[:2] for own in others.values() if same_prompt or len(own) > 1]
        return [prompts[prompt][pupil] for pupil in both], rng.sample(able, 30)

    draws = {
        "another language": lambda: between(
            ("blogs_en", "reviews_es"), ("news_pt", "reviews_es"), ("novels_sl", "novels_pl")
        ),
        "another kind": lambda: between(
            ("novels_en", "blogs_en"),
            ("mail_en", "blogs_en"),
            ("novels_es", "reviews_es"),
            ("plays_de", "novels_de"),
        ),
        "pupils on one prompt, reference on others": lambda: pupils(False),
        "pupils on one prompt, reference on it too": lambda: pupils(True),
    }
    for name, draw in draws.items():
        tally = Counter()
        for (questioned, known), reference in (draw() for _ in range(cases)):
            ratio = samehand.compare([questioned], [known], {str(n): own for n, own in enumerate(reference)})
            tally["warned first"] += bool(ratio._finding.mismatches)
            tally.update({f"over {least}": int(ratio.likelihood_ratio > least) for least in (1, 2, 10)})
        show(name, tally, cases)


def show(title: str, tally: Counter, cases: int) -> None:
    print(f"{title}:", ", ".join(f"{name} {total / cases:.2f}" for name, total in tally.items()), flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (classes, strangers, search, add, unfit)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}; by default all")
    parser.add_argument("--folds", type=Path, metavar="DIR")
    asked = parser.parse_args()
    for name in asked.parts or parts:
        parts[name](asked.folds)


if __name__ == "__main__":
    main()
