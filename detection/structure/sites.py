"""The places to which a run of sisters could go, each with its worth by the bigram grammar."""

from typing import NamedTuple

from detection.arrays import Records
from detection.structure.bigrams import probability
from detection.structure.compiling import compiled
from detection.structure.trees import LEFT_EDGE, LOWER, RAISE, RELABEL, RIGHT_EDGE, UNWRAP, WRAP, WRAPPER, label_of
from detection.structure.usual import Usual, labels_at
from detection.treebank.forest import NONE

WIDEST_MOVE = 3  # sisters that are raised or lowered together
LEVELS = 3


class Run(NamedTuple):
    """Adjacent sisters."""

    first: int
    last: int
    width: int


class Gap(NamedTuple):
    """The labels around a run. NONE is the edge of the phrase."""

    mother: int
    left: int
    right: int


class Site(NamedTuple):
    """Where a run would go. The first four fields are as in `trees.REPAIR`."""

    operation: int
    target: int
    levels: int
    edge: int
    gap: Gap
    ratio: float  # times the run's probability in the gap, this is P(repaired tree) / P(tree)


@compiled
def run_probability(table: Records, tree: Records, run: Run, first_label: int, gap: Gap) -> float:
    """Return the probability of the run in a gap, from its left neighbour to its right one."""
    product, left, number = probability(table, gap.mother, gap.left, first_label), first_label, run.first
    while number != run.last:
        number = tree[number].right
        product *= probability(table, gap.mother, left, tree[number].label)
        left = tree[number].label
    return product * probability(table, gap.mother, left, gap.right)


@compiled
def sites_of(table: Records, phrases: Usual, tree: Records, run: Run) -> list[Site]:
    """The first site is where the run stands. There it can only be relabelled."""
    first, last = tree[run.first], tree[run.last]
    here = _gap(tree, first.mother, first.left, last.right)
    as_it_stands = run_probability(table, tree, run, first.label, here)
    sites = [Site(RELABEL, first.mother, 0, 0, here, 1 / as_it_stands)]

    for label in labels_at(phrases, here.mother, first.label, last.label):
        if label != NONE:
            ratio = _filled(table, here, label) / as_it_stands
            sites.append(Site(WRAP, len(tree) - 1, 0, 0, Gap(label, NONE, NONE), ratio))

    if first.left == NONE and last.right == NONE:
        phrase = tree[first.mother]
        if phrase.mother != WRAPPER or (run.width == 1 and not first.word):  # a tree keeps one top phrase
            gap = _gap(tree, phrase.mother, phrase.left, phrase.right)
            sites.append(Site(UNWRAP, phrase.mother, 0, 0, gap, 1 / (_filled(table, gap, phrase.label) * as_it_stands)))
    elif run.width <= WIDEST_MOVE:
        leaving = _closed(table, here) / as_it_stands
        for edge in (LEFT_EDGE, RIGHT_EDGE):
            _add_higher(sites, table, tree, run, edge, leaving)
            _add_lower(sites, table, tree, run, edge, leaving)
    return sites


@compiled
def _add_higher(sites: list[Site], table: Records, tree: Records, run: Run, edge: int, leaving: float) -> None:
    """A run can rise as long as it is at this edge of the phrase that it leaves."""
    below = tree[run.first].mother
    beyond = tree[run.last].right if edge == RIGHT_EDGE else tree[run.first].left
    for levels in range(1, LEVELS + 1):
        target = tree[below].mother
        if beyond != NONE or target == WRAPPER:
            return
        beyond = tree[below].right if edge == RIGHT_EDGE else tree[below].left
        gap = _gap(tree, target, below, beyond) if edge == RIGHT_EDGE else _gap(tree, target, beyond, below)
        sites.append(Site(RAISE, target, levels, edge, gap, leaving / _closed(table, gap)))
        below = target


@compiled
def _add_lower(sites: list[Site], table: Records, tree: Records, run: Run, edge: int, leaving: float) -> None:
    """A run can join its neighbour at this edge, or any phrase further down that edge."""
    target = tree[run.first].left if edge == RIGHT_EDGE else tree[run.last].right
    for levels in range(1, LEVELS + 1):
        if target == NONE or tree[target].word:
            return
        outermost = tree[target].last if edge == RIGHT_EDGE else tree[target].first
        gap = _gap(tree, target, outermost, NONE) if edge == RIGHT_EDGE else _gap(tree, target, NONE, outermost)
        sites.append(Site(LOWER, target, levels, edge, gap, leaving / _closed(table, gap)))
        target = outermost


@compiled
def _gap(tree: Records, mother: int, left: int, right: int) -> Gap:
    return Gap(label_of(tree, mother), label_of(tree, left), label_of(tree, right))


@compiled
def _closed(table: Records, gap: Gap) -> float:
    """Return the probability that nothing stands in a gap."""
    return probability(table, gap.mother, gap.left, gap.right)


@compiled
def _filled(table: Records, gap: Gap, label: int) -> float:
    """Return the probability that one node with this label stands in a gap."""
    return probability(table, gap.mother, gap.left, label) * probability(table, gap.mother, label, gap.right)
