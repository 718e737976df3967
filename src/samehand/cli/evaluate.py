from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand.cli import options, terminal


def evaluate(
    answers: Annotated[
        Path, Argument(metavar="DIR", help="What 'samehand pan' or 'samehand cluster' wrote.")
    ],
    truth: Annotated[Path, Option(metavar="PATH", help="A PAN data set, or a document,author table.")],
    json: options.Json = False,
) -> None:
    """Measure answers against the true authors."""
    from samehand.evaluation.truth import METRICS, evaluate

    found = evaluate(answers, truth)
    if json:
        terminal.print_json(found)
    else:
        named = [("overall", found)]
        if len(found["problems"]) > 1:
            named[:0] = [(row["problem"], row) for row in found["problems"]] + [
                (f"{row['language']} {row['genre']}", row) for row in found["groups"]
            ]
        rows = ([name, *(row[metric] for metric in METRICS)] for name, row in named)
        terminal.print_table(["", "B-cubed F", "precision", "recall", "ARI", "MAP"], rows)
    terminal.warn(found["warnings"])
