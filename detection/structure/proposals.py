"""Try every repair on the bigram grammar, and keep the promising ones and some examples to learn from."""

from typing import NamedTuple

import numpy as np

from detection.arrays import Records
from detection.structure import bigrams, usual
from detection.structure.bigrams import probability
from detection.structure.compiling import compiled
from detection.structure.trees import (
    LEFT_EDGE,
    LOWER,
    RAISE,
    RELABEL,
    REPAIR,
    RIGHT_EDGE,
    UNWRAP,
    WRAP,
    WRAPPER,
    Treebank,
    label_of,
    load,
)
from detection.structure.usual import Usual, labels_at
from detection.treebank.features import NodeFeatures
from detection.treebank.forest import NONE

WIDEST_BRACKET = 8  # sisters that are wrapped or unwrapped
WIDEST_MOVE = 3  # sisters that are raised or lowered together
LEVELS = 3
LEAST_GAIN = -0.5  # the fuller models seldom favour a repair that loses more than this
LEAST_GAIN_OF_LABEL = 2.0  # a label that goes with a repair must gain twice this, as the usual one flatters any
PER_SENTENCE = 100  # the most repairs that are kept, so that time stays linear in the length of a sentence


class Grammar(NamedTuple):
    treebank: Treebank
    bigrams: Records
    phrases: Usual
    daughters: Usual


class Run(NamedTuple):
    """Adjacent sisters."""

    first: int
    last: int
    width: int


class Site(NamedTuple):
    """Where a run would go: under `target`, whose label is `mother`, between the labels `left` and `right`."""

    operation: int
    target: int
    mother: int
    left: int
    right: int
    levels: int
    edge: int
    ratio: float  # how much likelier the other bigrams become, over the probability of the run where it stands


def proposals(features: NodeFeatures, treebank: Treebank) -> Records:
    """Return repairs in the order of their sentences."""
    table = bigrams.counted(features, treebank)
    return _propose(Grammar(treebank, table, usual.of_phrases(features), usual.of_daughters(features)))


@compiled
def _propose(grammar: Grammar) -> Records:
    np.random.seed(0)  # Numba has a generator of its own for each thread
    kept, size = np.zeros(PER_SENTENCE, REPAIR), 0
    for sentence in range(len(grammar.treebank.first) - 1):
        if size + PER_SENTENCE > len(kept):
            kept = np.concatenate((kept, np.zeros(len(kept), REPAIR)))
        tree = load(grammar.treebank, sentence)
        bigrams.count(grammar.bigrams, tree, -1)
        found = _propose_for(grammar, tree, kept[size : size + PER_SENTENCE])
        bigrams.count(grammar.bigrams, tree, 1)
        for repair in kept[size : size + found]:
            repair.sentence = sentence
        size += found
    return kept[:size]


@compiled
def _propose_for(grammar: Grammar, tree: Records, kept: Records) -> int:
    """Fill `kept` with one sentence's repairs, and return how many they are."""
    size = 0
    for first in range(1, len(tree)):
        last = first if tree[first].length and tree[first].mother != WRAPPER else NONE
        for width in range(1, WIDEST_BRACKET + 1):
            if last == NONE:
                break
            run = Run(first, last, width)
            for site in _sites(grammar, tree, run):
                as_labelled = 1.0
                if site.operation != RELABEL:
                    as_labelled = site.ratio * _run_probability(grammar.bigrams, tree, run, tree[first].label, site)
                    size = _offer(kept, size, tree, run, site, tree[first].label, as_labelled)
                least = LEAST_GAIN_OF_LABEL if site.operation == RELABEL else 2 * LEAST_GAIN_OF_LABEL
                for label in _usual_labels(grammar, tree, run, site):
                    if label != NONE and label != tree[first].label:
                        ratio = site.ratio * _run_probability(grammar.bigrams, tree, run, label, site)
                        if ratio > np.exp(least) * as_labelled:
                            size = _offer(kept, size, tree, run, site, label, ratio)
            last = tree[last].right
    return size


@compiled
def _run_probability(table: Records, tree: Records, run: Run, first_label: int, site: Site) -> float:
    """Return the probability of the run at a site, from its left neighbour to its right one."""
    product, left, number = probability(table, site.mother, site.left, first_label), first_label, run.first
    while number != run.last:
        number = tree[number].right
        product *= probability(table, site.mother, left, tree[number].label)
        left = tree[number].label
    return product * probability(table, site.mother, left, site.right)


@compiled
def _sites(grammar: Grammar, tree: Records, run: Run) -> list[Site]:
    table, first, last = grammar.bigrams, tree[run.first], tree[run.last]
    phrase = tree[first.mother]
    mother, left, right = phrase.label, label_of(tree, first.left), label_of(tree, last.right)
    here = Site(RELABEL, first.mother, mother, left, right, 0, 0, 1.0)
    as_it_stands = _run_probability(table, tree, run, first.label, here)
    sites = [Site(RELABEL, here.target, mother, left, right, 0, 0, 1 / as_it_stands)] if run.width == 1 else [here][:0]

    for label in labels_at(grammar.phrases, mother, first.label, last.label):
        if label != NONE:
            outside = probability(table, mother, left, label) * probability(table, mother, label, right)
            sites.append(Site(WRAP, len(tree) - 1, label, NONE, NONE, 0, 0, outside / as_it_stands))

    if first.left == NONE and last.right == NONE:
        if phrase.mother != WRAPPER or (run.width == 1 and not first.word):  # a tree keeps one top phrase
            above, before, after = (
                label_of(tree, phrase.mother),
                label_of(tree, phrase.left),
                label_of(tree, phrase.right),
            )
            outside = probability(table, above, before, mother) * probability(table, above, mother, after)
            sites.append(Site(UNWRAP, phrase.mother, above, before, after, 0, 0, 1 / (outside * as_it_stands)))
    elif run.width <= WIDEST_MOVE:
        leaving = probability(table, mother, left, right) / as_it_stands
        for edge in (LEFT_EDGE, RIGHT_EDGE):
            _add_moves(sites, table, tree, run, edge, leaving)
    return sites


@compiled
def _add_moves(sites: list[Site], table: Records, tree: Records, run: Run, edge: int, leaving: float) -> None:
    """Add the sites above, if the run is at this edge of its mother, and those at this edge of its neighbour."""
    at_right = edge == RIGHT_EDGE
    below, outer = tree[run.first].mother, tree[run.last].right if at_right else tree[run.first].left
    for levels in range(1, LEVELS + 1):
        target = tree[below].mother
        if outer != NONE or target == WRAPPER:
            break
        outer = tree[below].right if at_right else tree[below].left
        left, right = (below, outer) if at_right else (outer, below)
        sites.append(_move(table, tree, RAISE, target, left, right, levels, edge, leaving))
        below = target

    target = tree[run.first].left if at_right else tree[run.last].right
    for levels in range(1, LEVELS + 1):
        if target == NONE or tree[target].word:
            break
        inner = tree[target].last if at_right else tree[target].first
        left, right = (inner, NONE) if at_right else (NONE, inner)
        sites.append(_move(table, tree, LOWER, target, left, right, levels, edge, leaving))
        target = inner


@compiled
def _move(
    table: Records,
    tree: Records,
    operation: int,
    target: int,
    left: int,
    right: int,
    levels: int,
    edge: int,
    leaving: float,
) -> Site:
    mother, before, after = label_of(tree, target), label_of(tree, left), label_of(tree, right)
    return Site(
        operation, target, mother, before, after, levels, edge, leaving / probability(table, mother, before, after)
    )


@compiled
def _usual_labels(grammar: Grammar, tree: Records, run: Run, site: Site) -> tuple[int, int]:
    """Return up to two labels that the corpus would give the run's first node at a site."""
    node = tree[run.first]
    if site.operation == RELABEL and not node.word:
        return labels_at(grammar.phrases, site.mother, tree[node.first].label, tree[node.last].label)
    if run.width > 1 and site.operation != WRAP:
        return NONE, NONE
    category = 0 if node.word else grammar.treebank.category[node.label]
    commonest, second = labels_at(grammar.daughters, site.mother, node.word, category)
    return commonest, second if site.operation == RELABEL else NONE


@compiled
def _offer(kept: Records, size: int, tree: Records, run: Run, site: Site, label: int, ratio: float) -> int:
    """Keep a repair that is promising or drawn as an example, if need be in the place of the weakest."""
    relabels = label != tree[run.first].label
    is_example = not relabels and np.random.random() < ratio / (1 + ratio)  # see `weights`
    gain = np.log(ratio)
    if gain < LEAST_GAIN and not is_example:
        return size
    repair = kept[size if size < len(kept) else np.argmin(kept["gain"])]
    if size < len(kept) or gain > repair.gain:
        repair.operation, repair.target, repair.levels, repair.edge = (
            site.operation,
            site.target,
            site.levels,
            site.edge,
        )
        repair.first, repair.last, repair.width = run
        repair.phrase_label = site.mother if site.operation == WRAP else NONE
        repair.new_label = label if relabels else NONE
        repair.gain, repair.is_example = gain, is_example
    return min(size + 1, len(kept))
