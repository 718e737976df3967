"""Two texts next to each other, a screen at a time."""

from collections.abc import Iterator, Sequence
from itertools import islice

from rich import box
from rich.table import Table
from rich.text import Text

from samehand.cli.terminal import out, plain

OTHER_LINES = 11  # the frame, the heading and the prompt
FRAME = 7  # columns: three rules and their padding
NARROWEST, LOWEST = 8, 6  # the least room that a text gets, however small the terminal
PIECE = 20_000  # characters wrapped at a time


def screens(titles: Sequence[object], texts: Sequence[str]) -> Iterator[Table]:
    """Without end: after the last screen comes the first."""
    while True:
        width, height = max((out.width - FRAME) // 2, NARROWEST), max(out.height - OTHER_LINES, LOWEST)
        streams = [_lines(text, width) for text in texts]
        waiting = [list(islice(stream, height + 1)) for stream in streams]
        while True:
            more = any(len(lines) > height for lines in waiting)
            table = Table(box=box.SQUARE, caption="m shows more" if more else None, caption_justify="right")
            for title in titles:
                table.add_column(Text(plain(title)), width=width, overflow="fold")
            table.add_row(*(Text("\n").join(lines[:height]) for lines in waiting))
            yield table
            if not more:
                break
            waiting = [
                [*lines[height:], *islice(stream, height)]
                for lines, stream in zip(waiting, streams, strict=True)
            ]


def _lines(text: str, width: int) -> Iterator[Text]:
    for line in text.split("\n"):
        for start in range(0, max(len(line), 1), PIECE):
            yield from Text(plain(line[start : start + PIECE].expandtabs(4))).wrap(out, width)
