"""Try every repair on the bigram grammar, and keep the promising ones and some examples to learn from."""

from typing import NamedTuple

import numpy as np

from detection.arrays import Records
from detection.structure import bigrams, usual
from detection.structure.compiling import compiled
from detection.structure.sites import Gap, Run, Site, run_probability, sites_of
from detection.structure.trees import RELABEL, REPAIR, WRAP, WRAPPER, Treebank, load
from detection.structure.usual import Usual, labels_at
from detection.treebank.features import NodeFeatures
from detection.treebank.forest import NONE

WIDEST_BRACKET = 8  # sisters that are wrapped or unwrapped
LEAST_GAIN = -0.5  # in log likelihood; the fuller models seldom favour a repair that loses more
LEAST_GAIN_OF_LABEL = 2.0  # of another label alone
LEAST_GAIN_OF_CARRIED_LABEL = 4.0  # over the same repair without it, since the usual label flatters any repair
PER_SENTENCE = 100  # the most repairs that are kept, so that time stays linear in the length of a sentence


class Grammar(NamedTuple):
    treebank: Treebank
    bigrams: Records
    phrases: Usual
    daughters: Usual


def proposals(features: NodeFeatures, treebank: Treebank) -> Records:
    """Return repairs, as `trees.REPAIR`, in the order of their sentences."""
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
    for run in _runs(tree):
        own = tree[run.first].label
        for site in sites_of(grammar.bigrams, grammar.phrases, tree, run):
            least = np.exp(LEAST_GAIN_OF_LABEL)
            if site.operation != RELABEL:
                ratio = site.ratio * run_probability(grammar.bigrams, tree, run, own, site.gap)
                size = _offer(kept, size, run, site, NONE, ratio)
                least = ratio * np.exp(LEAST_GAIN_OF_CARRIED_LABEL)
            for label in _usual_labels(grammar, tree, run, site):
                if label != NONE and label != own:
                    ratio = site.ratio * run_probability(grammar.bigrams, tree, run, label, site.gap)
                    ratio *= _inside_ratio(grammar.bigrams, tree, run.first, label)
                    if ratio > least:
                        size = _offer(kept, size, run, site, label, ratio)
    return size


@compiled
def _runs(tree: Records) -> list[Run]:
    runs = []
    for first in range(len(tree)):
        if tree[first].length and tree[first].mother > WRAPPER:
            last, width = first, 1
            while last != NONE and width <= WIDEST_BRACKET:
                runs.append(Run(first, last, width))
                last, width = tree[last].right, width + 1
    return runs


@compiled
def _usual_labels(grammar: Grammar, tree: Records, run: Run, site: Site) -> tuple[int, int]:
    """Return up to two labels that the corpus would give the run's first node at a site."""
    node = tree[run.first]
    if run.width > 1 and site.operation != WRAP:
        return NONE, NONE
    if site.operation == RELABEL and not node.word:
        return labels_at(grammar.phrases, site.gap.mother, tree[node.first].label, tree[node.last].label)
    category = 0 if node.word else grammar.treebank.category[node.label]
    commonest, second = labels_at(grammar.daughters, site.gap.mother, node.word, category)
    return commonest, second if site.operation == RELABEL else NONE


@compiled
def _inside_ratio(table: Records, tree: Records, number: int, label: int) -> float:
    """Return how much likelier a node's daughters are under another label."""
    node = tree[number]
    if node.word:
        return 1.0
    daughters, first_label = Run(node.first, node.last, 0), tree[node.first].label
    relabelled = run_probability(table, tree, daughters, first_label, Gap(label, NONE, NONE))
    as_it_stands = run_probability(table, tree, daughters, first_label, Gap(node.label, NONE, NONE))
    return relabelled / as_it_stands if as_it_stands else 1.0  # that of a very wide phrase rounds to 0


@compiled
def _offer(kept: Records, size: int, run: Run, site: Site, new_label: int, ratio: float) -> int:
    """Keep a repair that is promising or drawn as an example, if need be in the place of the weakest."""
    is_example = new_label == NONE and np.random.random() < ratio / (1 + ratio)  # see `weights`
    if ratio < np.exp(LEAST_GAIN) and not is_example:
        return size
    gain = np.log(ratio)
    repair = kept[size if size < len(kept) else np.argmin(kept["gain"])]
    if size < len(kept) or gain > repair.gain:
        repair.operation, repair.target = site.operation, site.target
        repair.levels, repair.edge = site.levels, site.edge
        repair.first, repair.last, repair.width = run
        repair.phrase_label = site.gap.mother if site.operation == WRAP else NONE
        repair.new_label, repair.gain, repair.is_example = new_label, gain, is_example
    return min(size + 1, len(kept))
