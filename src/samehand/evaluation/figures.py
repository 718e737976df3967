"""A benchmark's figures, as PNG files."""

import io
import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from samehand.evaluation.runner import CONTROL
from samehand.evaluation.significance import LEVEL, cliques
from samehand.evaluation.summary import METRICS, Row

INK, GREY = "#222222", "#8a8a8a"
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's


def critical_differences(summary: dict[str, Any], k: str) -> bytes:
    """A panel for each metric, after Demšar (2006)."""
    tests = [test for test in summary["tests"] if test["k"] == k]
    panels = []
    for test in tests:
        own = (row for row in summary["ranks"] if (row["k"], row["metric"]) == (k, test["metric"]))
        ranked = sorted(own, key=lambda row: row["over_problems"])
        # Without a significant overall test, no two entries may be told apart.
        reach = test["critical_difference"] if test["p"] < LEVEL else math.inf
        panels.append((test, ranked, cliques([row["over_problems"] for row in ranked], reach)))
    heights = [3.2 + 0.4 * len(bars) + math.ceil(len(ranked) / 2) for _, ranked, bars in panels]
    figure = Figure(figsize=(4.5, 0.27 * sum(heights)))
    grid = figure.subplots(
        len(panels),
        squeeze=False,
        height_ratios=heights,
        gridspec_kw={"left": 0, "right": 1, "top": 1, "bottom": 0, "hspace": 0.08},
    )
    for axes, panel, height in zip(grid[:, 0], panels, heights, strict=True):
        axes.set(xlim=(1, len(panel[1])), ylim=(height - 3, -3))
        _draw_ranks(axes, *panel)
    return _png(figure)


def _draw_ranks(axes: Axes, test: Row, ranked: list[Row], bars: list[tuple[int, int]]) -> None:
    count, critical = len(ranked), test["critical_difference"]
    margin, half = 0.03 * (count - 1), math.ceil(count / 2)

    def line(
        xs: list[float], ys: list[float], color: str = INK, linewidth: float = 0.9, **style: Any
    ) -> None:
        axes.plot(xs, ys, color=color, linewidth=linewidth, clip_on=False, **style)

    axes.axis("off")
    title = f"{METRICS[test['metric']]}, k {test['k']}: mean rank over {test['problems']} problems"
    axes.text((count + 1) / 2, -2.1, title, ha="center", weight="bold", size=10)
    line([1, min(1 + critical, count)], [-1.4, -1.4], marker="|")
    axes.text(1 - margin, -1.4, f"critical difference {critical:.2f}", ha="right", va="center", size=9)
    line([1, count], [0, 0])
    for tick in range(1, count + 1):
        line([tick, tick], [0, -0.2])
        axes.text(tick, -0.35, str(tick), ha="center", size=8)
    for place, row in enumerate(ranked):
        rank, left = row["over_problems"], place < half
        depth = 0.9 + 0.4 * len(bars) + (place if left else count - 1 - place)
        edge = 1 - margin if left else count + margin
        line([rank, rank, edge], [0, depth, depth], color=GREY)
        label = f"{row['entry']}  {rank:.2f} " if left else f" {rank:.2f}  {row['entry']}"
        axes.text(edge, depth, label, ha="right" if left else "left", va="center", size=9, parse_math=False)
    for number, ends in enumerate(bars):
        line(
            [ranked[end]["over_problems"] for end in ends],
            [0.45 + 0.4 * number] * 2,
            color=COLOURS[0],
            linewidth=3,
            marker="o",
            markersize=2,
        )


def answer_curves(summary: dict[str, Any]) -> bytes:
    figure = Figure(figsize=(6, 4))
    axes, rows = figure.subplots(), summary["curves"]
    methods = list(dict.fromkeys(row["method"] for row in rows if row["method"] != CONTROL))
    lines = {row["entry"]: [point for point in rows if point["entry"] == row["entry"]] for row in rows}
    for entry, points in sorted(lines.items(), key=lambda line: -line[1][-1]["bcubed_f"]):
        method, chosen = points[0]["method"], points[0]["answers"] == "chosen"
        axes.plot(
            [point["answer_count"] for point in points],
            [point["bcubed_f"] for point in points],
            "o-" if chosen else "--",
            color=GREY if method == CONTROL else COLOURS[methods.index(method) % len(COLOURS)],
            markersize=4,
            label=entry,
        )
    axes.set(xlabel="Answers in a problem (mean)", ylabel="B-cubed F")
    axes.set_title(f"{summary['dataset']}, k estimated", parse_math=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e5e5e5")
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return _png(figure)


def _png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=150, bbox_inches="tight", pad_inches=0.15)
    return buffer.getvalue()
