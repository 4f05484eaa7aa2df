"""Scans, findings, checks and samples."""
