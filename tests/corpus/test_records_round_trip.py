"""Known paragraphs go into each chat, mail and table format, and each comes back once, in order."""

import random

import pytest
from corpus.exports import EXPORTS

WORDS = ("the", "ferry’s", "café", "was", "late", "&", "ναι", "😊", "10:30", "well-known", "wrote", "From")
SENDERS = ("Zoë Ash", "Bob", "李明")


def messages(seed):
    draw = random.Random(seed)

    def paragraph():
        return f"So {' '.join(draw.choices(WORDS, k=draw.randint(1, 40)))}{draw.choice('.?!')}"

    return [
        (draw.choice(SENDERS), "\n".join(paragraph() for _ in range(draw.randint(1, 3))))
        for _ in range(draw.randint(2, 12))
    ]


@pytest.mark.parametrize("name", EXPORTS)
def test_every_message_comes_back_with_its_sender(read_file, name):
    for seed in range(3):
        sent = messages(f"{name}{seed}")
        corpus = read_file(name, EXPORTS[name](sent))
        assert list(zip(corpus.metadata["sender"], corpus.texts, strict=True)) == sent
        assert corpus.left_out
