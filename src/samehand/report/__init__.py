"""Explanations, the HTML report and figures, from an Analysis alone. See docs/report.md."""
