from __future__ import annotations

import math
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from samehand.cli import options, terminal
from samehand.cli.terminal import out
from samehand.core.errors import SamehandError

if TYPE_CHECKING:
    from samehand.questions.verification import Finding

FORMAT_VERSION = 1


def compare(
    questioned: Annotated[Path, Argument(metavar="QUESTIONED", help="The text whose author is in question.")],
    known: Annotated[Path, Argument(metavar="KNOWN", help="A file, folder or table of one person's texts.")],
    reference: Annotated[
        Path, Option(metavar="POPULATION", help="Texts of the same kind by other people, several by each.")
    ],
    author_column: Annotated[
        str | None,
        Option(metavar="C", help="Who wrote each reference text. By default: author, or else its subfolder."),
    ] = None,
    authors_from_names: Annotated[
        bool, Option("--authors-from-names", help="Reference files are named Author_Title.txt.")
    ] = False,
    no_topic: Annotated[
        bool, Option("--no-topic", help="Leave out the views that see subject matter.")
    ] = False,
    model: options.Model = None,
    seed: options.Seed = 0,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = None,
    metadata: options.Metadata = None,
    normalise_typography: options.NormaliseTypography = False,
    jobs: options.Jobs = None,
    json: options.Json = False,
    quiet: options.Quiet = False,
) -> None:
    """Weigh whether one person wrote a text, as a likelihood ratio."""
    from dataclasses import replace

    from samehand.corpus import ReadOptions, read_corpus
    from samehand.questions import given
    from samehand.questions.verification import weigh_case
    from samehand.scoring.fusion import Fusion

    run = options.make_run(seed=seed, jobs=jobs, model=model, quiet=quiet)
    reading = ReadOptions(text_column, encoding=encoding, normalise_typography=normalise_typography)
    doubted, signed = (
        # --text-column would make a table of a plain text file.
        read_corpus(
            [path], replace(reading, text_column=None) if path.suffix.lower() in ("", ".txt") else reading
        )
        for path in (questioned, known)
    )
    if len(doubted) != 1:
        raise SamehandError(
            f"{questioned} holds {len(doubted):,} texts. Give one questioned text; for several, use "
            "'samehand cluster --known'."
        )
    others = read_corpus([reference], replace(reading, metadata=metadata))
    authors, source = given.reference_authors(others, author_column, authors_from_names)
    finding = weigh_case(doubted.texts[0], signed.texts, others.texts, authors, Fusion(not no_topic), run)
    warnings = [*doubted.warnings, *signed.warnings, *others.warnings, *finding.warnings]
    if json:
        terminal.print_json(
            {
                "format_version": FORMAT_VERSION,
                "likelihood_ratio": finding.likelihood_ratio,
                "log10_likelihood_ratio": math.log10(finding.likelihood_ratio),
                **asdict(finding.performance),
                "reference_authors": finding.reference_authors,
                "warnings": warnings,
            }
        )
    else:
        _print_finding(finding, source)
    terminal.warn(warnings)


def _print_finding(finding: Finding, source: str) -> None:
    from samehand.explain.verbal import ratio_in_words

    measured = finding.performance
    headline, meaning = ratio_in_words(finding.likelihood_ratio)
    out.print(headline, style="bold")
    out.print(meaning)
    out.print(f"\nMeasured on {finding.reference_authors:,} reference authors ({terminal.plain(source)}):")
    out.print(
        f"  {measured.false_support:.1%} of {measured.different_author_trials:,} different-author trials "
        "wrongly favoured one author"
    )
    out.print(
        f"  {measured.missed_support:.1%} of {measured.same_author_trials:,} same-author trials "
        "wrongly favoured two"
    )
    out.print(f"  Cllr {measured.cllr:.2f} (0 is perfect, 1 is useless)")
    out.print("\nThis is not the probability of authorship, which depends on the other evidence too.")
