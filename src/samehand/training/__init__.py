"""Fitting the default method on labelled texts."""
