"""A result in a few lines."""

from pathlib import Path

import numpy as np

from samehand.analysis import Analysis
from samehand.arrays import Ints
from samehand.cli.terminal import out, plain
from samehand.errors import counted, name_some
from samehand.wording import headline, in_words

MOST_GROUPS = 25
MOST_NAMES = 12


def print_summary(analysis: Analysis, output: Path | None) -> None:
    def names(positions: Ints) -> str:
        return plain(name_some((analysis.corpus.ids[position] for position in positions), MOST_NAMES))

    def sureness(positions: Ints) -> str:
        known = analysis.confidence[positions][~np.isnan(analysis.confidence[positions])]
        return f", {in_words(float(known.mean()))}" if len(known) else ""

    out.print(headline(analysis), style="bold")
    if analysis.corpus.skipped:
        out.print(f"{counted(len(analysis.corpus.skipped), 'file')} skipped.")
    groups = [group for group in analysis.groups if len(group) > 1]
    for number, group in enumerate(groups[:MOST_GROUPS]):
        out.print(f"\nGroup {number}: {len(group):,} texts{sureness(group)}", style="cyan")
        out.print(f"  {names(group)}")
    if len(groups) > MOST_GROUPS:
        out.print(f"\n... and {counted(len(groups) - MOST_GROUPS, 'smaller group')}.")
    if len(alone := np.flatnonzero(np.bincount(analysis.labels)[analysis.labels] == 1)):
        out.print(f"\nAlone: {counted(len(alone), 'text')}{sureness(alone)}", style="cyan")
        out.print(f"  {names(alone)}")
    if analysis.evidence.kind != "probability":
        out.print(
            f"\n{analysis.method} ranks pairs but gives no probabilities, so it cannot say how sure it is."
        )
    out.print("\nSimilar style is evidence, not proof.")
    out.print(plain(f"Results are in {output}") if output else "Add -o DIR to keep the results.")
