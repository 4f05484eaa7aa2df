"""Take the typos out of a corpus's own labels, before they become its tag set and so legal."""

from dataclasses import replace

import numpy as np

from detection.treebank.features import NodeFeatures
from detection.treebank.forest import Forest
from detection.treebank.labels import Label
from detection.treebank.tagset import OWN, Tagset, choose
from detection.treebank.typos.judging import find_typos


def own_labels_without_typos(forest: Forest) -> Tagset:
    """Return the corpus's own labels, less the categories and function tags that occur only where `form` flags them."""
    own = choose(forest, OWN)
    sound = forest.depth > 0
    sound[[typo.node for typo in find_typos(NodeFeatures(forest, own)).found]] = False
    on_phrases, on_words = (
        [Label.parse(forest.labels[label]) for label in np.unique(forest.label[sound & nodes])]
        for nodes in (forest.is_phrase, ~forest.is_phrase)
    )
    return replace(
        own,
        phrases=_only(own.phrases, {label.category for label in on_phrases}),
        words=_only(own.words, {label.category for label in on_words}),
        functions=_only(own.functions, {name for label in on_phrases + on_words for name in label.functions}),
    )


def _only(meanings: dict[str, str], names: set[str]) -> dict[str, str]:
    return {name: meaning for name, meaning in meanings.items() if name in names}
