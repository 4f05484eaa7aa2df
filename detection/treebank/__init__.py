"""Treebank files, their trees, and the whole corpus as arrays."""
