"""The one scale: the chance that an annotation is an error."""

SLIP_RATE = 0.01  # how often annotators are taken to slip into one particular wrong choice


def slip_chance(times: float, usual_times: float) -> float:
    """Return the chance, from 0 to 1, that a form is a slip, given how often it and the usual form occur.

    Slips alone would make it `SLIP_RATE * usual_times` times. What it has beyond that is somebody's intention.
    """
    slips = SLIP_RATE * usual_times
    return slips / (slips + times)
