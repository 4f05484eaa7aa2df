"""The parts of `test_promises.py`: a simple model, a team that feeds it, and the checks."""
