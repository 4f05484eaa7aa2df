"""Syllables that a tree has lost, gained or changed, by the `.raw` file beside it."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from detection.arrays import Ints
from detection.chances import slip_chance
from detection.detectors.words.raw_fixes import RawFixes, Site
from detection.findings import Finding, Fix, Flag, Kind, Study
from detection.messages import Message, _
from detection.treebank.forest import Forest
from detection.treebank.labels import fold
from detection.treebank.pairing import changed_sentences
from detection.treebank.syllables import syllables
from detection.treebank.vocabulary import Vocabulary
from detection.treebank.word_differences import Changed, Lost, differences

LOST = _("The tree lacks “{usual}”. {file} has: {sentence}")
ADDED = _("“{found}” is not in the raw text. {file} has: {sentence}")
CHANGED = _("The tree has “{found}” for “{usual}”. {file} has: {sentence}")
RULES = {LOST: "∅ ⇒ x (.raw)", ADDED: "x ⇒ ∅ (.raw)", CHANGED: "x ⇒ y (.raw)"}
LONGEST_QUOTE = 400  # characters of the raw sentence in a reason


class Mismatch(NamedTuple):
    node: int
    reason: str
    texts: dict[str, str]  # what is `found` in the tree, and what is `usual`: in the raw text
    fixes: tuple[Fix, ...]


def find(study: Study, vocabulary: Vocabulary) -> Iterator[Finding]:
    """The more often the texts differ in one way, the likelier it is that somebody meant to edit them."""
    forest, fixes = study.forest, RawFixes(study, vocabulary)
    folded = cache(lambda text: [syllable.folded for syllable in syllables(text)])
    found, compared = [], 0
    for raw in study.raw_files:
        leaves = [_word_nodes(forest, sentence) for sentence in raw.sentences]
        words = ([forest.words[word] for word in forest.word[nodes].tolist()] for nodes in leaves)
        trees = [[syllable for word in sentence for syllable in folded(word)] for sentence in words]
        texts = [[syllable for chunk in text.split() for syllable in folded(chunk)] for text in raw.texts]
        compared += min(sum(map(len, trees)), sum(map(len, texts)))
        for tree, text in changed_sentences(trees, texts):
            source = {"file": raw.name, "sentence": " ".join(raw.texts[text].split())[:LONGEST_QUOTE]}
            found += [(each, source) for each in _mismatches(study, fixes, leaves[tree].tolist(), raw.texts[text])]

    times = Counter(mismatch.reason for mismatch, _source in found)
    for mismatch, source in found:
        chance, flag = slip_chance(times[mismatch.reason], compared), Flag("word", RULES[mismatch.reason])
        reason = Message(mismatch.reason, mismatch.texts | source)
        yield Finding(mismatch.node, chance, flag, reason, mismatch.fixes, kind=Kind.WORD)


def _word_nodes(forest: Forest, sentence: int) -> Ints:
    start, end = forest.first[sentence : sentence + 2]
    return start + np.flatnonzero(forest.is_word[start:end])


def _mismatches(study: Study, fixes: RawFixes, nodes: list[int], text: str) -> Iterator[Mismatch]:
    for difference in differences(list(map(fixes.word, nodes)), text):
        match difference:
            case Changed(place, ""):
                yield Mismatch(
                    nodes[place], ADDED, {"found": fixes.word(nodes[place])}, (fixes.removing(nodes[place]),)
                )
            case Changed(place, usual):
                fix = fixes.replacing(nodes[place], usual)
                if not _is_in_label(study, nodes[place], syllables(usual)[0].folded):
                    yield Mismatch(nodes[place], CHANGED, dict(fix.title.values), (fix,))
            case Lost(usual, after, before):
                sites = [Site(nodes[place], place == after) for place in (after, before) if place is not None]
                if before is None or not _is_in_label(study, nodes[before], syllables(usual)[-1].folded):
                    node, restoring = fixes.restoring(usual, sites)
                    yield Mismatch(node, LOST, {"usual": " ".join(usual.split())}, restoring)


def _is_in_label(study: Study, node: int, syllable: str) -> bool:
    """In `(N-Hbánh mì)` no text is lost: the label is mistyped."""
    label = study.forest.labels[study.forest.label[node]]
    return node in study.mistyped and fold(label).endswith(syllable)
