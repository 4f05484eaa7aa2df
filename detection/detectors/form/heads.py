"""Phrases whose marked head has a tag that the tag set does not list for them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from detection.arrays import Ints
from detection.chances import SLIP_RATE, slip_chance
from detection.findings import Finding, Fix, Flag, Kind
from detection.messages import Message, _
from detection.ranking.links import Patterns, category_pattern
from detection.ranking.questions import RELABEL
from detection.treebank.edits import Edit
from detection.treebank.features import NodeFeatures
from detection.treebank.labels import Label
from detection.treebank.typos.usage import is_regular

HEAD = _("{found} is not a usual head of {mother}, and heads it only {times}.")
MOVE_MARK = _("Move the head mark from {found} to {usual}")
TAKE_MARK = _("Take the head mark off {found}")
RARITY = round(1 / SLIP_RATE)  # an unusual head is a convention unless the usual ones are this many times commoner


class Remedy(NamedTuple):
    node: int
    kind: Kind
    change: str = ""  # names it in the flag's rule
    fixes: tuple[Fix, ...] = ()


def unusual_heads(features: NodeFeatures, mistyped: list[int]) -> Iterator[Finding]:
    """The chance of each follows from how regularly both the phrase and the tag keep to the tag set's list."""
    if not features.tagset.heads:
        return
    heads, patterns, skipped = Heads(features), Patterns(features), set(mistyped)
    phrases, tags = heads.mother_category, features.category[heads.nodes]
    for phrase, label in sorted(set(zip(phrases[heads.is_unusual], heads.label[heads.is_unusual], strict=True))):
        nodes = heads.nodes[(phrases == phrase) & (heads.label == label)]
        of_phrase, of_tag = phrases == phrase, tags == features.category[nodes[0]]
        usual = [int((among & heads.is_usual).sum()) for among in (of_phrase, of_tag)]
        if not min(usual) or is_regular(len(nodes), min(usual), RARITY):
            continue
        unusual = [int((among & heads.is_unusual).sum()) for among in (of_phrase, of_tag)]
        chance = round(slip_chance(unusual[0], usual[0]) * slip_chance(unusual[1], usual[1]), 3)
        found, mother = features.labels[label], features.forest.categories[phrase]
        links = {"times": ("pattern", f"{patterns.label(found)} <: (* !< *) > {category_pattern(mother)}")}
        reason = Message(HEAD, {"found": found, "mother": mother, "times": len(nodes)}, links)
        for head in nodes.tolist():
            if skipped.isdisjoint((head, int(features.forest.mother[head]))):
                remedy = heads.remedy(head)
                flag = Flag("form", f"{mother} → … {found} …{remedy.change}")
                yield Finding(remedy.node, chance, flag, reason, remedy.fixes, kind=remedy.kind)


class Heads:
    """The leaves with a head mark, under the phrases whose heads the tag set lists. Each array has one entry a head."""

    def __init__(self, features: NodeFeatures) -> None:
        self.features, self.forest = features, features.forest
        tagset, categories = features.tagset, self.forest.categories
        self.may_head = np.zeros((len(categories), len(categories)), bool)  # [phrase, tag]
        for phrase, name in enumerate(categories):
            if usual := tagset.heads.get(name):
                merged = {tag for head in usual for tag in (head, *tagset.merged.get(head, []))}
                self.may_head[phrase] = [tag in merged for tag in categories]
        nodes = np.flatnonzero(features.is_head & ~self.forest.is_phrase)
        listed = np.array([name in tagset.heads for name in categories])
        self.nodes = nodes[listed[features.category[self.forest.mother[nodes]]]]
        self.label = features.label[self.nodes]
        self.mother_category = features.category[self.forest.mother[self.nodes]]
        self.is_usual = self.may_head[self.mother_category, features.category[self.nodes]]
        self.is_unusual = ~self.is_usual

        words = np.flatnonzero(np.isin(features.word, features.word[self.nodes[self.is_unusual]]))
        self._tags_of_word = _grouped(features.word[words], features.category[words])
        phrases = self.forest.mother[self.nodes[self.is_usual]]
        phrases = phrases[self.forest.depth[phrases] > 0]
        self._labels_under = _grouped(features.category[self.forest.mother[phrases]], features.label[phrases])

    def remedy(self, head: int) -> Remedy:
        """The fault may lie in the word's tag, in the place of the mark, or in the phrase's label."""
        features, phrase = self.features, int(self.forest.mother[head])
        may_head = self.may_head[features.category[phrase]]
        tags = self._tags_of_word[int(features.word[head])]
        tag = max(tags, key=lambda each: (may_head[each], tags[each]))
        retagging = self._recategorised(head, tag, Kind.TAG) if may_head[tag] else None
        if retagging and tags[tag] > tags.total() / 2:
            return retagging
        sisters = [node for node in features.daughters_of(phrase) if may_head[features.category[node]]]
        if features.is_head[sisters].any():
            return retagging or self._unmarking(head)
        if sisters:
            title = Message(MOVE_MARK, {"found": features.shown(head), "usual": features.shown(sisters[0])})
            fix = Fix(title, Edit("head", text=features.head_mark))
            marked = f"{features.shown(sisters[0])}-{features.head_mark}"
            return Remedy(sisters[0], Kind.HEAD_MARK, f" ⇒ {marked}", (fix,))
        return self._relabelling(phrase, head) or retagging or Remedy(phrase, Kind.CATEGORY)

    def _unmarking(self, head: int) -> Remedy:
        found, mark = self.features.shown(head), self.features.head_mark
        fix = Fix(Message(TAKE_MARK, {"found": found}), Edit("head", text=mark))
        return Remedy(head, Kind.HEAD_MARK, f" ⇒ {Label.parse(found).category}", (fix,))

    def _relabelling(self, phrase: int, head: int) -> Remedy | None:
        """Choose among the labels that suit the head, keep the function tags, and occur under the same mother."""
        features, own = self.features, Label.parse(self.features.shown(phrase))
        for label, _times in self._labels_under[int(features.category[self.forest.mother[phrase]])].most_common():
            other = Label.parse(features.labels[label])
            category = self.forest.categories.index(other.category)
            if other.functions == own.functions and self.may_head[category, features.category[head]]:
                return self._recategorised(phrase, category, Kind.CATEGORY)
        return None

    def _recategorised(self, node: int, category: int, kind: Kind) -> Remedy:
        found, name = self.features.shown(node), self.forest.categories[category]
        usual = str(Label.parse(found)._replace(category=name))
        fix = Fix(Message(RELABEL, {"found": found, "usual": usual}), Edit("category", text=name))
        return Remedy(node, kind, f" ⇒ {usual if kind is Kind.TAG else name}", (fix,))


def _grouped(keys: Ints, values: Ints) -> dict[int, Counter[int]]:
    """Count the values that go with each key."""
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    width = int(values.max(initial=0)) + 1
    pairs, times = np.unique(keys.astype(np.int64) * width + values, return_counts=True)
    for pair, count in zip(pairs.tolist(), times.tolist(), strict=True):
        counts[pair // width][pair % width] = count
    return counts
