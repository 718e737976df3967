"""A benchmark's files: CSV tables, a Markdown page and figures."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from samehand.core.errors import counted
from samehand.corpus import format_csv
from samehand.evaluation.summary import ALL, METRICS, Row
from samehand.evaluation.trials import Trial

TABLES = ("scores", "ranks", "tests", "pairs", "curves")
DIAGRAMS = {"estimated": "critical-difference.png", "true": "critical-difference-true-k.png"}
CURVES = "answers.png"
FILES = (
    "benchmark.md",
    "benchmark.json",
    "trials.csv",
    *(f"{t}.csv" for t in TABLES),
    *DIAGRAMS.values(),
    CURVES,
)
OVERVIEW = ("k", "entry", "B-cubed F", "ARI", "MAP", "RMSE of k", "CPU s")

Summary = dict[str, Any]


def files(summary: Summary, trials: Sequence[Trial]) -> dict[str, bytes]:
    from samehand.evaluation import figures

    pictures = {DIAGRAMS[k]: figures.critical_differences(summary, k) for k in _tested(summary)}
    if summary["curves"]:
        pictures[CURVES] = figures.answer_curves(summary)
    return {
        "benchmark.md": ("\n\n".join(_page(summary)) + "\n").encode(errors="replace"),
        "benchmark.json": json.dumps(summary, indent=1, allow_nan=False).encode(),
        "trials.csv": format_csv(Trial._fields, trials),
        **{
            f"{name}.csv": format_csv(list(rows[0]), [list(row.values()) for row in rows])
            for name in TABLES
            if (rows := summary[name])
        },
        **pictures,
    }


def overview(summary: Summary) -> list[list[object]]:
    return [
        [row["k"], row["entry"], *(row[metric] for metric in METRICS), f"{row['k_rmse']:.2f}", row["seconds"]]
        for row in summary["scores"]
        if row["group"] == ALL
    ]


def verdicts(summary: Summary) -> Iterator[str]:
    """The tests on F, in a line for each k."""
    if not summary["tests"]:
        yield "Significance tests need at least two entries and two problems."
    for test in summary["tests"]:
        if test["metric"] == "bcubed_f":
            yield (
                f"F with k {test['k']}: Friedman's aligned-ranks p = {test['p']:.2g}; "
                f"Nemenyi's critical difference is {test['critical_difference']:.2f} ranks."
            )


def _tested(summary: Summary) -> list[str]:
    return list(dict.fromkeys(test["k"] for test in summary["tests"]))


def _page(summary: Summary) -> Iterator[str]:
    yield f"# Benchmark on {_escape(summary['dataset'])}"
    draws = f", {counted(summary['draws'], 'draw')} of revealed pairs in each" if summary["reveal"] else ""
    yield (
        f"{counted(summary['problems'], 'problem')}; {counted(summary['repeats'], 'repeat')} from seed "
        f"{summary['seed']}{draws}; samehand {summary['samehand']}. CPU seconds are per problem."
    )
    if summary["reveal"]:
        yield "Entries with answers were told part of the truth that scores them. Compare with the control."
    yield _table(OVERVIEW, overview(summary))
    yield from map(_escape, summary["notes"])
    for metric, title in METRICS.items():
        yield f"## {title}"
        yield "Means with 95% bootstrap intervals over problems. Ranks are means; 1 is the best."
        yield _metric_table(summary, metric)
    yield "## Significance"
    if summary["tests"]:
        header = ["k", "metric", "Friedman's aligned ranks", "p", "Nemenyi's critical difference"]
        yield _table(
            header,
            (
                [
                    t["k"],
                    METRICS[t["metric"]],
                    f"{t['friedman_aligned']:.1f}",
                    f"{t['p']:.2g}",
                    f"{t['critical_difference']:.2f}",
                ]
                for t in summary["tests"]
            ),
        )
        yield "A bar joins entries that do not differ at the 5% level. pairs.csv has each pair's p-value."
        yield from (f"![Critical differences with k {k}]({DIAGRAMS[k]})" for k in _tested(summary))
    else:
        yield from verdicts(summary)
    if summary["curves"]:
        yield "## F against the number of answers"
        yield f"![F against the number of answers]({CURVES})"


def _metric_table(summary: Summary, metric: str) -> str:
    groups = list(dict.fromkeys(row["group"] for row in summary["scores"]))
    cells = {(row["k"], row["entry"], row["group"]): _with_interval(row, metric) for row in summary["scores"]}
    rows = (
        [row["k"], row["entry"], f"{row['over_groups']:.1f}", f"{row['over_problems']:.2f}"]
        + [cells.get((row["k"], row["entry"], group)) for group in groups]
        for row in summary["ranks"]
        if row["metric"] == metric
    )
    return _table(["k", "entry", "rank, groups", "rank, problems", *groups], rows)


def _with_interval(row: Row, metric: str) -> object:
    if row[f"{metric}_low"] is None:
        return row[metric]
    return f"{row[metric]:.3f} ({row[f'{metric}_low']:.3f}, {row[f'{metric}_high']:.3f})"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        return "–" if value is None else f"{value:.3f}" if isinstance(value, float) else _escape(str(value))

    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in [header, ["---"] * len(header), *rows])


def _escape(text: str) -> str:
    """Names from the data set stay text."""
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", "".join(c if c.isprintable() else " " for c in text))
