"""A result in a few lines."""

from pathlib import Path

import numpy as np

from samehand.cli.shared import print_shared
from samehand.cli.terminal import out, plain
from samehand.core.analysis import Analysis
from samehand.core.arrays import Ints
from samehand.core.errors import counted, name_some
from samehand.core.knowledge import NOBODY
from samehand.explain.verbal import headline, in_words, percent, unit
from samehand.questions.attribution import attribute

MOST_GROUPS = 25
MOST_NAMES = 12
MOST_ATTRIBUTED = 25
RUNNERS_UP = 3


def print_summary(analysis: Analysis, output: Path | None) -> None:
    def names(positions: Ints) -> str:
        return plain(name_some((analysis.corpus.ids[position] for position in positions), MOST_NAMES))

    def confidence(positions: Ints) -> str:
        known = analysis.confidence[positions][~np.isnan(analysis.confidence[positions])]
        return f", {in_words(float(known.mean()))}" if len(known) else ""

    out.print(headline(analysis), style="bold")
    if analysis.corpus.skipped:
        out.print(f"{counted(len(analysis.corpus.skipped), 'file')} skipped.")
    if reviewed := len(analysis.knowledge.reviewed):
        out.print(f"With {counted(reviewed, 'answer')} from 'samehand review'.")
    shown = np.bincount(analysis.labels) > 1
    shown[list(analysis.names)] = True
    groups = np.flatnonzero(shown).tolist()
    for label in groups[:MOST_GROUPS]:
        group, title = analysis.groups[label], plain(analysis.names.get(label, f"Group {label}"))
        # Signed texts would lend their certainty to the others.
        unsigned = group[[position not in analysis.knowledge.known for position in group.tolist()]]
        size = counted(len(group), unit(analysis))
        if label in analysis.names:
            size = f"{len(group) - len(unsigned):,} signed" + f", and {len(unsigned):,} more" * bool(
                len(unsigned)
            )
        out.print(f"\n{title}: {size}{confidence(unsigned)}", style="cyan")
        out.print(f"  {names(group)}")
    if len(groups) > MOST_GROUPS:
        out.print(f"\n... and {counted(len(groups) - MOST_GROUPS, 'smaller group')}.")
    if len(alone := np.flatnonzero(~shown[analysis.labels])):
        out.print(f"\nAlone: {counted(len(alone), unit(analysis))}{confidence(alone)}", style="cyan")
        out.print(f"  {names(alone)}")
    if analysis.evidence.kind == "probability":
        _print_attribution(analysis)
    else:
        out.print(
            f"\n{analysis.method} ranks pairs but gives no probabilities, so it cannot say how sure it is."
        )
    print_shared(analysis)
    out.print("\nSimilar style is evidence, not proof.")
    out.print(plain(f"Results are in {output}") if output else "Add -o DIR to keep the results.")


def _print_attribution(analysis: Analysis) -> None:
    if not (found := attribute(analysis)):
        return
    out.print("\nLikely authors", style="cyan")
    for position, chances in list(found.items())[:MOST_ATTRIBUTED]:
        listed = (
            f"{name} {percent(chance or 0)}"
            for rank, (name, chance) in enumerate(chances.items())
            if name == NOBODY or (rank < RUNNERS_UP and (chance or 0) >= 0.01)
        )
        out.print(plain(f"  {analysis.corpus.ids[position]}: {', '.join(listed)}"))
    if len(found) > MOST_ATTRIBUTED:
        out.print(f"  ... and {len(found) - MOST_ATTRIBUTED:,} more; -o DIR writes all to authors.csv.")
