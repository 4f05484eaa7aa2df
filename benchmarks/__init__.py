"""Timings and quality figures, each a ratio from one run."""
