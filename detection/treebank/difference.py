"""Compare two versions of a sentence, which are sentences `old` and `new` of one forest."""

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


def real_words(forest: Forest, sentence: int) -> list[str]:
    nodes = np.array(forest.nodes(sentence), int)
    return [forest.words[word] for word in forest.word[nodes[forest.is_word[nodes]]].tolist()]


def _nodes(forest: Forest, sentence: int) -> list[Node]:
    nodes = np.array(forest.nodes(sentence), int)
    keys, categories = forest.keys(nodes), forest.category[nodes].tolist()
    mothers = np.maximum(forest.mother[nodes] - forest.first[sentence], NONE).tolist()
    rules = [[categories[mother] if mother != NONE else NONE] for mother in mothers]
    for category, mother in zip(categories[1:], mothers[1:], strict=True):
        rules[mother].append(category)
    words = [forest.words[word] for word in forest.word[nodes].tolist()]
    columns = zip(keys, words, mothers, rules, strict=True)
    return [
        Node(key, word, keys[mother] if mother != NONE else None, tuple(rule)) for key, word, mother, rule in columns
    ]


class Difference:
    def __init__(self, forest: Forest, old: int, new: int) -> None:
        self.forest, self.sentences = forest, (old, new)
        before, after = real_words(forest, old), real_words(forest, new)
        self.words_changed = before != after
        self._boundary = {0: 0}  # a gap between old words -> the same gap between the new ones
        for _tag, i, end, j, stop in SequenceMatcher(None, before, after, False).get_opcodes():
            self._boundary |= {i + k: j + k for k in range(end - i) if end - i == stop - j} | {end: stop}
        self.old_nodes = _nodes(forest, old)
        self.new_nodes = {node.key: node for node in _nodes(forest, new)}

    def moved(self, key: NodeKey) -> NodeKey:
        """Return an old node's key with its span counted in the new words."""
        return key._replace(start=self._boundary.get(key.start, NONE), end=self._boundary.get(key.end, NONE))

    def survivors(self) -> dict[NodeKey, NodeKey]:
        """Map the key of each old node that still has its word and its rule to its key now."""
        pairs = ((node, self.new_nodes.get(self.moved(node.key))) for node in self.old_nodes)
        return {old.key: new.key for old, new in pairs if new and (old.word, old.rule) == (new.word, new.rule)}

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
