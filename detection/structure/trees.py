"""One sentence as an array of linked nodes, in which a repair can be tried quickly.

A node's number is its place in the sentence, from the wrapper at 0. One spare node follows, for a new phrase.
"""

from typing import NamedTuple

import numpy as np

from detection.arrays import Ints, Records
from detection.structure.compiling import compiled
from detection.treebank.features import NodeFeatures
from detection.treebank.forest import NONE

WRAPPER = 0
OWN_FIELDS = ("label", "word", "priority", "mother")  # as in `NodeFeatures`; a phrase's word is 0
LINKED_FIELDS = ("first", "last", "head", "left", "right", "first_leaf", "last_leaf", "length")  # set by `link`
NODE = np.dtype([(name, np.int64) for name in OWN_FIELDS + LINKED_FIELDS])

RAISE, LOWER, WRAP, UNWRAP, RELABEL = range(5)
LEFT_EDGE, RIGHT_EDGE = -1, 1
# Every repair gives a run of sisters another mother. An unwrapped phrase loses all its daughters, and so is gone.
REPAIR = np.dtype(
    [
        ("sentence", np.int32),
        ("operation", np.int32),
        ("first", np.int32),  # the run's first node
        ("last", np.int32),
        ("width", np.int32),  # the sisters in the run
        ("target", np.int32),  # their new mother: the spare node for WRAP, and the old one for RELABEL
        ("phrase_label", np.int32),  # of the new phrase, or NONE
        ("new_label", np.int32),  # of the run's first node, or NONE
        ("levels", np.int32),  # how far the run is raised or lowered
        ("edge", np.int32),  # of the lower phrase, where the run leaves or joins it
        ("gain", np.float32),  # in log likelihood, by the bigram grammar
        ("is_example", np.bool_),  # drawn for learning the models' weights
    ],
    align=True,
)


class Treebank(NamedTuple):
    """The arrays of `NodeFeatures` that compiled code reads."""

    first: Ints  # sentence -> its wrapper; one more entry marks the end
    label: Ints  # node -> ...
    word: Ints
    priority: Ints
    mother: Ints  # NONE for metadata too, which thus is no part of any tree
    category: Ints  # label -> ...
    phrase_priority: Ints
    word_priority: Ints

    @classmethod
    def of(cls, features: NodeFeatures) -> Treebank:
        forest = features.forest
        of_nodes = (features.label, features.word, features.priority, np.where(features.real, forest.mother, NONE))
        arrays = (forest.first, *of_nodes, features.label_category, *features.head_priority)
        return cls(*(np.asarray(each, np.int32) for each in arrays))


@compiled
def load(treebank: Treebank, sentence: int) -> Records:
    """Return a sentence's tree. That of an unreadable one has only the spare node."""
    start = treebank.first[sentence]
    tree = np.zeros(treebank.first[sentence + 1] - start + 1, NODE)
    for number in range(len(tree) - 1):
        node, mother = tree[number], treebank.mother[start + number]
        node.label = treebank.label[start + number]
        node.word = treebank.word[start + number]
        node.priority = treebank.priority[start + number]
        node.mother = NONE if mother == NONE else mother - start
    link(tree)
    return tree


@compiled
def link(tree: Records) -> None:
    """Work out the linked fields from the mothers, climbing from each leaf in turn. Unreached nodes have length 0."""
    for node in tree:
        node.first = node.last = node.head = node.left = node.right = NONE
        node.length = 0
    for leaf in range(len(tree)):
        number = leaf if tree[leaf].word and tree[leaf].mother != NONE else NONE
        while number != NONE:
            node = tree[number]
            if not node.length:
                node.first_leaf = leaf
                if node.mother != NONE:
                    _append(tree, node.mother, number)
            node.last_leaf = leaf
            node.length += 1
            number = node.mother


@compiled
def _append(tree: Records, phrase: int, daughter: int) -> None:
    mother = tree[phrase]
    if mother.first == NONE:
        mother.first = mother.head = daughter
    else:
        tree[mother.last].right = daughter
    tree[daughter].left = mother.last
    mother.last = daughter
    if tree[daughter].priority > tree[mother.head].priority:
        mother.head = daughter


@compiled
def repaired(treebank: Treebank, tree: Records, repair: Records) -> Records:
    """Return a copy of the tree with the repair made."""
    result = tree.copy()
    if repair["operation"] == WRAP:
        phrase = result[repair["target"]]
        phrase.label = repair["phrase_label"]
        phrase.priority = treebank.phrase_priority[phrase.label]
        phrase.mother = tree[repair["first"]].mother
    number = repair["first"]
    for _sister in range(repair["width"]):
        result[number].mother = repair["target"]
        number = tree[number].right
    if repair["new_label"] != NONE:
        node = result[repair["first"]]
        node.label = repair["new_label"]
        if node.priority:
            node.priority = treebank.word_priority[node.label] if node.word else treebank.phrase_priority[node.label]
    link(result)
    return result


@compiled
def label_of(tree: Records, number: int) -> int:
    """Return a node's label, or NONE for the edge of a phrase."""
    return NONE if number == NONE else int(tree[number].label)


@compiled
def head_leaf(tree: Records, number: int) -> int:
    while tree[number].head != NONE:
        number = tree[number].head
    return number
