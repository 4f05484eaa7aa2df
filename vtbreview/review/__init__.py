"""Scans, flags, occurrences, verdicts and the queue."""
