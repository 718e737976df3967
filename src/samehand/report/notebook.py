"""A result in a notebook's cell."""

import numpy as np

from samehand.analysis import Analysis
from samehand.report.page import environment, findings
from samehand.wording import headline

MOST_GROUPS = 15


def summary_html(analysis: Analysis) -> str:
    groups = [group for group in analysis.groups[:MOST_GROUPS] if len(group) > 1]
    rated = [values[~np.isnan(values)] for values in (analysis.confidence[group] for group in groups)]
    confidence = [float(values.mean()) if len(values) else None for values in rated]
    return (
        environment()
        .get_template("notebook.html")
        .render(
            **findings(analysis), headline=headline(analysis), groups=zip(groups, confidence, strict=True)
        )
    )
