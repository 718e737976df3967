"""Warnings about a collection or a result."""
