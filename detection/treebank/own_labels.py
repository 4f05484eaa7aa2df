"""The labels that a corpus uses, for when no tag set fits it."""

from typing import NamedTuple

import numpy as np

from detection.treebank.forest import Forest
from detection.treebank.labels import Label


class LabelsInUse(NamedTuple):
    phrases: list[str]
    words: list[str]
    functions: list[str]
    punctuation: list[str]  # the word tags whose words have no letters


def labels_in_use(forest: Forest) -> LabelsInUse:
    used = np.bincount(forest.label, minlength=len(forest.labels))  # a wrapper's label has no function tag
    functions = {name for i in np.flatnonzero(used) for name in Label.parse(forest.labels[i]).functions}
    leaves = np.flatnonzero(~forest.is_phrase)
    order = leaves[np.argsort(forest.category[leaves].astype(np.uint16), kind="stable")]
    mothers = np.flatnonzero(np.bincount(forest.category[forest.is_phrase], minlength=1))[1:]
    phrases = {forest.categories[i] for i in mothers}
    words, punctuation = [], []
    for nodes in np.split(order, np.flatnonzero(np.diff(forest.category[order])) + 1) if len(order) else []:
        sample = [forest.raw_words[word] for word in forest.raw_word[nodes[:: len(nodes) // 50 + 1]].tolist()]
        name = forest.categories[forest.category[nodes[0]]]
        if not all(word[0] in "*0" for word in sample):
            words.append(name)
            if sum(word[0] not in "*0" and not any(map(str.isalnum, word)) for word in sample) > 0.9 * len(sample):
                punctuation.append(name)
        elif name not in phrases:  # it is only ever on markers or empty elements, as in `(CND *)`
            words.append(name)
    return LabelsInUse(sorted(phrases), sorted(words), sorted(functions), punctuation)
