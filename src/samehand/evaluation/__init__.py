"""Metrics, significance tests and the benchmark runner."""
