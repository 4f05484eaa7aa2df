"""Corpora with their members, files, sentences and revisions; import and export."""
