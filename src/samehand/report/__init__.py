"""The HTML report and the figures. It draws what explain/ computes. See docs/report.md."""
