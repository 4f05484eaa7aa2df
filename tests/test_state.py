"""The pure functions that say what has been decided, as tables."""

import pytest

from vtbreview.corrections.history import Step, exported_text, statuses
from vtbreview.review.state import Facts, Offer, Opinion, standing, state

KINDS = {"T": "error", "F": "false_alarm", "U": "unsure", "X": "cleared"}


def weigh(presses, *, double):
    """Read presses such as `aT1`: a person, a verdict, and a proposal. A capital makes it a ruling.

    `-1` is a lead's undoing of proposal 1, and `!1` says that it clashes. Proposal 3 builds on 1.
    """
    offers, verdicts = {1: Offer(), 2: Offer(), 3: Offer(builds_on=1)}, []
    for number, press in enumerate(presses.split(), 1):
        if press[0] == "-":
            offers[int(press[1])] = offers[int(press[1])]._replace(rejected_in=number)
        elif press[0] == "!":
            offers[int(press[1])] = offers[int(press[1])]._replace(obstacle="clash")
        else:
            tree = {"proposal": int(press[2]), "proposed_in": number} if press[2:] else {}
            verdicts.append(Opinion(number, number, ord(press[0].lower()), KINDS[press[1]], press[0].isupper(), **tree))
    decided = standing(verdicts, offers, double=double)
    return decided.outcome, decided.trees


@pytest.mark.parametrize(
    ("presses", "single", "double"),
    [
        ("", ("", ()), ("", ())),
        ("aT", ("error", ()), ("halfway", ())),
        ("aF", ("false_alarm", ()), ("halfway", ())),
        ("aU", ("unsure", ()), ("unsure", ())),
        ("aT aX", ("", ()), ("", ())),
        ("aU aT1", ("error", (1,)), ("halfway", ())),
        ("aT1 aT", ("error", (1,)), ("halfway", ())),
        ("aT1 aF aT", ("error", ()), ("halfway", ())),
        ("aT1 aT2", ("error", (2,)), ("halfway", ())),
        ("aT1 bT", ("error", (1,)), ("error", (1,))),
        ("aT1 bT1", ("error", (1,)), ("error", (1,))),
        ("aT1 bT2", ("disputed", ()), ("disputed", ())),
        ("aT1 bF", ("disputed", ()), ("disputed", ())),
        ("aT1 bU", ("disputed", ()), ("disputed", ())),
        ("aF bF", ("false_alarm", ()), ("false_alarm", ())),
        ("aT1 bT aT3", ("error", (1, 3)), ("disputed", (1,))),
        ("aT1 bT aT3 bT3", ("error", (1, 3)), ("error", (1, 3))),
        ("aT1 bT1 aT3", ("error", (1, 3)), ("disputed", (1,))),
        ("aT1 bT !1", ("disputed", (1,)), ("disputed", (1,))),
        ("aT1 bT -1", ("error", ()), ("error", ())),
        ("aT1 bT -1 bT aT", ("error", ()), ("error", ())),
        ("aT1 bT -1 bT1", ("disputed", ()), ("disputed", ())),
        ("aT1 bT -1 aT2", ("error", (2,)), ("error", (2,))),
        ("aT1 bT aT3 -3", ("error", (1,)), ("error", (1,))),
    ],
)
def test_reviewers(presses, single, double):
    assert (weigh(presses, double=False), weigh(presses, double=True)) == (single, double)


@pytest.mark.parametrize("double", [False, True])
@pytest.mark.parametrize(
    ("presses", "outcome", "trees"),
    [
        ("aT1 bT LF", "false_alarm", ()),
        ("aT1 bF LT1", "error", (1,)),
        ("aT1 bF LT", "error", ()),
        ("aT1 bF LT aT", "error", ()),
        ("aT1 bF LT aT1", "error", (1,)),
        ("aT1 bF LF aT1", "disputed", ()),
        ("aT1 bF LF bF", "false_alarm", ()),
        ("aT1 bF LT1 bF", "disputed", (1,)),
        ("aT1 bF LT1 bT2", "disputed", (1,)),
        ("aT1 bF LT1 aT3", "disputed", (1,)),
        ("aT1 bF LT1 aT3 LT3", "error", (1, 3)),
        ("aT1 bF LT1 MF", "false_alarm", ()),
        ("aT1 bF LF LX", "disputed", ()),
        ("aT1 bT -1 LT1", "error", (1,)),
        ("aT1 bT LT1 -1", "error", ()),
    ],
)
def test_rulings(presses, outcome, trees, double):
    assert weigh(presses, double=double) == (outcome, trees)


@pytest.mark.parametrize(
    ("facts", "unjudged", "halfway", "error", "false_alarm"),
    [
        (Facts(), "open", "open", "error", "false_alarm"),
        (Facts(listed=False), "withdrawn", "open", "error", "false_alarm"),
        (Facts(reserve=True), "reserve", "open", "error", "false_alarm"),
        (Facts(rule_is_valid=True), "quiet", "open", "error", "false_alarm"),
        (Facts(changed=True), "open", "open", "error", "false_alarm"),
        (Facts(changed=True, listed=False), "explained", "open", "error", "false_alarm"),
        (Facts("context", changed=True), "explained", "open", "error", "false_alarm"),
        (Facts("rule", changed=True), "corrected", "open", "corrected", "false_alarm"),
        (Facts("node", changed=True), "corrected", "corrected", "corrected", "disputed"),
        (Facts("node", changed=True, sampled=True), "open", "open", "corrected", "false_alarm"),
        (Facts("unmade", changed=True), "withdrawn", "withdrawn", "withdrawn", "withdrawn"),
        (Facts(in_corpus=False), "withdrawn", "withdrawn", "withdrawn", "withdrawn"),
    ],
)
def test_states(facts, unjudged, halfway, error, false_alarm):
    outcomes = ("", "halfway", "error", "false_alarm")
    assert [state(outcome, facts) for outcome in outcomes] == [unjudged, halfway, error, false_alarm]
    for outcome in ("unsure", "disputed"):
        assert state(outcome, facts) == ("withdrawn" if error == "withdrawn" else outcome)


def tree(corrected):
    return f"(S {' '.join(f'({name.upper() if name in corrected else name} x)' for name in 'abc')})"


@pytest.mark.parametrize(
    ("history", "expected", "exported"),
    [
        ("+a", "exported", "a"),
        ("+a?", "waiting", None),
        ("+a -a", "undone exported", ""),
        ("+a -a +a", "exported undone exported", "a"),
        ("+a? -a?", "undone exported", None),
        ("+a? -a +a", "waiting undone exported", ""),
        ("+a -a?", "undone waiting", "a"),
        ("+a -a? +a?", "exported undone exported", "a"),
        ("+a -a +a?", "exported undone waiting", ""),
        ("+a? +b", "waiting behind", ""),
        ("+a? +b -a", "undone exported exported", "b"),
        ("+a? +b? -b -a", "undone undone exported exported", ""),
        ("+a +b +c? -a", "undone exported waiting exported", "b"),
        ("+a? -a +b +a", "waiting undone exported exported", "b"),
    ],
)
def test_revisions(history, expected, exported):
    """`+a` corrects node a or restores that, and `-a` takes it back. A question mark means not approved."""
    steps, corrections, applied = [], {}, set()
    for number, (sign, name, *doubt) in enumerate(history.split(), 1):
        before = tree(applied)
        applied ^= {name}
        steps.append(Step(number, corrections.setdefault(name, number), sign == "+", not doubt, before, tree(applied)))
    assert " ".join(statuses(steps).values()) == expected
    assert exported_text(steps) == (None if exported is None else tree(exported))
