"""Small pieces of structure that a linguist can search for, and the reasons that are made of their counts."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from detection.arrays import Ints, group, mix
from detection.messages import Message, _
from detection.ranking.links import Patterns, named
from detection.treebank.features import NodeFeatures, at
from detection.treebank.forest import NONE

CONTRAST = _("The corpus has {found} {times}, but {usual} {usual_times}.")
TOGETHER = _(
    "No one count decides, but the words and the phrases around favour the repair. The corpus has {found} {times}."
)
ADJOINS = _("{left} straight before {right} in {mother}")
BEGINS = _("{right} at the start of {mother}")
ENDS = _("{left} at the end of {mother}")
NESTED = _("{label} in {mother} under {grandmother}")
WORD = _("“{word}” as {label} in {mother}")

NEIGHBOURS, NESTING, LEXICAL = range(3)


class Daughter(NamedTuple):
    node: int
    label: int
    word: int


class Phrase(NamedTuple):
    """A phrase as it stands or as it would be. Labels and words are numbered as in `NodeFeatures`."""

    label: int
    mother_label: int
    daughters: list[Daughter]

    @classmethod
    def at(cls, of: NodeFeatures, node: int) -> Phrase:
        daughters = [Daughter(int(each), int(of.label[each]), int(of.word[each])) for each in of.daughters_of(node)]
        mother = of.forest.mother[node]
        return cls(int(of.label[node]), NONE if mother == NONE else int(of.label[mother]), daughters)


class Configuration(NamedTuple):
    """A daughter's label under a mother's, with one thing more."""

    sort: int
    mother: int
    label: int  # NONE for the end of the phrase
    other: int  # by sort: the left sister's label or NONE, the grandmother's label, or the word


class Seen(NamedTuple):
    times: int
    daughter: int  # of the first phrase that has it


class Configurations:
    def __init__(self, of: NodeFeatures) -> None:
        self._of, self._patterns = of, Patterns(of)

    @cached_property
    def _seen(self) -> dict[tuple[int, ...], Seen]:
        of, forest = self._of, self._of.forest
        nodes = np.flatnonzero(forest.depth > 0)
        last, nested, words = (
            nodes[forest.right[nodes] == NONE],
            nodes[forest.depth[nodes] > 1],
            nodes[of.word[nodes] > 0],
        )
        return {
            **self._count(NEIGHBOURS, nodes, of.label[nodes], at(of.label, forest.left[nodes])),
            **self._count(NEIGHBOURS, last, np.full(len(last), NONE), of.label[last]),
            **self._count(NESTING, nested, of.label[nested], of.label[forest.mother[forest.mother[nested]]]),
            **self._count(LEXICAL, words, of.label[words], of.word[words]),
        }

    def _count(self, sort: int, nodes: Ints, label: Ints, other: Ints) -> dict[tuple[int, ...], Seen]:
        mother = self._of.label[self._of.forest.mother[nodes]]
        number, first = group(mix(mother, label, other))
        keys = np.column_stack([np.full(len(first), sort), mother[first], label[first], other[first]]).tolist()
        seen = map(Seen, np.bincount(number).tolist(), nodes[first].tolist(), strict=True)
        return dict(zip(map(tuple, keys), seen, strict=True))

    def times(self, configuration: Configuration) -> int:
        return self._seen[configuration].times if configuration in self._seen else 0

    def example(self, configuration: Configuration) -> tuple[int, ...]:
        """Return a phrase that has it, or a top phrase where the wrapper does."""
        node = self._seen[configuration].daughter
        return (node if self._of.forest.depth[node] == 1 else int(self._of.forest.mother[node]),)

    def contrast(self, before: Sequence[Phrase], after: Sequence[Phrase]) -> tuple[Message, tuple[int, ...]]:
        """Set what a repair removes against what takes its place, where their counts differ most. Give an example."""
        old, new = dict.fromkeys(_of_phrases(before)), dict.fromkeys(_of_phrases(after))
        lost = sorted((each for each in old if each not in new), key=self.times) or list(old)
        gained = [each for each in new if each not in old]
        pairs = [(found, usual) for found in lost for usual in gained if _replaces(usual, found)]
        pairs = [(found, usual) for found, usual in pairs if self.times(usual) > self.times(found)]
        if not pairs:
            return self.reason(TOGETHER, found=lost[0]), ()
        found, usual = max(pairs, key=lambda pair: self.times(pair[1]) / self.times(pair[0]) ** 2)
        return self.reason(CONTRAST, found=found, usual=usual), self.example(usual)

    def reason(self, template: str, found: Configuration, usual: Configuration | None = None) -> Message:
        values = {"found": self._worded(found), "times": self.times(found)}
        links = {"times": ("pattern", self._pattern(found))}
        if usual:
            values |= {"usual": self._worded(usual), "usual_times": self.times(usual)}
            links["usual_times"] = ("pattern", self._pattern(usual))
        return Message(template, values, links)

    def _name(self, label: int) -> str:
        return self._of.labels[label] or "ROOT"

    def _worded(self, configuration: Configuration) -> Message:
        sort, mother, label, other = configuration
        values = {"mother": self._name(mother)}
        if sort == NESTING:
            return Message(NESTED, values | {"label": named(self._name(label)), "grandmother": self._name(other)})
        if sort == LEXICAL:
            leaf = self._seen[configuration].daughter
            word = (
                self._of.words[other]
                if self._of.words[other][:1] == "*"
                else self._of.forest.words[self._of.forest.word[leaf]]
            )
            return Message(WORD, values | {"label": named(self._name(label)), "word": word})
        sides = {side: named(self._name(each)) for side, each in (("left", other), ("right", label)) if each != NONE}
        return Message(BEGINS if other == NONE else ENDS if label == NONE else ADJOINS, values | sides)

    def _pattern(self, configuration: Configuration) -> str:
        sort, mother, label, other = configuration

        def node(number: int) -> str:
            return self._patterns.label(self._name(number))

        if sort == NESTING:
            return f"{node(label)} < * > ({node(mother)} > {node(other)})"
        if sort == LEXICAL:
            return f"{node(label)} < {self._patterns.word(self._seen[configuration].daughter)} > {node(mother)}"
        if other == NONE:
            return f"{node(label)} < * >, {node(mother)}"
        if label == NONE:
            return f"{node(other)} < * >- {node(mother)}"
        return f"{node(label)} $, {node(other)} > {node(mother)}"


def _of_phrases(phrases: Sequence[Phrase]) -> Iterator[Configuration]:
    for phrase in phrases:
        for left, right in pairwise([NONE, *(each.label for each in phrase.daughters), NONE]):
            yield Configuration(NEIGHBOURS, phrase.label, right, left)
        for daughter in phrase.daughters:
            if phrase.mother_label != NONE:
                yield Configuration(NESTING, phrase.label, daughter.label, phrase.mother_label)
            if daughter.word:
                yield Configuration(LEXICAL, phrase.label, daughter.label, daughter.word)


def _replaces(usual: Configuration, found: Configuration) -> bool:
    """Tell whether two configurations are about the same node or word, so that their counts can be compared."""
    if usual.sort != found.sort:
        return False
    same_label, same_other = usual.label == found.label != NONE, usual.other == found.other != NONE
    if found.sort == NEIGHBOURS:
        return same_label or same_other
    return same_label and (same_other or found.sort == NESTING)
