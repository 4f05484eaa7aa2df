"""Learn from the corpus itself how far to trust each model.

Nearly every tree is right, so nearly every repair would spoil it. A logistic regression learns to tell which of two
trees is the corpus's own. Its log odds estimate the log of the ratio of their probabilities.

Most repairs are too absurd to teach anything. So each is drawn with the chance that the bigram grammar gives it, and
the regression learns what to add to that grammar's gain: local case-control sampling (Fithian and Hastie 2014).
"""

import numpy as np
from sklearn.linear_model import LogisticRegression

from detection.arrays import Floats, Records

EXAMPLES = 50_000  # more change the weights no further
FEWEST_EXAMPLES = 2  # one of each class
PRIOR_VARIANCE = 0.05  # of each weight, so that a small corpus stays near the bigram grammar


def log_ratios(repairs: Records, gains: Floats) -> Floats:
    """Return log P(repaired tree) - log P(tree) for each repair, given its `models.gains`."""
    examples = np.flatnonzero(repairs["is_example"])
    if len(examples) < FEWEST_EXAMPLES:
        return repairs["gain"].astype(float)
    features = np.column_stack([repairs["gain"], gains.reshape(len(repairs), -1)])
    spoiling = features[examples[:: len(examples) // EXAMPLES + 1]].astype(float)
    # Seen from the spoilt tree, the same pair is a true repair with the opposite gains.
    is_true = np.arange(len(spoiling)) % 2 == 0
    spoiling[is_true] *= -1
    regression = LogisticRegression(alpha=1 / PRIOR_VARIANCE, fit_intercept=False, solver="newton-cholesky")
    regression.fit(spoiling, is_true)
    return repairs["gain"] + features @ regression.coef_[0].astype(np.float32)
