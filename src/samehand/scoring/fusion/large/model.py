"""The fitted numbers for large collections, and their file."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from samehand.core.arrays import Array, Floats

FORMAT_VERSION = 1
SHIPPED = Path(__file__).with_name("model.json")
CHUNK = 1 << 15  # pairs whose signs are held at once


class Question(Protocol):
    """Pairs of texts or groups. Is a text from one side by the author of a text from the other?"""

    def __len__(self) -> int: ...

    def evidence(self, part: slice) -> Floats:
        """A row for each pair, the views first. Their weighted sum is the pair's fused score."""

    def signs(self, fused: Floats) -> Iterator[Floats]:
        """For each of the `chunks`, what else bears on each pair."""


class Network(NamedTuple):
    hidden: Floats
    bias: Floats
    output: Floats
    offset: Floats

    def log_odds(self, rows: Floats) -> Floats:
        layer = rows @ self.hidden
        layer += self.bias
        return np.maximum(layer, 0, out=layer) @ self.output + self.offset


class Judge(NamedTuple):
    weights: Floats
    network: Network

    def log_odds(self, question: Question) -> Floats:
        found = map(self.network.log_odds, question.signs(fuse(question, self.weights)))
        return np.concatenate(list(found)).clip(-25, 9)


class Model(NamedTuple):
    rounds: list[Judge]
    links: Judge
    alone: Network


def chunks(count: int) -> list[slice]:
    return [slice(start, start + CHUNK) for start in range(0, max(count, 1), CHUNK)]


def fuse(question: Question, weights: Floats) -> Floats:
    return np.concatenate([question.evidence(part) @ weights for part in chunks(len(question))])


def columns(*values: Array | float) -> Floats:
    """A table from whole columns, blocks of columns and constants. The first is no constant."""
    blocks = [np.atleast_2d(np.transpose(value)) for value in values]
    count = blocks[0].shape[1]
    return np.concatenate([np.broadcast_to(b, (len(b), count)) for b in blocks], dtype=np.float32).T


def format_models(models: Mapping[str, Model], card: Mapping[str, Any]) -> bytes:
    def rounded(array: Floats) -> Any:
        return np.round(array.astype(float), 4).tolist()

    variants = {name: model._asdict() for name, model in models.items()}
    record = {"format_version": FORMAT_VERSION, "card": card, "variants": variants}
    return json.dumps(record, default=rounded, separators=(",", ":")).encode() + b"\n"


def load_model(topic: bool) -> Model:
    def network(parts: list) -> Network:
        return Network(*(np.array(part, dtype=np.float32) for part in parts))

    def judge(parts: list) -> Judge:
        return Judge(np.array(parts[0], dtype=np.float32), network(parts[1]))

    record = json.loads(SHIPPED.read_bytes())["variants"]["default" if topic else "style"]
    return Model(list(map(judge, record["rounds"])), judge(record["links"]), network(record["alone"]))
