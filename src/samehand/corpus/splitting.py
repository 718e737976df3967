"""Long works cut into parts."""

import re
from dataclasses import replace

from samehand.core.corpus import WHOLE, Corpus, DocumentId
from samehand.core.errors import SamehandError
from samehand.corpus import limits
from samehand.corpus.wrapping import STOPS, UNSPACED

_SCRIPT = UNSPACED[1:-1]
_WORD = rf"[{_SCRIPT}]{{1,2}}|[^\s{_SCRIPT}]+"  # where no spaces part words, two characters


def split(corpus: Corpus, words: int) -> Corpus:
    if words < 1:
        raise SamehandError(f"--split must be a number of words, such as 1000, not {words}.")
    origins: list[int] = []
    ids: list[DocumentId] = []
    texts: list[str] = []
    for position, (document, text) in enumerate(zip(corpus.ids, corpus.texts, strict=True)):
        parts = _cut(text, words)
        origins += [position] * len(parts)
        ids += [f"{document}#{n}" for n in range(1, len(parts) + 1)] if len(parts) > 1 else [document]
        texts += parts
        if len(texts) > limits.TEXTS:
            raise SamehandError(f"--split {words} gives over {limits.TEXTS:,} parts. Give a larger number.")
    parted = corpus.select(origins)
    metadata = {**parted.metadata, WHOLE: tuple(map(str, parted.ids))}
    return replace(parted, ids=tuple(ids), texts=tuple(texts), metadata=metadata)


def count_words(text: str) -> int:
    return len(text.split()) if text.isascii() else len(re.findall(_WORD, text))


def _cut(text: str, words: int) -> list[str]:
    """Even parts, so that no stub is left over, each ending with a sentence where one ends near by."""
    ends = [word.end() for word in re.finditer(_WORD, text)]
    count = max(1, int(len(ends) / words + 0.5))
    slack = min(words // 10, 40)
    cuts = [0]
    for part in range(1, count):
        aim = part * len(ends) // count - 1
        near = sorted(range(aim - slack, aim + slack + 1), key=lambda word: abs(word - aim))
        stops = (ends[w] for w in near if text[ends[w] - 1] in STOPS or text[ends[w]] == "\n")
        cuts.append(next(stops, ends[aim]))
    return [text[start:end].strip() for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]
