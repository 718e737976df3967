"""A result in a notebook's cell."""

from samehand.core.analysis import Analysis
from samehand.explain.groups import confidence_of, listed_groups
from samehand.explain.verbal import headline
from samehand.report.page import environment, findings

MOST_GROUPS = 15


def summary_html(analysis: Analysis) -> str:
    groups = [
        (number, analysis.groups[number], confidence_of(analysis, analysis.groups[number]))
        for number in listed_groups(analysis)[:MOST_GROUPS]
    ]
    template = environment().get_template("notebook.html")
    return template.render(**findings(analysis), headline=headline(analysis), groups=groups)
