"""The parts of `test_promises.py`: a simple model, a team that feeds it, and the checks."""

import pytest

pytest.register_assert_rewrite("tests.promises.checks", "tests.promises.team")
