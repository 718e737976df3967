"""Inputs to a Corpus."""

import gzip
import hashlib
import json
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from samehand.corpus.model import Corpus, DocumentId
from samehand.corpus.options import ReadOptions
from samehand.corpus.tables import read_columns
from samehand.errors import SamehandError


def from_texts(ids: Sequence[DocumentId], texts: Sequence[str], options: ReadOptions | None = None) -> Corpus:
    """A Corpus of texts already in memory, cleaned as texts from files are."""
    cleaned = (unicodedata.normalize("NFC", text).replace("\r\n", "\n").strip() for text in texts)
    return Corpus(tuple(ids), tuple(cleaned))


def read_corpus(inputs: Sequence[Path], options: ReadOptions | None = None) -> Corpus:
    options = options or ReadOptions()
    texts: dict[str, str] = {}
    sources = {}
    for path in inputs:
        prefix = f"{path.name}/" if len(inputs) > 1 else ""
        if not path.exists():
            raise SamehandError(f"{path} does not exist. Check the path.")
        for file in sorted(path.rglob("*.txt")) if path.is_dir() else [path]:
            data = file.read_bytes()
            sources[str(file.resolve())] = hashlib.sha256(data).hexdigest()
            if file.suffix == ".txt":
                name = file.relative_to(path).as_posix() if path.is_dir() else file.name
                texts[prefix + name] = data.decode(options.encoding or "utf-8-sig")
            elif file.suffix == ".csv":
                rows = read_columns(file, [options.id_column or "id", options.text_column or "text"])
                texts |= {prefix + name: text for name, text in rows}
            else:
                lines = (gzip.decompress(data) if file.suffix == ".gz" else data).splitlines()
                texts |= {prefix + row["id"]: row["text"] for row in map(json.loads, lines)}
    if not texts:
        raise SamehandError(f"There are no texts in {inputs[0]}. Give a folder of text files, or a table.")
    return replace(from_texts(list(texts), list(texts.values())), sources=sources)
