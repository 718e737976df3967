"""The table of methods, and the steps that they share."""
