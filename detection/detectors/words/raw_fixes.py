"""The fixes that make a tree's words those of its raw sentence."""

import re
import unicodedata
from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np

from detection.arrays import mix
from detection.detectors.words.spelling import respelling
from detection.findings import Fix, Study
from detection.messages import Message, _
from detection.treebank.edits import Edit
from detection.treebank.features import at
from detection.treebank.head_marks import mark_of
from detection.treebank.labels import Label
from detection.treebank.syllables import syllables
from detection.treebank.vocabulary import Vocabulary

INSERT_BEFORE = _("Change the words: insert “{usual}” before “{found}”")
INSERT_AFTER = _("Change the words: insert “{usual}” after “{found}”")
REMOVE = _("Change the words: remove “{found}”")
CHUNK = re.compile(r"[^\s()]+")  # round brackets are left out, as treebanks write them in their own ways


class Site(NamedTuple):
    """Where lost text may go."""

    node: int  # the word beside it
    after: bool  # whether it goes after that word, or before


class RawFixes:
    def __init__(self, study: Study, vocabulary: Vocabulary) -> None:
        self.forest, self.tagset, self.vocabulary = study.forest, study.tagset, vocabulary

    def word(self, node: int) -> str:
        return self.forest.words[self.forest.word[node]]

    def removing(self, node: int) -> Fix:
        return Fix(Message(REMOVE, {"found": self.word(node)}), Edit("remove_word", text=self.word(node)))

    def replacing(self, node: int, text: str) -> Fix:
        return respelling(self.word(node), self.vocabulary.joiner.join(self._chunks(text)))

    def restoring(self, text: str, sites: list[Site]) -> tuple[int, tuple[Fix, ...]]:
        """Return the word to flag, and the fixes: lost text is a word of its own, or completes that one."""
        chunks = [chunk for chunk in self._chunks(text) if syllables(chunk)]
        words = self.vocabulary.segment(chunks)
        apart = max(sites, key=lambda site: self._fit(site, words))
        if not self.vocabulary.joins_syllables or len(words) > 1:
            return apart.node, (self._inserting(apart, words),)
        together = max(sites, key=lambda site: self._completion(site, words[0]))
        if any(self._completion(together, words[0])):
            return together.node, (self._completing(together, words[0]), self._inserting(together, words))
        return apart.node, (self._inserting(apart, words), self._completing(apart, words[0]))

    def _chunks(self, text: str) -> list[str]:
        """Cut raw text at its spaces, with letters composed or not as most of the corpus's are."""
        return CHUNK.findall(unicodedata.normalize(self.vocabulary.normal_form, text))

    def _completed(self, site: Site, lost: str) -> str:
        pieces = (self.word(site.node), lost) if site.after else (lost, self.word(site.node))
        return self.vocabulary.joiner.join(pieces)

    def _completion(self, site: Site, lost: str) -> tuple[int, bool]:
        """Return how often the corpus has the completed word, and whether what is left of it occurs nowhere else."""
        word = self.word(site.node)
        is_fragment = len(syllables(word)) == len(syllables(lost)) == len(self.vocabulary.nodes(word)) == 1
        return len(self.vocabulary.nodes(self._completed(site, lost))), is_fragment and word.isalpha()

    def _completing(self, site: Site, lost: str) -> Fix:
        return respelling(self.word(site.node), self._completed(site, lost))

    def _inserting(self, site: Site, words: list[str]) -> Fix:
        labels = [Label(self.vocabulary.tag(word)) for word in words]
        if (head := self._lost_head(site, words)) is not None:
            labels[head] = labels[head]._replace(functions=(self.tagset.head_mark,))
        text = " ".join(f"({label} {word})" for label, word in zip(labels, words, strict=True))
        names = {"found": self.word(site.node), "usual": " ".join(words)}
        if site.after:
            return Fix(Message(INSERT_AFTER, names), Edit("insert_after", text=text))
        return Fix(Message(INSERT_BEFORE, names), Edit("insert_before", text=text))

    def _lost_head(self, site: Site, words: list[str]) -> int | None:
        """If the phrase has no head, return the place of the first word that can be one."""
        forest, mother = self.forest, self.forest.mother[site.node]
        below = np.arange(mother + 1, forest.after[mother])
        sisters = forest.label[below[forest.mother[below] == mother]]
        if not self.tagset.head_mark or any(mark_of(forest.labels[label]) for label in sisters):
            return None
        heads = self.tagset.heads.get(forest.categories[forest.category[mother]], [])
        return next((place for place, word in enumerate(words) if self.vocabulary.tag(word) in heads), None)

    def _fit(self, site: Site, words: list[str]) -> tuple[bool, int]:
        """Return whether the words give a phrase its head, and how often their tag has such a sister."""
        forest = self.forest
        tag = forest.categories.index(self.vocabulary.tag(words[0 if site.after else -1]))
        (key,) = mix(forest.category[forest.mother[site.node]], forest.label[site.node], tag).tolist()
        return self._lost_head(site, words) is not None, self._sisters[site.after][key]

    @cached_property
    def _sisters(self) -> dict[bool, Counter[int]]:
        """For each side, count the words by their mother, their label, and their sister's category."""
        forest = self.forest
        words = np.flatnonzero(forest.is_word)
        context = forest.category[forest.mother[words]], forest.label[words]
        sides = {True: forest.right, False: forest.left}
        return {
            after: Counter(mix(*context, at(forest.category, side[words])).tolist()) for after, side in sides.items()
        }
