"""report.html: one file that holds its own styles, scripts and data."""

import base64
import hashlib
import json
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from samehand.core import settings
from samehand.core.analysis import Analysis
from samehand.core.errors import counted
from samehand.corpus.withheld import Withheld
from samehand.explain import labels, prose, verbal
from samehand.explain.context import Context
from samehand.explain.groups import listed_groups
from samehand.explain.overview import Overview
from samehand.explain.traits import find_traits, rate
from samehand.pipeline.methods import METHODS
from samehand.questions.attribution import attribute
from samehand.report.page.payload import build_payload
from samehand.runtime.run import single_threaded_blas

HERE = Path(__file__).parent
STYLES = ("base", "summary", "pictures", "pair", "print")
SCRIPTS = ("data", "draw", "cut", "heatmap", "trees", "map", "waterfall", "texts", "pair", "answers", "main")
MOST_WITH_TRAITS = 300  # groups
MOST_READ = 30  # members of each group of a large collection
MOST_LISTED = 2000  # ids, warnings or files in one list


def render_page(analysis: Analysis) -> bytes:
    with single_threaded_blas():
        overview = Overview(analysis)
        wanted = [overview.positions, *(profile.members[:MOST_READ] for profile in overview.profiles)]
        context = Context(analysis, np.concatenate(wanted))
        numbers = [profile.number for profile in overview.profiles[:MOST_WITH_TRAITS]]
        traits = dict(zip(numbers, find_traits(context, numbers), strict=True))
        payload = build_payload(overview, context) if overview.is_drawable else None
    script = "".join((HERE / "scripts" / f"{name}.js").read_text("utf-8") for name in SCRIPTS)
    page = (
        environment()
        .get_template("report.html")
        .render(
            **findings(analysis),
            overview=overview,
            traits=traits,
            attribution=attribute(analysis),
            copies=_groups_with_copies(overview, payload),
            withheld=isinstance(analysis.corpus, Withheld),
            sources=list(islice(analysis.corpus.sources.items(), MOST_LISTED)),
            fingerprint=hashlib.sha256("".join(sorted(analysis.corpus.hashes)).encode()).hexdigest(),
            method_summary=METHODS[analysis.method].summary if analysis.method in METHODS else "",
            style="".join((HERE / "styles" / f"{name}.css").read_text("utf-8") for name in STYLES),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            # Without "<", nothing in the data can end its element.
            data=json.dumps(payload, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
        )
    )
    return page.encode(errors="backslashreplace")


def findings(analysis: Analysis) -> dict[str, Any]:
    """What the report and the notebook's summary both start from."""
    alone = np.flatnonzero(~np.isin(analysis.labels, listed_groups(analysis)))
    return {
        "analysis": analysis,
        "ids": analysis.corpus.ids,
        "probabilities": analysis.evidence.kind == "probability",
        "unit": verbal.unit(analysis),
        "alone": alone.tolist(),
        "group_count": len(analysis.groups) - len(alone),
    }


@cache
def environment() -> Environment:
    found = Environment(
        loader=FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters |= {
        "visible": labels.visible,
        "counted": counted,
        "in_words": verbal.in_words,
        "percent": verbal.percent,
        "rate": rate,
        "setting": settings.show,
        "thousands": "{:,}".format,
    }
    found.globals |= {
        "group_title": labels.group_title,
        "score_in_words": labels.score_in_words,
        "GROUP_ON_TOPIC": prose.GROUP_ON_TOPIC,
        "MOST_LISTED": MOST_LISTED,
        "scale": verbal.scale_in_words(),
    }
    return found


def _groups_with_copies(overview: Overview, payload: dict[str, Any] | None) -> dict[int, tuple[int, int]]:
    """For each group with a link that rests on copied passages, the positions of one such pair."""
    pairs = (
        divmod(key, len(overview))
        for key, pair in (payload or {}).get("pairs", {}).items()
        if pair.get("isCopy")
    )
    return {
        int(overview.labels[a]): (int(overview.positions[a]), int(overview.positions[b]))
        for a, b in pairs
        if overview.labels[a] == overview.labels[b]
    }
