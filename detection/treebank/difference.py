"""Compare two versions of a sentence, which are sentences `old` and `new` of one forest."""

from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from detection.treebank.forest import NONE, Forest, NodeKey
from detection.treebank.outline import Outline, outline


class Node(NamedTuple):
    key: NodeKey
    word: str
    mother: NodeKey | None
    rule: tuple[int, ...]  # the categories of its mother and its daughters


def _span(forest: Forest, sentence: int) -> slice:
    return slice(forest.first[sentence], forest.first[sentence + 1])


def real_words(forest: Forest, sentence: int) -> list[str]:
    nodes = _span(forest, sentence)
    return [forest.words[word] for word in forest.word[nodes][forest.is_word[nodes]].tolist()]


def brackets(forest: Forest, sentence: int) -> Counter[tuple[int, int, str, str]]:
    """Count a sentence's nodes by their first word, the word after their last, their label, and the word they hold."""
    nodes = _span(forest, sentence)
    starts, ends = (column[nodes].tolist() for column in forest.span)
    labels = [forest.labels[label] for label in forest.label[nodes].tolist()]
    return Counter(zip(starts, ends, labels, [forest.words[word] for word in forest.word[nodes].tolist()], strict=True))


def _nodes(forest: Forest, sentence: int) -> list[Node]:
    nodes = _span(forest, sentence)
    keys, categories = forest.all_keys[nodes], forest.category[nodes].tolist()
    mothers = np.maximum(forest.mother[nodes] - forest.first[sentence], NONE).tolist()
    rules = [[categories[mother] if mother != NONE else NONE] for mother in mothers]
    for category, mother in zip(categories[1:], mothers[1:], strict=True):
        rules[mother].append(category)
    words = [forest.words[word] for word in forest.word[nodes].tolist()]
    mother_keys = [keys[mother] if mother != NONE else None for mother in mothers]
    return list(map(Node, keys, words, mother_keys, map(tuple, rules), strict=True))


class Difference:
    def __init__(self, forest: Forest, old: int, new: int) -> None:
        self.forest, self.sentences = forest, (old, new)
        before, after = real_words(forest, old), real_words(forest, new)
        self.words_changed = before != after
        self._boundary = {0: 0}  # a gap between old words -> the same gap between the new ones
        alike = SequenceMatcher(None, before, after, False).get_opcodes() if self.words_changed else []
        for _tag, i, end, j, stop in alike:
            self._boundary |= {i + k: j + k for k in range(end - i) if end - i == stop - j} | {end: stop}
        self.old_nodes = _nodes(forest, old)
        self.new_nodes = {node.key: node for node in _nodes(forest, new)}

    def moved(self, key: NodeKey) -> NodeKey:
        """Return an old node's key with its span counted in the new words."""
        if not self.words_changed:
            return key
        return key._replace(start=self._boundary.get(key.start, NONE), end=self._boundary.get(key.end, NONE))

    def outlines(self) -> tuple[Outline | None, Outline | None]:
        """Return both trees, with the nodes marked that are new, gone, respelt or under another mother."""
        kept = {}
        for number, old in enumerate(self.old_nodes):
            new = self.new_nodes.get(self.moved(old.key))
            if new and new.word == old.word and self._same_mother(old.mother, new.mother):
                kept[new.key] = number
        gone = set(range(1, len(self.old_nodes))) - set(kept.values())
        added = {number for number, key in enumerate(self.new_nodes) if number and key not in kept}
        if not self.old_nodes or not self.new_nodes:
            gone = added = set()
        return outline(self.forest, self.sentences[0], gone), outline(self.forest, self.sentences[1], added)

    def _same_mother(self, old: NodeKey | None, new: NodeKey | None) -> bool:
        return not old or not new or old.label == new.label or self.moved(old)[:2] == new[:2]
