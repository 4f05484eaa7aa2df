"""Propose trees for sentences that cannot be read. `repairs.propose` is the way in."""
