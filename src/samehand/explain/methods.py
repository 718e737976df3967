"""The methods paragraph of a paper: what was read and done, how to repeat it, and what to cite."""

import shlex
from collections.abc import Sequence

from samehand.core.errors import counted, name_some
from samehand.core.version import __version__
from samehand.explain import citations
from samehand.questions.rolling import Rolled
from samehand.questions.rolling.candidates import MOST_CANDIDATES


def of_rolling(rolled: Rolled) -> str:
    windows = len(rolled.edges) - 1
    sentences = [
        f"With samehand {__version__}, {rolled.title} ({len(rolled.text):,} characters) was cut into "
        f"{windows:,} windows of about {round(len(rolled.text) / windows, -1):,.0f} characters.",
        "The windows were compared on their words, marks and character 4-grams. The text was divided where "
        "that gave the most uniform stretches, and stretches in one style were pooled.",
    ]
    if candidates := rolled.candidates:
        right, checked = rolled.verdict.checked
        sentences += [
            f"Each pool was compared with the works of {counted(len(candidates.names), 'candidate')} "
            f"({name_some(candidates.names, MOST_CANDIDATES)}), on standardised rates of those features, "
            "word pairs and clause openings, allowing that none of them wrote it.",
            *[f"Left out in turn, {right} of {checked} known works went to their author."] * bool(checked),
        ]
    sentences.append("The probabilities come from a logistic model fitted on spliced novels.")
    return _paragraph(sentences, ["rolling", *rolled.arguments], [citations.ROLLING])


def _paragraph(sentences: Sequence[str], arguments: Sequence[str], works: Sequence[str]) -> str:
    repeat = f"The analysis is repeated by: samehand {shlex.join(arguments)}"
    cited = "".join(f"\n{work}" for work in [f"samehand, version {__version__} [software].", *works])
    return f"{' '.join([*sentences, repeat])}\n\nWorks to cite:{cited}\n"
