"""Texts by invented writers, each with its own words and punctuation, for tests of behaviour."""

import random


def invented_texts(sizes, words=150, seed=0, alphabet="abdeghiklmnoprstu", space=" "):
    """Texts and their authors' numbers, for `sizes[a]` texts by author a."""
    rng = random.Random(seed)
    vocabulary = ["".join(rng.choices(alphabet, k=2 + min(rank // 25, 6))) for rank in range(1500)]
    texts, authors = [], []
    for author, size in enumerate(sizes):
        weights = [rng.lognormvariate(0, 1.3) / (rank + 3) for rank in range(len(vocabulary))]
        marks = rng.sample([".", "!", "...", " ?", ";", ",", " -", ":", "!!", " ,", "?"], 3)
        pause = rng.uniform(0.05, 0.25)
        for _ in range(size):
            chosen = rng.choices(vocabulary, weights, k=words)
            texts.append(space.join(word + rng.choice(marks) * (rng.random() < pause) for word in chosen))
            authors.append(author)
    return texts, authors


def write_texts(folder, texts):
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(texts):
        (folder / f"text{number:03}.txt").write_text(text, encoding="utf-8")
    return folder
