"""Tokens, views and measures, shared by the scorers and the explanations."""
