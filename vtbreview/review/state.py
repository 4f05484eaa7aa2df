"""What the team has decided about an occurrence. These are pure functions of its records.

`standing` weighs the verdicts: it says what they come to, and which proposed trees belong in the corpus. `state` adds
what has become of the node. Nothing else works either out.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from vtbreview.review.models import Kind, Obstacle
from vtbreview.scans.models import MENDED, Outcome, Repair, State

Trees = tuple[int, ...]  # proposals, each building on those before it


class Opinion(NamedTuple):
    """A verdict in force, as plain data."""

    id: int
    decision: int  # a later decision has a higher id
    author: int
    kind: str
    final: bool = False
    whole_rule: bool = False
    proposal: int | None = None
    finding: int = 0
    proposed_in: int = 0  # the decision that offered the proposal


class Offer(NamedTuple):
    """A proposal, as plain data."""

    builds_on: int | None = None
    applied: bool = False
    obstacle: str = Obstacle.NONE
    redundant_in: int = 0  # the decision in force that found its change made by another correction
    rejected_in: int = 0  # the last decision in force by which a lead undid it


class Standing(NamedTuple):
    outcome: Outcome = Outcome.NONE
    ruling: Opinion | None = None
    opinions: tuple[Opinion, ...] = ()  # each reviewer's latest, the oldest first
    trees: Trees = ()  # the proposals that belong in the corpus
    applied: Trees = ()  # those that are in it
    missing: Trees = ()  # those that belong in it, and are still to be applied
    rejected: frozenset[int] = frozenset()

    def opinion_of(self, author: int) -> Opinion | None:
        return next((opinion for opinion in self.opinions if opinion.author == author), None)

    def is_holding_back(self, author: int) -> bool:
        """Tell whether a person's tree still waits for the other reviewer or the lead."""
        own = self.opinion_of(author)
        if not own or own.proposal in (None, *self.applied):
            return False
        return own.proposal in self.missing or self.outcome in (Outcome.HALFWAY, Outcome.DISPUTED)

    @property
    def first(self) -> Opinion | None:
        return self.opinions[0] if self.opinions else self.ruling


def standing(verdicts: Sequence[Opinion], offers: Mapping[int, Offer], *, double: bool) -> Standing:
    """Weigh an occurrence's verdicts in force, the oldest first."""
    rulings = [verdict for verdict in verdicts if verdict.final]
    ruling = rulings[-1] if rulings and rulings[-1].kind != Kind.CLEARED else None
    reviews = [verdict for verdict in verdicts if not verdict.final]
    opinions, rejections = _latest(reviews), _rejections(offers, rulings)
    if ruling:
        later = _latest(verdict for verdict in reviews if verdict.decision > ruling.decision)
        outcome, trees = _ruled(ruling, later, offers, rejections)
    else:
        outcome, trees = _reviewed(opinions, offers, rejections, double=double)
    missing = tuple(pk for pk in trees if not offers[pk].applied and not _is_redundant(pk, offers[pk], verdicts))
    if any(offers[pk].obstacle == Obstacle.CLASH for pk in missing):
        outcome = Outcome.DISPUTED
    applied = tuple(sorted(pk for pk, offer in offers.items() if offer.applied))
    return Standing(outcome, ruling, opinions, trees, applied, missing, frozenset(rejections))


def _latest(verdicts: Iterable[Opinion]) -> tuple[Opinion, ...]:
    """Keep each person's latest verdict. Saying "true error" again does not withdraw one's tree."""
    latest: dict[int, Opinion] = {}
    for verdict in verdicts:
        earlier = latest.pop(verdict.author, None)
        if verdict.kind == Kind.ERROR and not verdict.proposal and earlier:
            verdict = verdict._replace(proposal=earlier.proposal, proposed_in=earlier.proposed_in)
        if verdict.kind != Kind.CLEARED:
            latest[verdict.author] = verdict
    return tuple(latest.values())


def _is_redundant(proposal: int, offer: Offer, verdicts: Sequence[Opinion]) -> bool:
    """The other correction answers for the change, even if it is undone, until somebody offers the tree again."""
    offered_in = (verdict.decision for verdict in verdicts if verdict.proposal == proposal)
    return bool(offer.redundant_in) and max(offered_in, default=0) <= offer.redundant_in


def _rejections(offers: Mapping[int, Offer], rulings: Sequence[Opinion]) -> dict[int, int]:
    """Return the proposals that a lead undid and no lead has chosen since, each with the decision that undid it."""
    chosen_in = {ruling.proposal: ruling.decision for ruling in rulings}
    return {pk: offer.rejected_in for pk, offer in offers.items() if offer.rejected_in > chosen_in.get(pk, 0)}


def _ruled(
    ruling: Opinion, later: Sequence[Opinion], offers: Mapping[int, Offer], rejections: Mapping[int, int]
) -> tuple[Outcome, Trees]:
    """A ruling decides the trees. Later work that contradicts it makes a dispute, and changes no tree."""
    outcome, trees = Outcome(ruling.kind), _lineage(ruling.proposal, offers, rejections)
    if any(opinion.kind != ruling.kind for opinion in later):
        return Outcome.DISPUTED, trees
    if ruling.kind == Kind.ERROR and not trees:  # the lead left the mending to others
        return _agreed(later, offers, rejections, double=False)
    if any(opinion.proposal not in (None, *trees) for opinion in later):
        return Outcome.DISPUTED, trees
    return outcome, trees


def _reviewed(
    opinions: Sequence[Opinion], offers: Mapping[int, Offer], rejections: Mapping[int, int], *, double: bool
) -> tuple[Outcome, Trees]:
    kinds = {opinion.kind for opinion in opinions}
    if not kinds:
        return Outcome.NONE, ()
    if len(kinds) > 1:
        return Outcome.DISPUTED, ()
    if kinds == {Kind.UNSURE}:
        return Outcome.UNSURE, ()
    if double and len(opinions) == 1:
        return Outcome.HALFWAY, ()
    if kinds == {Kind.FALSE_ALARM}:
        return Outcome.FALSE_ALARM, ()
    return _agreed(opinions, offers, rejections, double=double)


def _agreed(
    opinions: Sequence[Opinion], offers: Mapping[int, Offer], rejections: Mapping[int, int], *, double: bool
) -> tuple[Outcome, Trees]:
    """All call it an error. Their trees go in as far as they are the same.

    Without double review, one person's tree may also build on another's. With it, a verdict without a tree agrees to
    the first that was offered, and not to what is built on that.
    """
    lineages = {_lineage(opinion.proposal, offers, rejections) for opinion in opinions} - {()}
    if not double:
        lineages -= {lineage[:length] for lineage in lineages for length in range(1, len(lineage))}
    elif not all(opinion.proposal for opinion in opinions):
        lineages |= {lineage[:1] for lineage in lineages}
    offered_again = any(
        opinion.proposal in rejections and opinion.proposed_in > rejections[opinion.proposal]
        for opinion in opinions
        if opinion.proposal
    )
    outcome = Outcome.DISPUTED if len(lineages) > 1 or offered_again else Outcome.ERROR
    shared = takewhile(lambda trees: len(set(trees)) == 1, zip(*lineages, strict=False))
    return outcome, tuple(trees[0] for trees in shared)


def _lineage(proposal: int | None, offers: Mapping[int, Offer], rejections: Mapping[int, int]) -> Trees:
    """Return a proposal after those that it builds on, less the rejected ones."""
    lineage = []
    while proposal:
        if proposal not in rejections:
            lineage.append(proposal)
        proposal = offers[proposal].builds_on
    return tuple(reversed(lineage))


class Facts(NamedTuple):
    """What scans, corrections and uploads have made of an occurrence."""

    repair: str = Repair.NONE
    changed: bool = False
    listed: bool = True
    reserve: bool = False
    rule_is_valid: bool = False
    sampled: bool = False
    in_corpus: bool = True  # its sentence is


@lru_cache(maxsize=1024)  # a scan asks this for every occurrence
def state(outcome: str, facts: Facts) -> State:
    if not facts.in_corpus or facts.repair == Repair.UNMADE:
        return State.WITHDRAWN
    if outcome == Outcome.NONE:
        return _unjudged_state(facts)
    has_another_node = facts.repair == Repair.NODE and not facts.sampled
    if outcome == Outcome.HALFWAY:
        return State.CORRECTED if has_another_node else State.OPEN
    if outcome == Outcome.FALSE_ALARM and has_another_node:
        return State.DISPUTED  # the verdict and the tree contradict each other
    if outcome == Outcome.ERROR and facts.repair in MENDED:
        return State.CORRECTED
    return State(outcome)


def _unjudged_state(facts: Facts) -> State:
    if facts.sampled:
        return State.OPEN  # or a sample would be decided by its errors alone
    if not facts.listed and not facts.changed:
        return State.WITHDRAWN
    if facts.reserve:
        return State.RESERVE
    if facts.repair in MENDED:
        return State.CORRECTED
    if facts.repair == Repair.CONTEXT or not facts.listed:
        return State.EXPLAINED
    return State.QUIET if facts.rule_is_valid else State.OPEN
