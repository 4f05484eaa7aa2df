"""Propose repairs of the structure of trees, and say how much likelier each makes its tree."""
