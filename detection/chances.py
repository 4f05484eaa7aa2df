"""The one scale: the chance that an annotation is an error."""

import numpy as np

from detection.arrays import Floats, Ints

SLIP_RATE = 0.01  # how often annotators are taken to slip into one particular wrong choice
ERROR_RATE = 0.005  # errors of one sort that a model can see, for each sentence
TAIL = 0.1  # suspects of one sort for each sentence, on whose scores the calibration is fitted
MODEL_IS_WRONG = 0.05  # the odds against an error that remain, however sure a model is
HALF_TRUSTED = 50  # sentences: a model that has seen no more is as often wrong as right, at best
LEAST_CHANCE = 1e-4
PRIOR_SUSPECTS = 50  # in a corpus with fewer than this, scores mostly keep their own scale


def slip_chance(times: float, usual_times: float) -> float:
    """Return the chance, from 0 to 1, that a form is a slip, given how often it and the usual form occur.

    Slips alone would make it `SLIP_RATE * usual_times` times. What it has beyond that is somebody's intention.
    """
    slips = SLIP_RATE * usual_times
    return slips / (slips + times)


def calibrated(scores: Floats, sentence_of: Ints, sentences: int, *, share: float = 1.0) -> Floats:
    """Turn one sort of score into the log odds of an error. Both are higher where more suspicious.

    A score is an estimated log likelihood ratio, which is far too sure of itself, by an amount that differs between
    corpora. But most suspects are sound, and their number falls off exponentially with the score. So this fits that
    tail on the corpus, as an empirical null (Efron 2004), and sets the errors to be expected against the sound
    sentences that would score as high. `share` scales the errors to be expected.
    """
    best = np.zeros(sentences)
    np.maximum.at(best, sentence_of, scores)
    tail = np.sort(best[best > 0])[-int(TAIL * sentences) - PRIOR_SUSPECTS :]
    if not len(tail):
        return log_odds_of(np.zeros(len(scores)))
    threshold = tail[0] if len(tail) > TAIL * sentences + PRIOR_SUSPECTS - 1 else 0.0
    fitted = np.median(tail - threshold) / np.log(2)  # unlike the mean, the median is not moved by the real errors
    scale = (len(tail) * fitted + PRIOR_SUSPECTS) / (len(tail) + PRIOR_SUSPECTS)
    log_sound = np.log(len(tail)) - (scores - threshold) / scale
    log_odds = np.log(share * ERROR_RATE * sentences) - log_sound
    return -np.logaddexp(-log_odds, np.log(MODEL_IS_WRONG + HALF_TRUSTED / sentences))


def chance_of(log_odds: float) -> float:
    """Return a finding's score: the chance of an error, to three decimals."""
    return round(float(np.exp(-np.logaddexp(0, -log_odds))), 3)


def log_odds_of(chances: Floats) -> Floats:
    """They are always finite, so that verdicts can move them."""
    chances = np.clip(chances, LEAST_CHANCE, 1 - LEAST_CHANCE)
    return np.log(chances / (1 - chances))
